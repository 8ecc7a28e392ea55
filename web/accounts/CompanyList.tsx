import { Button } from '@mantine/core';
import { useState } from 'react';
import type { Row } from '../../server/contract/resource.ts';
import { companies } from '../../server/contract/resources/companies.ts';
import { api } from '../api/index.ts';
import { refresh } from '../api/refresh.ts';
import { useWords } from '../i18n.ts';
import { ConfirmDialog } from '../kit/Dialog.tsx';
import { isFromCentre } from '../kit/keepers.tsx';
import { rowPath } from '../kit/queries.ts';
import { ResourceScreen } from '../kit/ResourceScreen.tsx';
import { countLink } from '../kit/ScreenLink.tsx';
import { useCan } from '../shell/session.ts';

const stepFor = ({ status }: Row) => (status === 'normal' ? 'suspend' : 'resume');

export function CompanyList() {
  const { t } = useWords();
  const mayEdit = useCan()('companies:edit');
  const [company, setCompany] = useState<Row>();
  const switchStatus = async (chosen: Row) => {
    const json = { status: stepFor(chosen) === 'suspend' ? 'suspended' : 'normal' };
    await api.call(rowPath(companies, chosen.id), { method: 'PATCH', json, inline: true });
    setCompany(undefined);
    refresh(companies.name);
  };
  const button = (size: 'xs' | 'compact-xs') => (row: Row) =>
    mayEdit &&
    (stepFor(row) === 'suspend' || !isFromCentre(row)) && (
      <Button size={size} variant="default" onClick={() => setCompany(row)}>
        {t(`companies.${stepFor(row)}.label`)}
      </Button>
    );
  return (
    <>
      <ResourceScreen
        resource={companies}
        searchHint={t('companies.search')}
        empty={{ title: t('companies.empty'), text: t('companies.emptyHint') }}
        renderers={{ accountCount: countLink('accountCount', 'account_management', 'companyId') }}
        form={{ hidden: () => ['status'] }}
        rowActions={button('compact-xs')}
        detailActions={button('xs')}
      />
      {company && (
        <ConfirmDialog
          title={t(`companies.${stepFor(company)}.title`, { name: company.name })}
          action={t(`companies.${stepFor(company)}.label`)}
          harmless={stepFor(company) === 'resume'}
          onConfirm={() => switchStatus(company)}
          onClose={() => setCompany(undefined)}
        >
          {t(`companies.${stepFor(company)}.text`, { people: company.accountCount })}
        </ConfirmDialog>
      )}
    </>
  );
}
