import { Group } from '@mantine/core';
import { type Site, sites } from '../../server/contract/resources/sites.ts';
import { edgeField } from '../../server/contract/sync.ts';
import { useEdgeFilter } from '../api/edge-filter.ts';
import { LockDownButton } from '../authorizations/lockdown-actions.tsx';
import { useWords } from '../i18n.ts';
import { FieldValue } from '../kit/FieldValue.tsx';
import { ResourceScreen, type ScreenProps } from '../kit/ResourceScreen.tsx';
import { countLink, ScreenButton, ScreenLink } from '../kit/ScreenLink.tsx';
import { useIsCentre } from '../shell/session.ts';
import { HandOverButton } from './hand-over.tsx';
import { LockdownBanner } from './SiteAccess.tsx';
import { FavouriteSwitch, StatusButton } from './site-actions.tsx';

/** What is given replaces the usual. */
export function SiteList(props: Partial<ScreenProps<Site>>) {
  const { t } = useWords();
  const [isCentre, narrowedTo] = [useIsCentre(), useEdgeFilter()];
  // While the screens are narrowed to an edge, a new site is that edge's.
  const edgeId = { ...edgeField, input: narrowedTo ? 'required' : 'optional' } as const;
  return (
    <ResourceScreen<Site>
      resource={sites}
      searchHint={t('sites.search')}
      empty={{ title: t('sites.empty'), text: t('sites.emptyHint') }}
      filters={['type', 'districtId', 'status']}
      form={isCentre ? { added: { edgeId }, preset: { edgeId: narrowedTo } } : undefined}
      selectionActions={({ rows, picked, clear }) => (
        <HandOverButton rows={[...rows.values()]} picked={picked} onDone={clear} />
      )}
      renderers={{
        name: ({ id, name }) => (
          <ScreenLink screen="View_details" query={{ id }}>
            <span title={name}>{name}</span>
          </ScreenLink>
        ),
        status: (site) => (
          <Group component="span" gap={8} wrap="nowrap">
            <FieldValue resource={sites} name="status" row={site} />
            {site.lockedDown && <FieldValue resource={sites} name="lockedDown" row={site} />}
          </Group>
        ),
        lockCount: countLink('lockCount', 'Electronic_lock_management', 'siteId'),
      }}
      rowActions={(site) => <FavouriteSwitch site={site} />}
      detailActions={(site) => (
        <>
          <ScreenButton screen="View_details" query={{ id: site.id }} />
          <ScreenButton screen="Electronic_lock_management" query={{ siteId: site.id }} />
          <ScreenButton screen="records_query" query={{ siteId: site.id }} />
          <HandOverButton rows={[site]} />
          <StatusButton site={site} />
          {!site.lockedDown && <LockDownButton siteId={site.id} />}
        </>
      )}
      lead={(site) => site.lockedDown && <LockdownBanner siteId={site.id} />}
      {...props}
    />
  );
}
