import { Loader } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { Spotlight, spotlight } from '@mantine/spotlight';
import { IconSearch } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { type KeyboardEvent, useEffect, useState } from 'react';
import { useLocation } from 'wouter';
import { operations } from '../../server/contract/resources/index.ts';
import type { SearchGroup } from '../../server/contract/search.ts';
import type { UserInfo } from '../../server/contract/session.ts';
import { api } from '../api/index.ts';
import { describe } from '../api/trouble.ts';
import { useWords } from '../i18n.ts';
import { addressOf, homeOf } from '../kit/ScreenLink.tsx';
import { groupOf, pagesOf } from './menu.ts';

const TYPING_PAUSE_MS = 200;

interface Hit {
  title: string;
  subtitle?: string | null;
  address: string | undefined;
}

interface Props {
  session: UserInfo;
  typed: string;
  maxLength: number;
  onType(typed: string): void;
  onClose(): void;
}

export default function SearchDialog({ session, typed, maxLength, onType, onClose }: Props) {
  const { t, say } = useWords();
  const [, navigate] = useLocation();
  useEffect(() => {
    spotlight.open();
    return spotlight.close;
  }, []);
  const words = typed.trim();
  const [q] = useDebouncedValue(words, TYPING_PAUSE_MS);
  const found = useQuery({
    queryKey: ['search', q],
    queryFn: ({ signal }) =>
      api.call<{ groups: SearchGroup[] }>('/search', { query: { q }, signal, inline: true }),
    enabled: q !== '',
    gcTime: 0,
  });

  const hitsOf = ({ resource, items, total }: SearchGroup): Hit[] => {
    const at = (query: Record<string, string>) =>
      addressOf(session.routes, homeOf(resource, query)) ??
      // An operator may have the doors' status and not their management.
      (resource === 'locks'
        ? addressOf(session.routes, { screen: 'real_time_status', query })
        : undefined);
    const more =
      total > items.length ? [{ title: t('search.all', { total }), address: at({ q }) }] : [];
    return [...items.map((item) => ({ ...item, address: at({ open: item.id }) })), ...more];
  };
  const screens = pagesOf(session.menu).filter(
    ({ title, visible }) =>
      visible &&
      Object.values(title).some((name) => name.toLowerCase().includes(words.toLowerCase())),
  );
  const catalogOf = (id: string) => {
    const group = groupOf(session.menu, id);
    return group && say(group);
  };
  const groups = [
    {
      label: t('search.screens'),
      hits: screens.map(
        ({ id, title, route }): Hit => ({
          title: say(title),
          subtitle: route.includes('?') ? catalogOf(id) : undefined,
          address: route,
        }),
      ),
    },
    ...(words === q ? (found.data?.groups ?? []) : []).map((group) => {
      const kind = operations.fields.resource.options[group.resource];
      return {
        label: kind ? say(kind.label) : '',
        hits: hitsOf(group).filter(({ address }) => address),
      };
    }),
  ].filter(({ hits }) => hits.length > 0);
  const waiting = words !== '' && (words !== q || found.isFetching);

  // Spotlight selects its first action as the text changes, before the hits have come. An Enter
  // with nothing selected waits for them, and takes the first.
  const [entered, setEntered] = useState<string>();
  const takeFirst = ({ key, nativeEvent }: KeyboardEvent) => {
    const chosen = document.querySelector('.mantine-Spotlight-action[data-selected]');
    if (key === 'Enter' && !nativeEvent.isComposing && !chosen) setEntered(words);
  };
  useEffect(() => {
    if (entered === undefined || (entered === words && waiting)) return;
    setEntered(undefined);
    const address = entered === words && groups[0]?.hits[0]?.address;
    if (!address) return;
    spotlight.close();
    navigate(address);
  });

  return (
    <Spotlight.Root
      query={typed}
      onQueryChange={onType}
      shortcut={null}
      returnFocus={false}
      onSpotlightClose={onClose}
      attributes={{ content: { 'aria-label': t('search.open') } }}
      transitionProps={{ duration: 0 }}
      zIndex={260}
      scrollable={groups.length > 0}
      maxHeight={460}
    >
      <Spotlight.Search
        aria-label={t('search.open')}
        placeholder={t('search.hint')}
        maxLength={maxLength}
        autoFocus
        onKeyDown={takeFirst}
        leftSection={waiting ? <Loader size={16} /> : <IconSearch size={18} />}
      />
      <Spotlight.ActionsList>
        {groups.map(({ label, hits }) => (
          <Spotlight.ActionsGroup key={label} label={label}>
            {hits.map(({ title, subtitle, address = '' }) => (
              <Spotlight.Action
                key={address + title}
                label={title}
                description={subtitle ?? undefined}
                onClick={() => navigate(address)}
              />
            ))}
          </Spotlight.ActionsGroup>
        ))}
        {groups.length === 0 && !waiting && (
          <Spotlight.Empty>
            {found.error ? describe(found.error) : t('list.noMatch')}
          </Spotlight.Empty>
        )}
      </Spotlight.ActionsList>
    </Spotlight.Root>
  );
}
