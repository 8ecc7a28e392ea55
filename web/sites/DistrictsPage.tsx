import { districts } from '../../server/contract/resources/districts.ts';
import { useWords } from '../i18n.ts';
import { ResourceScreen } from '../kit/ResourceScreen.tsx';
import { countLink, ScreenButton } from '../kit/ScreenLink.tsx';

/** A province's cities are in view at first, and their counties are not. */
const OPEN_LEVELS = 1;

export default function DistrictsPage() {
  const { t } = useWords();
  return (
    <ResourceScreen
      resource={districts}
      searchHint={t('districts.search')}
      empty={{ title: t('districts.empty'), text: t('districts.emptyHint') }}
      tree={{ opensAtFirst: (_row, depth) => depth < OPEN_LEVELS, below: () => ({}) }}
      renderers={{ siteCount: countLink('siteCount', 'site_administration', 'districtId') }}
      detailActions={({ id }) => (
        <>
          <ScreenButton screen="site_administration" query={{ districtId: id }} />
          <ScreenButton screen="account_management" query={{ districtId: id }} />
        </>
      )}
    />
  );
}
