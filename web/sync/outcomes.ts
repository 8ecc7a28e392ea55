import { useLocalStorage } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { t } from 'i18next';
import { useEffect } from 'react';
import { type EdgeRequest, ownRequests } from '../../server/contract/resources/edges.ts';
import { CallError } from '../api/client.ts';
import { api } from '../api/index.ts';
import { lastDeferral } from '../api/pending.ts';
import { rowPath } from '../kit/queries.ts';
import { toast } from '../shell/messages.ts';

/** A centre holds a call open this long, so its author has had any sooner answer as the reply. */
const REPLIED_WITHIN_MS = 5000;
const READ_AT_ONCE = 20;

/** By id, whether the user was told that the request is pending. */
type Awaited = Record<string, boolean>;

export const subjectOf = ({ deed, targetName }: EdgeRequest) =>
  [deed, targetName].filter(Boolean).join(' · ');

/** Tells the user how each request of theirs has ended, even if that was while the browser was closed. */
export function useOutcomes(userId: string, pending: EdgeRequest[] | undefined) {
  const [awaited, setAwaited] = useLocalStorage<Awaited>({
    key: `sitewarden.requests.${userId}`,
    defaultValue: {},
    getInitialValueInEffect: false,
  });
  const deferral = lastDeferral.useValue();
  useEffect(() => {
    if (!deferral) return;
    const told = Object.fromEntries(deferral.requestIds.map((id) => [id, true]));
    setAwaited((known) => ({ ...known, ...told }));
    return () => void (lastDeferral.get() === deferral && lastDeferral.set(undefined));
  }, [deferral, setAwaited]);
  useEffect(() => {
    const seen = Object.fromEntries(pending?.map(({ id }) => [id, false]) ?? []);
    if (pending?.length) setAwaited((known) => ({ ...seen, ...known }));
  }, [pending, setAwaited]);

  const ids = Object.keys(awaited)
    .filter((id) => pending?.every((request) => request.id !== id))
    .slice(0, READ_AT_ONCE);
  const { data: read } = useQuery({
    queryKey: [ownRequests.name, 'ended', ids],
    queryFn: () => Promise.all(ids.map(async (id) => ({ id, request: await readRequest(id) }))),
    enabled: ids.length > 0,
    gcTime: 0,
  });
  useEffect(() => {
    const over = read?.filter(({ id, request }) => id in awaited && request?.status !== 'pending');
    if (!over?.length) return;
    announce(
      over.flatMap(({ id, request }) =>
        request && (awaited[id] || isLate(request)) ? request : [],
      ),
    );
    setAwaited((known) =>
      Object.fromEntries(
        Object.entries(known).filter(([id]) => over.every((one) => one.id !== id)),
      ),
    );
  }, [read, awaited, setAwaited]);
}

const isLate = ({ createdAt, answeredAt }: EdgeRequest) =>
  Date.parse(String(answeredAt)) - Date.parse(String(createdAt)) >= REPLIED_WITHIN_MS;

/** Null for one that the centre has forgotten. */
const readRequest = (id: string) =>
  api.call<EdgeRequest>(rowPath(ownRequests, id), { inline: true }).catch((error) => {
    if (error instanceof CallError && error.reason === 'not-found') return null;
    throw error;
  });

/** What was not done, or not all of it, stays until it is closed. */
function announce(ended: EdgeRequest[]) {
  const words = (request: EdgeRequest) => ({
    what: subjectOf(request),
    edgeName: request.edgeName,
    answer: request.answer ?? '',
  });
  const done = ended.filter(({ status, answer }) => status === 'done' && !answer);
  const [only] = done;
  if (only)
    toast.success(
      done.length > 1
        ? t('sync.outcomes.many', { count: done.length })
        : t('sync.outcomes.done', words(only)),
    );
  for (const request of ended) {
    const { status } = request;
    if (!status || status === 'pending' || status === 'withdrawn' || done.includes(request))
      continue;
    const message = t(`sync.outcomes.${status === 'done' ? 'partly' : status}`, words(request));
    toast.error(message.trim(), { autoClose: false });
  }
}
