import { Button, Text } from '@mantine/core';
import { useState } from 'react';
import { type Clash, clashes } from '../../server/contract/resources/edges.ts';
import { api } from '../api/index.ts';
import { refresh } from '../api/refresh.ts';
import { useWords } from '../i18n.ts';
import { ConfirmDialog } from '../kit/Dialog.tsx';
import type { Renderers } from '../kit/FieldValue.tsx';
import { useListState } from '../kit/list-state.ts';
import { ResourceScreen } from '../kit/ResourceScreen.tsx';
import { DetailAction } from '../kit/RowAction.tsx';
import { homeOf, ScreenLink } from '../kit/ScreenLink.tsx';
import { type Picked, pickedRows } from '../kit/selection.ts';
import { toast } from '../shell/messages.ts';
import { useCan } from '../shell/session.ts';
import { clashingField, RenameDialog } from './RenameDialog.tsx';

const OPEN_FIRST = { name: clashes.name, filters: {}, sort: '-status' };

const rowLink = ({ resource }: Clash, id: string | null, name: string | null) => (
  <ScreenLink {...homeOf(resource ?? '', { open: id ?? '' })}>{name}</ScreenLink>
);

const renderers: Renderers<Clash> = {
  kind: ({ kind }) => <span className="noun">{kind}</span>,
  ownerName: (clash) => rowLink(clash, clash.id, clash.ownerName),
  otherOwnerName: (clash) => rowLink(clash, clash.otherId, clash.otherOwnerName),
};

export function ClashList() {
  const { t } = useWords();
  const can = useCan();
  const list = useListState(clashes);
  const [renaming, setRenaming] = useState<Clash>();
  const [keeping, setKeeping] = useState<{ picked: Picked; onDone?(): void }>();

  const renameButton = (size: 'xs' | 'compact-xs') => (clash: Clash) => {
    const { resource, field } = clashingField(clash);
    if (!field?.input || field.fixed || !can(resource.marks.edit)) return null;
    return (
      <Button size={size} variant="default" onClick={() => setRenaming(clash)}>
        {t('sync.clashes.rename')}
      </Button>
    );
  };
  const keepButton = (rows: Clash[], picked: Picked, onDone?: () => void) =>
    can('sync:edit') &&
    (picked.count > rows.length || rows.some(({ status }) => status === 'open')) && (
      <DetailAction label={t('sync.clashes.keep')} onClick={() => setKeeping({ picked, onDone })} />
    );
  const keep = async () => {
    const { query, json } = keeping?.picked ?? {};
    await api.call(`/${clashes.name}/keep`, { query, json, inline: true });
    refresh(clashes.name);
    toast.success(t('form.saved'));
    keeping?.onDone?.();
    setKeeping(undefined);
  };
  return (
    <>
      <ResourceScreen<Clash>
        resource={clashes}
        view={OPEN_FIRST}
        searchHint={t('sync.clashes.search')}
        empty={{ title: t('sync.clashes.empty'), text: t('sync.clashes.emptyHint') }}
        renderers={renderers}
        lead={({ wanted, stored }) => (
          <Text size="sm">{t('sync.clashes.text', { wanted, stored })}</Text>
        )}
        rowActions={(clash) => clash.status === 'open' && renameButton('compact-xs')(clash)}
        detailActions={(clash) => (
          <>
            {renameButton('xs')(clash)}
            {keepButton([clash], pickedRows([clash]))}
          </>
        )}
        selectionActions={({ rows, picked, clear }) =>
          keepButton([...rows.values()], picked, clear)
        }
      />
      {renaming && (
        <RenameDialog
          clash={renaming}
          onRenamed={() => list.open(null)}
          onClose={() => setRenaming(undefined)}
        />
      )}
      {keeping && (
        <ConfirmDialog
          title={t('sync.clashes.keepTitle')}
          action={t('sync.clashes.keep')}
          harmless
          onConfirm={keep}
          onClose={() => setKeeping(undefined)}
        >
          <Text size="sm">{t('sync.clashes.keepText')}</Text>
        </ConfirmDialog>
      )}
    </>
  );
}
