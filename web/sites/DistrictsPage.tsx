import { districts } from '../../server/contract/resources/districts.ts';
import { useWords } from '../i18n.ts';
import { ResourceScreen } from '../kit/ResourceScreen.tsx';
import { ScreenLink } from '../kit/ScreenLink.tsx';

export default function DistrictsPage() {
  const { t } = useWords();
  return (
    <ResourceScreen
      resource={districts}
      searchHint={t('districts.search')}
      empty={{ title: t('districts.empty'), text: t('districts.emptyHint') }}
      renderers={{
        siteCount: ({ id, siteCount }) => (
          <ScreenLink screen="site_administration" query={{ districtId: id }}>
            {String(siteCount)}
          </ScreenLink>
        ),
      }}
    />
  );
}
