import { Button } from '@mantine/core';
import { useState } from 'react';
import type { Row } from '../../server/contract/resource.ts';
import { formerAccounts } from '../../server/contract/resources/accounts.ts';
import { useWords } from '../i18n.ts';
import { ResourceScreen } from '../kit/ResourceScreen.tsx';
import { useCan } from '../shell/session.ts';
import { EraseDialog } from './EraseDialog.tsx';
import { LogButtons } from './LogButtons.tsx';

export function FormerAccountList() {
  const { t } = useWords();
  const mayErase = useCan()('accounts:erase');
  const [erasing, setErasing] = useState<Row>();
  return (
    <>
      <ResourceScreen
        resource={formerAccounts}
        searchHint={t('former.search')}
        empty={{ title: t('former.empty'), text: t('former.emptyHint') }}
        rowActions={(account) =>
          mayErase &&
          !account.erasedAt && (
            <Button size="compact-xs" variant="default" onClick={() => setErasing(account)}>
              {t('accounts.erase.label')}
            </Button>
          )
        }
        detailActions={({ id }) => <LogButtons id={id} />}
      />
      {erasing && <EraseDialog account={erasing} onClose={() => setErasing(undefined)} />}
    </>
  );
}
