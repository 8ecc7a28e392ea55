import { Group, Pagination, Select, Text } from '@mantine/core';
import { useEffect } from 'react';
import type { Page } from '../../server/contract/envelope.ts';
import { useWords } from '../i18n.ts';
import type { ListState } from './list-state.ts';

const PAGE_SIZES = [20, 50, 100, 200];

export function Pager({ list, result }: { list: ListState; result: Page<unknown> }) {
  const { t } = useWords();
  const { page, pageSize, change } = list;
  const { total, totalIsExact } = result;
  const pages = Math.max(1, Math.ceil(total / pageSize));
  // The last row of the last page may just have been deleted.
  useEffect(() => {
    if (totalIsExact && page > pages) change({ page: pages }, { replace: true });
  }, [totalIsExact, page, pages, change]);

  if (total === 0) return null;
  const sizes = [...new Set([...PAGE_SIZES, pageSize])].sort((a, b) => a - b);
  return (
    <Group px="sm" py="xs" gap="sm">
      <Text size="xs" c="dimmed" mr="auto" role="status">
        {t(totalIsExact ? 'list.total' : 'list.totalAtLeast', { total })}
      </Text>
      <Select
        size="xs"
        w={112}
        aria-label={t('list.pageSize')}
        allowDeselect={false}
        data={sizes.map((size) => ({ value: String(size), label: t('list.perPage', { size }) }))}
        value={String(pageSize)}
        onChange={(size) => change({ pageSize: size })}
      />
      <Pagination
        size="sm"
        total={pages}
        value={page}
        onChange={(next) => {
          change({ page: next });
          scrollTo(0, 0);
        }}
        getControlProps={(control) => ({
          'aria-label': t(control === 'next' ? 'list.nextPage' : 'list.previousPage'),
        })}
      />
    </Group>
  );
}
