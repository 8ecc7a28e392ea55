import { useQuery } from '@tanstack/react-query';
import { api } from '../api/index.ts';

export const HEALTH = 'health';

/** These change with the disk and the clock, of which the live stream says nothing. */
export function usePolled<Data>(
  path: string,
  everyMs: (data: Data | undefined) => number = () => 10_000,
) {
  return useQuery({
    queryKey: [HEALTH, path],
    queryFn: ({ signal }) => api.call<Data>(path, { signal, inline: true }),
    refetchInterval: ({ state }) => everyMs(state.data),
    gcTime: 0,
  });
}
