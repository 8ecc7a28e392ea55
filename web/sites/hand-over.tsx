import { useState } from 'react';
import { type Site, sites } from '../../server/contract/resources/sites.ts';
import { handOverFields } from '../../server/contract/sync.ts';
import { api } from '../api/index.ts';
import { refresh } from '../api/refresh.ts';
import { useWords } from '../i18n.ts';
import { FieldsDialog } from '../kit/FieldsDialog.tsx';
import { keeperOf } from '../kit/keepers.tsx';
import { DetailAction } from '../kit/RowAction.tsx';
import { type Picked, pickedRows } from '../kit/selection.ts';
import { toast } from '../shell/messages.ts';
import { useCan, useIsCentre } from '../shell/session.ts';

interface Props {
  rows: Site[];
  /** Where there may be more than `rows`. */
  picked?: Picked;
  onDone?(): void;
}

/** At a centre, gives sites that belong to no edge to one. Those that have one are left out. */
export function HandOverButton({ rows, picked, onDone }: Props) {
  const { t } = useWords();
  const [asking, setAsking] = useState(false);
  const [isCentre, mayEdit] = [useIsCentre(), useCan()('sites:edit')];
  const free = rows.filter((site) => !keeperOf(site));
  if (!isCentre || !mayEdit || free.length === 0) return null;
  const { query, json, count } = picked && picked.count > rows.length ? picked : pickedRows(free);
  const handOver = async (values: object) => {
    await api.call(`/${sites.name}/hand-over`, {
      query,
      json: { ...json, ...values },
      inline: true,
    });
    refresh(sites.name);
    toast.success(t('sync.handOver.done', { count }));
    setAsking(false);
    onDone?.();
  };
  return (
    <>
      <DetailAction label={t('sync.handOver.label')} onClick={() => setAsking(true)} />
      {asking && (
        <FieldsDialog
          title={t('sync.handOver.title', { count })}
          text={t('sync.handOver.text')}
          fields={handOverFields}
          action={t('sync.handOver.action')}
          onSend={handOver}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}
