import { Text } from '@mantine/core';
import { useState } from 'react';
import { type Edge, edges } from '../../server/contract/resources/edges.ts';
import { api } from '../api/index.ts';
import { refresh } from '../api/refresh.ts';
import { useWords } from '../i18n.ts';
import { ConfirmDialog } from '../kit/Dialog.tsx';
import { rowPath } from '../kit/queries.ts';
import { ResourceScreen } from '../kit/ResourceScreen.tsx';
import { DetailAction } from '../kit/RowAction.tsx';
import { toast } from '../shell/messages.ts';
import { useCan } from '../shell/session.ts';
import { EdgeShare, EdgeVerdict, edgeRenderers } from './edge-view.tsx';
import { type IssuedEdge, TokenDialog } from './TokenDialog.tsx';

type Step = 'token' | 'revoke';

export function EdgeList() {
  const { t } = useWords();
  const mayEdit = useCan()('sync:edit');
  const [doing, setDoing] = useState<{ step: Step; edge: Edge }>();
  const [issued, setIssued] = useState<IssuedEdge>();
  const take = async (step: Step, { id, name }: Edge) => {
    const path = `${rowPath(edges, id)}/${step}`;
    const edge = await api.call<IssuedEdge>(path, { method: 'POST', inline: true });
    refresh(edges.name);
    setDoing(undefined);
    if (step === 'token') setIssued(edge);
    else toast.success(t('sync.edges.revoke.done', { name }));
  };
  const button = (step: Step, edge: Edge) => (
    <DetailAction label={t(`sync.edges.${step}.label`)} onClick={() => setDoing({ step, edge })} />
  );
  return (
    <>
      <ResourceScreen<Edge>
        resource={edges}
        searchHint={t('sync.edges.search')}
        empty={{ title: t('sync.edges.empty'), text: t('sync.edges.emptyHint') }}
        form={{ size: 440 }}
        renderers={edgeRenderers}
        lead={(edge) => <EdgeVerdict edge={edge} />}
        sections={[
          {
            fields: ['state', 'version', 'contactAt', 'clockOffsetS', 'address', 'restoredAt'],
            onlyFilled: true,
          },
          {
            title: t('sync.edges.data'),
            fields: ['siteCount', 'backlog', 'pendingCount', 'setAsideCount', 'unappliedCount'],
          },
        ]}
        omitted={['name', 'refusal']}
        tail={(edge) => edge.contactAt && <EdgeShare edge={edge} />}
        // One that has sent records is revoked instead, since they need its name.
        deletable={({ siteCount, clockOffsetS }) => !siteCount && clockOffsetS === null}
        deleteWords={{ text: t('sync.edges.deleteText') }}
        detailActions={(edge) =>
          mayEdit && (
            <>
              {button('token', edge)}
              {edge.state !== 'revoked' && button('revoke', edge)}
            </>
          )
        }
        onCreated={setIssued}
      />
      {doing && (
        <ConfirmDialog
          title={t(`sync.edges.${doing.step}.title`, { name: doing.edge.name })}
          action={t(`sync.edges.${doing.step}.label`)}
          onConfirm={() => take(doing.step, doing.edge)}
          onClose={() => setDoing(undefined)}
        >
          <Text size="sm">{t(`sync.edges.${doing.step}.text`)}</Text>
        </ConfirmDialog>
      )}
      {issued && <TokenDialog edge={issued} onClose={() => setIssued(undefined)} />}
    </>
  );
}
