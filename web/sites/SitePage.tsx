import { Group, Skeleton, Stack, Text, Title } from '@mantine/core';
import { IconAlertTriangle, IconBuildingBroadcastTower } from '@tabler/icons-react';
import { useState } from 'react';
import { useSearchParams } from 'wouter';
import { cabinets } from '../../server/contract/resources/cabinets.ts';
import { type Lock, locks } from '../../server/contract/resources/locks.ts';
import { openRecords } from '../../server/contract/resources/open-records.ts';
import { type Site, sites } from '../../server/contract/resources/sites.ts';
import { CurrentAlarms } from '../alarms/CurrentAlarms.tsx';
import { CallError } from '../api/client.ts';
import { describe } from '../api/trouble.ts';
import { LockDownButton } from '../authorizations/lockdown-actions.tsx';
import { SiteEquipment } from '../equipment/SiteEquipment.tsx';
import { useWords } from '../i18n.ts';
import { Facts } from '../kit/Facts.tsx';
import { FieldValue } from '../kit/FieldValue.tsx';
import { KeeperNote } from '../kit/keepers.tsx';
import { lazy } from '../kit/lazy.tsx';
import { useListState } from '../kit/list-state.ts';
import { Placeholder } from '../kit/Placeholder.tsx';
import { useRow, useRows } from '../kit/queries.ts';
import { RelatedRows, SectionHead } from '../kit/RelatedRows.tsx';
import { ResourceForm } from '../kit/ResourceForm.tsx';
import { DetailAction } from '../kit/RowAction.tsx';
import { ScreenButton, ScreenLink } from '../kit/ScreenLink.tsx';
import { useDoorGrid } from '../locks/DoorGrid.tsx';
import { useCan } from '../shell/session.ts';
import { SiteCameras } from '../video/SiteCameras.tsx';
import { OnSite } from '../work/OnSite.tsx';
import { HandOverButton } from './hand-over.tsx';
import { LockdownBanner, SiteGateways, SiteTasks } from './SiteAccess.tsx';
import { FavouriteSwitch, StatusButton } from './site-actions.tsx';

const SiteLocator = lazy(
  () => import('../map/SiteLocator.tsx'),
  () => <Skeleton mih="16rem" />,
);

const FACTS = [
  ['code', 'type', 'districtId', 'location', 'longitude', 'latitude', 'timeZone'],
  ['priority', 'contactName', 'contactPhone', 'customerId', 'fsuBrand', 'secondApproval', 'remark'],
];
const MAX_DOORS = 24;

/** The hub of one site, which is `id` in the URL. Each feature adds a section. */
export default function SitePage() {
  const { t } = useWords();
  const id = useSearchParams()[0].get('id');
  const { data, error } = useRow<Site>(sites, id);
  const site = error instanceof CallError && error.reason === 'not-found' ? undefined : data;
  if (site) return <SiteView key={site.id} site={site} />;
  if (id && !error) return <Skeleton h={320} />;
  return (
    <Placeholder
      icon={error ? IconAlertTriangle : IconBuildingBroadcastTower}
      title={error ? describe(error) : t('sites.chooseOne')}
    >
      <ScreenButton screen="site_administration" />
    </Placeholder>
  );
}

function SiteView({ site }: { site: Site }) {
  const { t } = useWords();
  const can = useCan();
  const [editing, setEditing] = useState(false);
  const filter = { siteId: site.id };
  const stopEditing = () => setEditing(false);
  return (
    <Stack gap="lg">
      <Stack gap="sm">
        <Group gap="sm">
          <Title order={2} fz={22} className="breakable">
            {site.name}
          </Title>
          <FavouriteSwitch site={site} />
          <FieldValue resource={sites} name="status" row={site} />
          <FieldValue resource={sites} name="health" row={site} />
          <Group gap={8} ml="auto">
            {!site.lockedDown && <LockDownButton siteId={site.id} />}
            <HandOverButton rows={[site]} />
            <StatusButton site={site} />
            {can('sites:edit') && (
              <DetailAction label={t('common.edit')} onClick={() => setEditing(true)} />
            )}
          </Group>
        </Group>
        <KeeperNote row={site} />
        {site.lockedDown && <LockdownBanner siteId={site.id} />}
        <div className="site-top">
          <div className="panel site-facts">
            {FACTS.map((fields) => (
              <Facts key={fields[0]} resource={sites} row={site} fields={fields} />
            ))}
          </div>
          <SiteLocator site={site} />
        </div>
      </Stack>
      <OnSite siteId={site.id} />
      <CurrentAlarms of={filter} />
      {can('locks:view') && <Doors filter={filter} />}
      <SiteEquipment siteId={site.id} />
      <SiteCameras siteId={site.id} />
      <SiteTasks siteId={site.id} />
      <SiteGateways siteId={site.id} />
      <RelatedRows
        resource={cabinets}
        screen="Cabinet_management"
        title={t('sites.cabinets')}
        filter={filter}
        columns={['name', 'code', 'manufacturer', 'address', 'lockCount']}
        sort="name"
        empty={t('cabinets.empty')}
      />
      <RelatedRows
        resource={openRecords}
        screen="records_query"
        title={t('sites.openings')}
        filter={filter}
        columns={[
          'openedAt',
          'lockId',
          'lockName',
          'illegal',
          'method',
          'userId',
          'reason',
          'status',
          'durationS',
        ]}
        empty={t('records.empty')}
      />
      {editing && (
        <ResourceForm resource={sites} row={site} onSaved={stopEditing} onClose={stopEditing} />
      )}
    </Stack>
  );
}

function Doors({ filter }: { filter: Record<string, string> }) {
  const { t } = useWords();
  const grid = useDoorGrid(useListState(locks), { atOneSite: true });
  const query = { ...filter, retired: 'false' };
  const { data, error } = useRows<Lock>(locks, { ...query, sort: 'deviceNo', pageSize: MAX_DOORS });
  return (
    <section aria-label={t('locks.tab')}>
      <SectionHead title={t('locks.tab')}>
        {!!data?.total && (
          <ScreenLink screen="Electronic_lock_management" query={query}>
            {t('search.all', { total: data.total })}
          </ScreenLink>
        )}
      </SectionHead>
      {data?.items.length ? (
        grid.cards(data.items)
      ) : (
        <Text className="panel" size="sm" c="dimmed" p="sm">
          {data ? t('locks.empty') : error ? describe(error) : t('common.loading')}
        </Text>
      )}
      {grid.overlays}
    </section>
  );
}
