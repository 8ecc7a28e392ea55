import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type Choice, MAX_CHOICES } from '../../server/contract/choices.ts';
import type { Page } from '../../server/contract/envelope.ts';
import { api } from '../api/index.ts';

const readChoices = (resource: string, query: Record<string, string>, signal: AbortSignal) =>
  api.call<Page<Choice>>(`/${resource}/choices`, { query, signal, inline: true });

export function useChoices(resource: string, q: string, enabled = true) {
  return useQuery({
    queryKey: [resource, 'choices', q],
    queryFn: ({ signal }) => readChoices(resource, { q }, signal),
    placeholderData: keepPreviousData,
    enabled,
  });
}

/** The names of these rows. They are asked for in parts, since an address can be only so long. */
export function useChosen(resource: string, ids: string[]) {
  return useQuery({
    queryKey: [resource, 'chosen', ids],
    async queryFn({ signal }) {
      const chosen: Choice[] = [];
      for (let start = 0; start < ids.length; start += MAX_CHOICES) {
        const part = ids.slice(start, start + MAX_CHOICES).join();
        chosen.push(...(await readChoices(resource, { ids: part }, signal)).items);
      }
      return chosen;
    },
    placeholderData: keepPreviousData,
    enabled: ids.length > 0,
  });
}
