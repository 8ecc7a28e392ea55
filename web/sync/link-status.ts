import { useQuery } from '@tanstack/react-query';
import type { LinkStatus } from '../../server/contract/sync.ts';
import { api } from '../api/index.ts';

export const LINK = 'sync-link';

/** The live stream says nothing of the link, so it is polled while there is one. */
export const useLinkStatus = (everyMs: number, isNotice = false) =>
  useQuery({
    queryKey: [LINK],
    queryFn: ({ signal }) => api.call<LinkStatus>(`/${LINK}`, { signal, inline: true, isNotice }),
    refetchInterval: ({ state }) => state.data?.url !== null && everyMs,
  });
