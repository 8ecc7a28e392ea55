import { Alert, Box, SimpleGrid, Text } from '@mantine/core';
import { IconCloudOff } from '@tabler/icons-react';
import { Fragment, type ReactNode } from 'react';
import { LINK_FAULTS, type LinkStatus, linkFields } from '../../server/contract/sync.ts';
import { useWords } from '../i18n.ts';
import { Age } from '../kit/Age.tsx';
import { NoValue, Status } from '../kit/FieldValue.tsx';
import { formatTime } from '../kit/format.ts';
import { SectionHead } from '../kit/RelatedRows.tsx';

interface Props {
  link: LinkStatus;
}

type Fact = [label: string, value: ReactNode];

const BACKLOG = ['entries', 'rows', 'files', 'changes'] as const;

/** Only while the link fails. Afterwards the error is one fact among the others. */
export function LastError({ link: { state, lastError } }: Props) {
  const { t, say } = useWords();
  if (state !== 'failing' || !lastError) return null;
  return (
    <Alert color="red" icon={<IconCloudOff size={18} />} title={say(LINK_FAULTS[lastError.fault])}>
      <Text size="sm">{t('sync.link.meanwhile')}</Text>
      <Text className="code" size="xs" mt={4}>
        {[formatTime(lastError.at), lastError.detail].filter(Boolean).join(' · ')}
      </Text>
    </Alert>
  );
}

function Panel({ title, facts, aside }: { title: string; facts: Fact[]; aside?: ReactNode }) {
  return (
    <Box component="section" className="panel" p="md" aria-label={title}>
      <SectionHead title={title}>{aside}</SectionHead>
      <dl className="facts">
        {facts.map(([label, value]) => (
          <Fragment key={label}>
            <dt>{label}</dt>
            <dd>{value ?? <NoValue />}</dd>
          </Fragment>
        ))}
      </dl>
    </Box>
  );
}

export function LinkFacts({ link }: Props) {
  const { t, say, language } = useWords();
  const { url, pin, fixed, contactAt, backlog, oldestAt, lastError } = link;
  const address = (
    <>
      <span className="code">{url}</span>
      {fixed && (
        <Text size="xs" c="dimmed">
          {t('sync.link.fixed')}
        </Text>
      )}
    </>
  );
  const error = lastError && (
    <>
      {say(LINK_FAULTS[lastError.fault])}
      <Text size="xs" c="dimmed">
        <Age at={lastError.at} />
        {lastError.detail && link.state !== 'failing' && ` · ${lastError.detail}`}
      </Text>
    </>
  );
  const pinned = pin && <span className="code">{pin}</span>;
  const contact = contactAt && <Age at={contactAt} />;
  const oldest = oldestAt && <Age at={oldestAt} />;
  return (
    <SimpleGrid cols={{ base: 1, md: 2 }}>
      <Panel
        title={t('sync.link.centre')}
        facts={[
          [say(linkFields.url.label), address],
          [say(linkFields.pin.label), pinned],
          [t('sync.link.contact'), contact],
          [t('sync.link.lastError'), error],
        ]}
      />
      <Panel
        title={t('sync.link.backlog')}
        aside={
          BACKLOG.every((name) => backlog[name] === 0) && (
            <Status tone="good">{t('sync.link.allConfirmed')}</Status>
          )
        }
        facts={[
          ...BACKLOG.map(
            (name): Fact => [t(`sync.link.owed.${name}`), backlog[name].toLocaleString(language)],
          ),
          [t('sync.link.oldest'), oldest],
        ]}
      />
    </SimpleGrid>
  );
}

export function Unapplied({ link: { unapplied } }: Props) {
  const { t } = useWords();
  if (unapplied.length === 0) return null;
  return (
    <Panel
      title={t('sync.link.unapplied')}
      facts={unapplied.map(({ key, failure }) => [key, failure ?? t('sync.link.onItsWay')])}
    />
  );
}
