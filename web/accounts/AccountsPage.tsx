import { useWords } from '../i18n.ts';
import { ScreenTabs } from '../kit/ScreenTabs.tsx';
import { useCan } from '../shell/session.ts';
import { AccountList } from './AccountList.tsx';
import { CompanyList } from './CompanyList.tsx';
import { FormerAccountList } from './FormerAccountList.tsx';
import { TokenList } from './TokenList.tsx';

export default function AccountsPage() {
  const { t } = useWords();
  const tokens = { name: 'tokens', label: t('tokens.tab'), content: <TokenList /> };
  return (
    <ScreenTabs
      tabs={[
        { name: 'people', label: t('accounts.tab'), content: <AccountList /> },
        { name: 'companies', label: t('companies.tab'), content: <CompanyList /> },
        ...(useCan()('api-tokens:view') ? [tokens] : []),
        { name: 'deleted', label: t('former.tab'), content: <FormerAccountList /> },
      ]}
    />
  );
}
