import { Button, Text } from '@mantine/core';
import { useState } from 'react';
import type { Mark } from '../../server/contract/marks.ts';
import { issueFields, type Key, keys } from '../../server/contract/resources/keys.ts';
import type { Call } from '../api/client.ts';
import { api } from '../api/index.ts';
import { refresh } from '../api/refresh.ts';
import { useWords } from '../i18n.ts';
import { ConfirmDialog } from '../kit/Dialog.tsx';
import { FieldsDialog } from '../kit/FieldsDialog.tsx';
import { formatTime } from '../kit/format.ts';
import { isFromCentre, keeperOf } from '../kit/keepers.tsx';
import { rowPath } from '../kit/queries.ts';
import { DetailAction } from '../kit/RowAction.tsx';
import { ShownOnceDialog } from '../kit/ShownOnceDialog.tsx';
import { toast } from '../shell/messages.ts';
import { useCan, useIsCentre } from '../shell/session.ts';

interface Step {
  mark: Mark;
  applies(key: Key): boolean;
  /** The device status that it sets. The others have routes of their own. */
  status?: Key['status'];
  revokes?: true;
  harmless?: true;
}

const STEPS = {
  issue: { mark: 'keys:issue', applies: ({ state }) => state === 'in-stock' },
  'hand-back': {
    mark: 'keys:issue',
    applies: ({ holderId, state }) => !!holderId && state !== 'lost',
    revokes: true,
    harmless: true,
  },
  'report-lost': { mark: 'keys:issue', applies: ({ state }) => state !== 'lost', revokes: true },
  disable: {
    mark: 'keys:edit',
    applies: ({ status }) => status === 'activated',
    status: 'disabled',
    revokes: true,
  },
  enable: {
    mark: 'keys:edit',
    applies: ({ status }) => status === 'disabled',
    status: 'activated',
    harmless: true,
  },
  secret: { mark: 'keys:edit', applies: ({ holderId, state }) => !holderId || state === 'lost' },
} satisfies Record<string, Step>;

type Name = keyof typeof STEPS;
type IssuedKey = Pick<Key, 'deviceNo' | 'secret'>;

/** What happens to a key in someone's hands. The dialog belongs to the screen. */
export function useKeyActions() {
  const { t } = useWords();
  const can = useCan();
  const [doing, setDoing] = useState<{ name: Name; of: Key }>();
  const [issued, setIssued] = useState<IssuedKey>();
  const stepsFor = (key: Key) =>
    (Object.keys(STEPS) as Name[]).filter(
      (name) =>
        can(STEPS[name].mark) &&
        STEPS[name].applies(key) &&
        ('revokes' in STEPS[name] || !isFromCentre(key)),
    );
  return {
    forDetails: (key: Key) =>
      stepsFor(key).map((name) => (
        <DetailAction
          key={name}
          label={t(`keys.${name}.label`)}
          onClick={() => setDoing({ name, of: key })}
        />
      )),
    forRow(key: Key) {
      const name = stepsFor(key).find((step) => step === 'issue' || step === 'hand-back');
      return (
        name && (
          <Button size="compact-xs" variant="subtle" onClick={() => setDoing({ name, of: key })}>
            {t(`keys.${name}.label`)}
          </Button>
        )
      );
    },
    showSecret: setIssued,
    dialog: issued ? (
      <ShownOnceDialog
        title={t('secret.title', { deviceNo: issued.deviceNo })}
        text={t('keys.shownOnce')}
        secret={issued.secret ?? ''}
        onClose={() => setIssued(undefined)}
      />
    ) : (
      doing && <StepDialog {...doing} onSecret={setIssued} onClose={() => setDoing(undefined)} />
    ),
  };
}

interface DialogProps {
  name: Name;
  of: Key & { revision?: number };
  onSecret(key: IssuedKey): void;
  onClose(): void;
}

function StepDialog({ name, of: key, onSecret, onClose }: DialogProps) {
  const { t } = useWords();
  const { status, revokes, harmless }: Step = STEPS[name];
  const { deviceNo, passesUntil, revision } = key;
  const isCentre = useIsCentre();
  // The centre's own key is revoked here at once, and at each edge only when that hears of it.
  const awaitsEdges = revokes && isCentre && !keeperOf(key);
  const send = async (json?: object) => {
    const call: Call = status
      ? { method: 'PATCH', json: { status, revision } }
      : { method: 'POST', json };
    const path = rowPath(keys, key.id) + (status ? '' : `/${name}`);
    const { secret } = await api.call<IssuedKey>(path, { ...call, inline: true });
    refresh(keys.name);
    onClose();
    if (name === 'secret') onSecret({ deviceNo, secret });
    else if (awaitsEdges) toast.hint(t('sync.revoking.sent', { deviceNo }));
    else toast.success(t(`keys.${name}.done`, { deviceNo }));
  };
  const words = {
    title: t(`keys.${name}.title`, { deviceNo }),
    action: t(`keys.${name}.label`),
    onClose,
  };
  if (name === 'issue')
    return (
      <FieldsDialog {...words} text={t('keys.issue.text')} fields={issueFields} onSend={send} />
    );
  return (
    <ConfirmDialog {...words} harmless={harmless} onConfirm={() => send()}>
      <Text size="sm">{t(`keys.${name}.text`)}</Text>
      {name === 'secret' && key.state === 'lost' && <Text size="sm">{t('keys.secret.found')}</Text>}
      {revokes && isCentre && <Text size="sm">{t('sync.revoking.text')}</Text>}
      {revokes && (passesUntil || !isCentre) && (
        <Text size="sm">
          {passesUntil
            ? t('keys.exposure', { time: formatTime(passesUntil) })
            : t('keys.noExposure')}
        </Text>
      )}
    </ConfirmDialog>
  );
}
