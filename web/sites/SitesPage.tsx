import { sites } from '../../server/contract/resources/sites.ts';
import { useWords } from '../i18n.ts';
import { ResourceScreen } from '../kit/ResourceScreen.tsx';
import { countLink, ScreenButton } from '../kit/ScreenLink.tsx';

export default function SitesPage() {
  const { t } = useWords();
  return (
    <ResourceScreen
      resource={sites}
      searchHint={t('sites.search')}
      empty={{ title: t('sites.empty'), text: t('sites.emptyHint') }}
      filters={['type', 'districtId', 'status']}
      renderers={{ lockCount: countLink('lockCount', 'Electronic_lock_management', 'siteId') }}
      detailActions={({ id }) => (
        <>
          <ScreenButton screen="real_time_status" query={{ siteId: id }} />
          <ScreenButton screen="Electronic_lock_management" query={{ siteId: id }} />
          <ScreenButton screen="records_query" query={{ siteId: id }} />
        </>
      )}
    />
  );
}
