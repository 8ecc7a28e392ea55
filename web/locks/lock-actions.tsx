import { Button, Menu, Text } from '@mantine/core';
import { IconChevronDown } from '@tabler/icons-react';
import { useState } from 'react';
import type { Audience } from '../../server/contract/marks.ts';
import { STEPS, sendBackFields } from '../../server/contract/resources/lock-life.ts';
import { type Lock, locks, replacementFields } from '../../server/contract/resources/locks.ts';
import { api } from '../api/index.ts';
import { refresh } from '../api/refresh.ts';
import { hasSecret } from '../dialects/address-form.tsx';
import { useIo } from '../gateways/use-io.tsx';
import { useWords } from '../i18n.ts';
import { ConfirmDialog } from '../kit/Dialog.tsx';
import { FieldsDialog } from '../kit/FieldsDialog.tsx';
import { rowPath } from '../kit/queries.ts';
import { DetailAction } from '../kit/RowAction.tsx';
import { countOf } from '../kit/SelectionBar.tsx';
import { type Picked, pickedRows, type Selection } from '../kit/selection.ts';
import { LabelsDialog } from '../labels/LabelsDialog.tsx';
import { toast } from '../shell/messages.ts';
import { useCan } from '../shell/session.ts';
import { SecretsDialog } from '../transfer/SecretsDialog.tsx';
import { SecretDialog } from './SecretDialog.tsx';

interface Action {
  marks: Audience;
  applies(lock: Lock): boolean;
  /** The device status that it sets. The others have routes of their own. */
  status?: Lock['status'];
  harmful?: true;
}

/** A ticked lock may since have left the list, so a confirmation names them. */
const NAMED = 20;

const within = (states: object) => (lock: Lock) =>
  lock.status === 'activated' && lock.installState in states;
const isKept = ({ status }: Lock) => status !== 'retired';
const ACTIONS = {
  accept: { marks: ['locks:accept'], applies: within(STEPS.accept) },
  'send-back': { marks: ['locks:accept'], applies: within(STEPS['send-back']) },
  claim: {
    marks: ['locks:commission'],
    applies: (lock) => !lock.claimerId && within({ 'not-installed': true })(lock),
  },
  release: {
    marks: ['locks:accept'],
    applies: (lock) =>
      !!lock.claimerId && within({ 'not-installed': true, installing: true })(lock),
  },
  'start-maintenance': { marks: ['locks:accept'], applies: within(STEPS['start-maintenance']) },
  'complete-maintenance': {
    marks: ['locks:commission', 'locks:accept'],
    applies: within(STEPS['complete-maintenance']),
  },
  activate: {
    marks: ['locks:edit'],
    applies: ({ status }) => status !== 'activated',
    status: 'activated',
  },
  disable: {
    marks: ['locks:edit'],
    applies: ({ status }) => status === 'activated',
    status: 'disabled',
    harmful: true,
  },
  secrets: {
    marks: ['locks:secret'],
    applies: (lock) => isKept(lock) && hasSecret(lock),
    harmful: true,
  },
  retire: { marks: ['locks:edit'], applies: isKept, status: 'retired', harmful: true },
} satisfies Record<string, Action>;

type Name = keyof typeof ACTIONS;
type IssuedLock = Pick<
  Lock,
  'deviceNo' | 'epoch' | 'passive' | 'gatewayId' | 'siteId' | 'dialect' | 'brokerId'
> & {
  secret?: string | null;
};

type Doing =
  | { kind: Name; picked: Picked; only?: Lock; numbers: string[]; onDone?(): void }
  | { kind: 'labels'; picked: Picked }
  | { kind: 'replace'; lock: Lock; onDone?(): void }
  | { kind: 'one-secret'; lock: IssuedLock }
  | { kind: 'many-secrets'; path: string };

/** The steps of a lock's life, for one lock and for a selection. The dialog belongs to the screen. */
export function useLockActions() {
  const { t } = useWords();
  const can = useCan();
  const [doing, setDoing] = useState<Doing>();
  const io = useIo('locks');
  const close = () => setDoing(undefined);
  const permitted = (Object.keys(ACTIONS) as Name[]).filter((name) => can(ACTIONS[name].marks));

  const buttons = (candidates: Lock[], picked: Picked, onDone?: () => void) => {
    const only = picked.count === 1 ? candidates[0] : undefined;
    const names = permitted.filter((name) => candidates.some(ACTIONS[name].applies));
    const numbers = candidates.map(({ deviceNo }) => deviceNo);
    const start = (kind: Name) => setDoing({ kind, picked, only, numbers, onDone });
    const [verdicts, rest] = [true, false].map((wanted) =>
      names.filter((name) => (name === 'accept' || name === 'send-back') === wanted),
    );
    const replaceable =
      only?.siteId && !only.replacedById && can('locks:replace') ? only : undefined;
    return (
      <>
        {verdicts?.map((name) => (
          <Button
            key={name}
            size="xs"
            variant={name === 'accept' ? 'filled' : 'default'}
            onClick={() => start(name)}
          >
            {t(`life.${name}.label`)}
          </Button>
        ))}
        <DetailAction
          label={t('labels.action')}
          onClick={() => setDoing({ kind: 'labels', picked })}
        />
        {(!!rest?.length || replaceable) && (
          <Menu position="bottom-end" shadow="md" zIndex={245}>
            <Menu.Target>
              <Button size="xs" variant="default" rightSection={<IconChevronDown size={14} />}>
                {t('life.more')}
              </Button>
            </Menu.Target>
            <Menu.Dropdown>
              {rest?.map((name) => (
                <Menu.Item key={name} onClick={() => start(name)}>
                  {t(`life.${name}.label`)}
                </Menu.Item>
              ))}
              {replaceable && (
                <Menu.Item onClick={() => setDoing({ kind: 'replace', lock: replaceable, onDone })}>
                  {t('life.replace.label')}
                </Menu.Item>
              )}
            </Menu.Dropdown>
          </Menu>
        )}
      </>
    );
  };

  return {
    forLock: (lock: Lock) => (
      <>
        {isKept(lock) && io.button(lock)}
        {buttons([lock], pickedRows([lock]))}
      </>
    ),
    forSelection: ({ rows, picked, clear }: Selection<Lock>) =>
      buttons([...rows.values()], picked, clear),
    showSecret: (lock: IssuedLock) => hasSecret(lock) && setDoing({ kind: 'one-secret', lock }),
    dialog: doing ? <ActionDialog doing={doing} onNext={setDoing} onClose={close} /> : io.dialog,
  };
}

function ActionDialog({
  doing,
  onNext,
  onClose,
}: {
  doing: Doing;
  onNext(next: Doing): void;
  onClose(): void;
}) {
  const { t } = useWords();
  if (doing.kind === 'labels') return <LabelsDialog picked={doing.picked} onClose={onClose} />;
  if (doing.kind === 'many-secrets')
    return (
      <SecretsDialog
        title={t('secrets.issued')}
        path={doing.path}
        of={locks.name}
        onClose={onClose}
      />
    );
  if (doing.kind === 'one-secret')
    return <SecretDialog {...doing.lock} secret={doing.lock.secret ?? ''} onClose={onClose} />;
  if (doing.kind === 'replace') {
    const replace = async (json: object) => {
      const lock = await api.call<Lock>(`${rowPath(locks, doing.lock.id)}/replace`, {
        json,
        inline: true,
      });
      refresh(locks.name);
      doing.onDone?.();
      toast.success(t('life.replace.done', { deviceNo: lock.deviceNo }));
      if (lock.secret) onNext({ kind: 'one-secret', lock });
      else onClose();
    };
    return (
      <FieldsDialog
        wide
        title={t('life.replace.title', { what: doing.lock.deviceNo })}
        text={t('life.replace.text')}
        fields={replacementFields}
        action={t('life.replace.label')}
        onSend={replace}
        onClose={onClose}
      />
    );
  }

  const { kind, picked, only, onDone } = doing;
  const { status, harmful }: Action = ACTIONS[kind];
  const send = async (more = {}) => {
    if (kind === 'secrets' && only) {
      const { secret } = await api.call<{ secret: string }>(`${rowPath(locks, only.id)}/secret`, {
        method: 'POST',
        inline: true,
      });
      return onNext({ kind: 'one-secret', lock: { ...only, secret } });
    }
    const { updated, download } = await api.call<{ updated: number; download?: string }>(
      `/locks/${status ? 'bulk-edit' : kind}`,
      {
        query: picked.query,
        json: { ...picked.json, ...more, values: status && { status } },
        inline: true,
      },
    );
    refresh(locks.name);
    onDone?.();
    if (download) return onNext({ kind: 'many-secrets', path: download });
    toast.success(t('life.done', { count: updated }));
    onClose();
  };
  const words = {
    title: t(`life.${kind}.title`, {
      what: only?.deviceNo ?? t('life.many', { number: countOf(picked) }),
    }),
    action: t(`life.${kind}.label`),
    onClose,
  };
  if (kind === 'send-back')
    return (
      <FieldsDialog
        {...words}
        text={t('life.send-back.text')}
        fields={sendBackFields}
        onSend={send}
      />
    );
  return (
    <ConfirmDialog {...words} harmless={!harmful} onConfirm={() => send()}>
      {!only && (
        <Text size="sm" fw={500}>
          {[...doing.numbers.slice(0, NAMED), ...(picked.count > NAMED ? ['…'] : [])].join(', ')}
        </Text>
      )}
      <Text size="sm">{t(`life.${kind}.text`)}</Text>
    </ConfirmDialog>
  );
}
