import { Box, Text } from '@mantine/core';
import type { Edge } from '../../server/contract/resources/edges.ts';
import { linkFields } from '../../server/contract/sync.ts';
import { useWords } from '../i18n.ts';
import { Copyable } from '../kit/Copyable.tsx';
import { ShownOnceDialog } from '../kit/ShownOnceDialog.tsx';

export type IssuedEdge = Edge & { token?: string };

const OWN_MACHINE = /^(localhost|127\.[\d.]+|\[::1\])$/;

/** An edge's token, and the two ways of giving it to the edge. */
export function TokenDialog({ edge, onClose }: { edge: IssuedEdge; onClose(): void }) {
  const { t, say } = useWords();
  const { origin, hostname } = location;
  return (
    <ShownOnceDialog
      title={t('sync.token.title', { name: edge.name })}
      text={t('sync.token.shownOnce')}
      secret={edge.token ?? ''}
      size={660}
      onClose={onClose}
    >
      <dl className="facts">
        <dt>{say(linkFields.url.label)}</dt>
        <dd>
          <Copyable value={origin} />
          {OWN_MACHINE.test(hostname) && (
            <Text size="xs" c="dimmed">
              {t('sync.token.ownMachine')}
            </Text>
          )}
        </dd>
      </dl>
      <Text size="sm">{t('sync.token.byConsole')}</Text>
      <Box className="panel" p="sm">
        <Copyable
          value={`SITEWARDEN_CENTRAL_TOKEN=${edge.token} sitewarden serve --central ${origin}`}
        />
      </Box>
    </ShownOnceDialog>
  );
}
