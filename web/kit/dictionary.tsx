import { useQuery } from '@tanstack/react-query';
import type { Dictionaries } from '../../server/contract/resources/dictionaries.ts';
import { api } from '../api/index.ts';
import { useWords } from '../i18n.ts';

export function useDictionary(type: string) {
  const { say } = useWords();
  const { data } = useQuery({
    queryKey: ['dictionary-entries', 'all'],
    queryFn: () => api.call<Dictionaries>('/dictionaries', { inline: true }),
    // Every cell of a column asks, and the live stream says when there is news.
    staleTime: Infinity,
  });
  const entries = (data?.[type] ?? []).map((entry) => ({ ...entry, label: say(entry.label) }));
  return {
    entries,
    labelOf: (value: string) => entries.find((entry) => entry.value === value)?.label ?? value,
  };
}

export function DictionaryValue({ type, value }: { type: string; value: string }) {
  const label = useDictionary(type).labelOf(value);
  return <span title={label}>{label}</span>;
}
