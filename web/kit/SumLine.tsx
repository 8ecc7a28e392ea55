import { Text } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { formatDuration } from '../../server/contract/durations.ts';
import type { Sum } from '../../server/contract/envelope.ts';
import type { Resource } from '../../server/contract/resource.ts';
import { withUnit } from '../../server/contract/units.ts';
import { api } from '../api/index.ts';
import { useWords } from '../i18n.ts';

interface Props {
  resource: Resource;
  of: string;
  filters: Record<string, string>;
}

/** What a column adds up to over every page, for a list that was opened from a figure. */
export function SumLine({ resource, of, filters }: Props) {
  const { t, say, language } = useWords();
  const { data } = useQuery({
    queryKey: [resource.name, 'sum', of, filters],
    queryFn: ({ signal }) =>
      api.call<Sum>(`/${resource.name}/sum`, { query: { ...filters, of }, signal, inline: true }),
    placeholderData: keepPreviousData,
  });
  const field = resource.fields[of];
  if (!field || !data || data.mean === null) return null;
  const show = (value: number) =>
    field.kind === 'number'
      ? withUnit(value.toLocaleString(language, { maximumFractionDigits: 1 }), field.unit, language)
      : formatDuration(value, language);
  const values = { label: say(field.label), sum: show(data.sum), mean: show(data.mean) };
  return (
    <Text size="sm" fw={500} role="status">
      {t('duringFrom' in filters ? 'list.sumWithin' : 'list.sum', values)}
    </Text>
  );
}
