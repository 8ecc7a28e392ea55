import { Table } from '@mantine/core';
import type { ReactNode } from 'react';
import { type Answer, methodField, type TaskThen } from '../../server/contract/access.ts';
import { authorizations } from '../../server/contract/resources/authorizations.ts';
import { useWords } from '../i18n.ts';
import { Hours, NoValue } from '../kit/FieldValue.tsx';
import { HeadedTable } from '../kit/PlainTable.tsx';
import { ScreenLink } from '../kit/ScreenLink.tsx';
import { wallTime } from './zoned-time.ts';

/** After its own headings come the two of `TaskCells`. */
export function AnswerTable({ headings, children }: { headings: string[]; children: ReactNode }) {
  const { t, say } = useWords();
  const all = [...headings, t('check.task'), say(authorizations.fields.approverName.label)];
  return (
    <div className="rows still answers">
      <HeadedTable headings={all} verticalSpacing={8}>
        {children}
      </HeadedTable>
    </div>
  );
}

export function Way({ method, keyNo }: Pick<Answer, 'method' | 'keyNo'>) {
  const { say } = useWords();
  return (
    <div>
      {say(methodField.options[method].label)} {keyNo && <span className="code">{keyNo}</span>}
    </div>
  );
}

/** A task as it stood at the time, and who approved that. */
export function TaskCells({ task, timeZone }: { task: TaskThen | null; timeZone: string }) {
  const { t } = useWords();
  if (!task)
    return (
      <Table.Td colSpan={2}>
        <NoValue />
      </Table.Td>
    );
  return (
    <>
      <Table.Td>
        <ScreenLink screen="authorization_management" query={{ tab: 'history', taskId: task.id }}>
          {task.name}
        </ScreenLink>
        <small>
          {wallTime(task.startsAt, timeZone)} – {wallTime(task.endsAt, timeZone)}
        </small>
        {task.hours && (
          <small>
            <Hours hours={task.hours} />
          </small>
        )}
      </Table.Td>
      <Table.Td>
        {task.approverName ?? t('tasks.byAppliance')}
        <small>{wallTime(task.approvedAt, timeZone)}</small>
      </Table.Td>
    </>
  );
}
