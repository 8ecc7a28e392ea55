import { customers } from '../../server/contract/resources/customers.ts';
import { useWords } from '../i18n.ts';
import { ResourceScreen } from '../kit/ResourceScreen.tsx';
import { countLink } from '../kit/ScreenLink.tsx';

export default function CustomersPage() {
  const { t } = useWords();
  return (
    <ResourceScreen
      resource={customers}
      searchHint={t('customers.search')}
      empty={{ title: t('customers.empty'), text: t('customers.emptyHint') }}
      renderers={{
        siteCount: countLink('siteCount', 'site_administration', 'customerId'),
        accountCount: countLink('accountCount', 'account_management', 'customerId'),
      }}
    />
  );
}
