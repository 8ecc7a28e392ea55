import { Text } from '@mantine/core';
import { useState } from 'react';
import { isManageable } from '../../server/contract/resource.ts';
import {
  type Authorization,
  authorizations,
} from '../../server/contract/resources/authorizations.ts';
import { api } from '../api/index.ts';
import { refresh } from '../api/refresh.ts';
import { useWords } from '../i18n.ts';
import { ConfirmDialog } from '../kit/Dialog.tsx';
import { FieldValue, Hours } from '../kit/FieldValue.tsx';
import { isFromCentre } from '../kit/keepers.tsx';
import { ResourceScreen } from '../kit/ResourceScreen.tsx';
import { DetailAction } from '../kit/RowAction.tsx';
import { countOf } from '../kit/SelectionBar.tsx';
import { type Picked, pickedRows } from '../kit/selection.ts';
import { toast } from '../shell/messages.ts';
import { useCan } from '../shell/session.ts';
import { CheckButton } from './CheckButton.tsx';
import { RelatedRevocations } from './RevocationList.tsx';
import { TaskVersions } from './TaskVersions.tsx';
import { METHOD_FIELDS, TASK_FORM } from './task-form.tsx';

const NAMED = 10;

const isEndable = (task: Authorization) =>
  isManageable(task) && (task.status === 'active' || task.status === 'scheduled');
const onlyOf = (ids: string[]) => (ids.length === 1 ? ids[0] : undefined);

interface Ending {
  picked: Picked;
  tasks: Authorization[];
  onDone?(): void;
}

export function TaskList() {
  const { t } = useWords();
  const mayEnd = useCan()('authorizations:edit');
  const [ending, setEnding] = useState<Ending>();
  const endButton = (chosen: Ending) =>
    mayEnd &&
    (chosen.picked.count > chosen.tasks.length || chosen.tasks.some(isEndable)) && (
      <DetailAction label={t('tasks.end.label')} onClick={() => setEnding(chosen)} />
    );
  return (
    <>
      <ResourceScreen<Authorization>
        resource={authorizations}
        searchHint={t('tasks.search')}
        empty={{ title: t('tasks.empty'), text: t('tasks.emptyHint') }}
        form={TASK_FORM}
        deleteWords={{ text: t('tasks.deleteText') }}
        whyFixed={({ orderId, orderNo }) =>
          orderId ? t('tasks.ofOrder', { number: orderNo }) : undefined
        }
        renderers={{
          hours: ({ hours }) => <Hours hours={hours} />,
          userIds: (task) =>
            task.userIds.length === 0 ? (
              t('tasks.anyHolder')
            ) : (
              <FieldValue resource={authorizations} name="userIds" row={task} />
            ),
          keyIds: (task) =>
            task.byKey && task.keyIds.length === 0 ? (
              t('tasks.anyKey')
            ) : (
              <FieldValue resource={authorizations} name="keyIds" row={task} />
            ),
        }}
        sections={[
          { fields: ['status', 'approverName', 'orderId', 'endedAt', 'remark'], onlyFilled: true },
          { title: t('tasks.whoAndWhere'), fields: ['userIds', 'keyIds', 'siteIds', 'lockIds'] },
          {
            title: t('tasks.whenAndHow'),
            fields: ['startsAt', 'endsAt', 'hours', 'passHours', 'methods'],
          },
        ]}
        omitted={['name', 'createdAt', 'updatedAt', ...METHOD_FIELDS]}
        detailActions={(task) => (
          <>
            {endButton({ picked: pickedRows([task]), tasks: [task] })}
            <CheckButton userId={onlyOf(task.userIds)} lockId={onlyOf(task.lockIds)} />
          </>
        )}
        selectionActions={({ picked, rows, clear }) =>
          endButton({ picked, tasks: [...rows.values()], onDone: clear })
        }
        tail={({ id }) => (
          <>
            <TaskVersions taskId={id} />
            <RelatedRevocations filter={{ taskId: id }} />
          </>
        )}
      />
      {ending && <EndDialog {...ending} onClose={() => setEnding(undefined)} />}
    </>
  );
}

function EndDialog({ picked, tasks, onDone, onClose }: Ending & { onClose(): void }) {
  const { t } = useWords();
  const end = async () => {
    const { query, json } = picked;
    const { updated } = await api.call<{ updated: number }>('/authorizations/end', {
      query,
      json,
      inline: true,
    });
    refresh(authorizations.name);
    toast.success(t('tasks.end.done', { count: updated }));
    onDone?.();
    onClose();
  };
  const names = tasks.slice(0, NAMED).map(({ name }) => name);
  return (
    <ConfirmDialog
      title={
        picked.count === 1 ? t('tasks.end.one') : t('tasks.end.many', { number: countOf(picked) })
      }
      action={t('tasks.end.label')}
      onConfirm={end}
      onClose={onClose}
    >
      <Text size="sm" fw={500}>
        {[...names, ...(picked.count > names.length ? ['…'] : [])].join(', ')}
      </Text>
      <Text size="sm">{t('tasks.end.text')}</Text>
      {tasks.some(isFromCentre) && (
        <Text size="sm" fw={500}>
          {t('sync.revoking.everywhere')}
        </Text>
      )}
    </ConfirmDialog>
  );
}
