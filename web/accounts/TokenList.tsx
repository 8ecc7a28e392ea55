import { Anchor, Text } from '@mantine/core';
import { useState } from 'react';
import type { Row } from '../../server/contract/resource.ts';
import { apiTokens } from '../../server/contract/resources/api-tokens.ts';
import { useWords } from '../i18n.ts';
import { FieldValue } from '../kit/FieldValue.tsx';
import { ResourceScreen } from '../kit/ResourceScreen.tsx';
import { ShownOnceDialog } from '../kit/ShownOnceDialog.tsx';
import { LogButtons } from './LogButtons.tsx';

export function TokenList() {
  const { t } = useWords();
  const [issued, setIssued] = useState<Row>();
  const expiry = (token: Row) =>
    token.expiresAt ? (
      <FieldValue resource={apiTokens} name="expiresAt" row={token} />
    ) : (
      t('tokens.never')
    );
  return (
    <>
      <ResourceScreen
        resource={apiTokens}
        searchHint={t('tokens.search')}
        empty={{ title: t('tokens.empty'), text: t('tokens.emptyHint') }}
        filters={['roleId', 'companyId']}
        renderers={{ expiresAt: expiry }}
        deleteWords={{
          verb: t('tokens.revoke'),
          title: t('tokens.revokeTitle'),
          text: t('tokens.revokeText'),
          done: t('tokens.revoked'),
        }}
        detailActions={({ id }) => <LogButtons id={id} />}
        onCreated={setIssued}
      />
      {issued && (
        <ShownOnceDialog
          title={t('tokens.issuedTitle', { name: issued.name })}
          text={t('tokens.issuedText')}
          secret={String(issued.token)}
          size={620}
          onClose={() => setIssued(undefined)}
        >
          <Text size="sm">
            <Anchor href="/api/docs" target="_blank" inherit>
              {t('help.api')}
            </Anchor>
          </Text>
        </ShownOnceDialog>
      )}
    </>
  );
}
