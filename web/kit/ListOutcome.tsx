import { Button, Skeleton, Stack } from '@mantine/core';
import { IconAlertTriangle, IconInbox, IconSearchOff } from '@tabler/icons-react';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Page } from '../../server/contract/envelope.ts';
import { describe } from '../api/trouble.ts';
import { useWords } from '../i18n.ts';
import type { ListState } from './list-state.ts';
import { Pager } from './Pager.tsx';
import { Placeholder } from './Placeholder.tsx';
import { FormProblem } from './submit.tsx';

/** What a list says when it has no rows at all: what they are, and how they come about. */
export interface Empty {
  title: string;
  text: string;
  action?: ReactNode;
}

interface Props<Item> {
  list: ListState;
  rows: UseQueryResult<Page<Item>>;
  empty: Empty;
  paged?: boolean;
  children(items: Item[]): ReactNode;
}

/** A list's rows and pager, or its loading, empty or error state. */
export function ListOutcome<Item>({ list, rows, empty, paged = true, children }: Props<Item>) {
  const { t } = useWords();
  const filtered = Object.keys(list.filters).length > 0;
  const reset = (
    <Button size="xs" variant="default" onClick={list.reset}>
      {t('list.clearFilters')}
    </Button>
  );

  if (!rows.data && rows.error) {
    return (
      <Placeholder icon={IconAlertTriangle} title={t('list.failed')} text={describe(rows.error)}>
        <Button size="xs" onClick={() => rows.refetch()}>
          {t('common.retry')}
        </Button>
        {filtered && reset}
      </Placeholder>
    );
  }
  if (!rows.data) {
    return (
      <Stack gap="sm" p="md" role="progressbar" aria-label={t('common.loading')}>
        {[1, 2, 3, 4, 5].map((line) => (
          <Skeleton key={line} h={22} />
        ))}
      </Stack>
    );
  }
  const { items } = rows.data;
  const nothing = filtered ? (
    <Placeholder icon={IconSearchOff} title={t('list.noMatch')}>
      {reset}
    </Placeholder>
  ) : (
    <Placeholder icon={IconInbox} title={empty.title} text={empty.text}>
      {empty.action}
    </Placeholder>
  );
  return (
    <div aria-busy={rows.isPlaceholderData} className="outcome">
      <FormProblem problem={rows.error ? t('list.stale') : undefined} />
      {items.length > 0 ? children(items) : nothing}
      {paged && (!rows.isPlaceholderData || items.length > 0) ? (
        <Pager list={list} result={rows.data} />
      ) : null}
    </div>
  );
}
