import { Group, Text } from '@mantine/core';
import { formatDuration } from '../../server/contract/durations.ts';
import { type Media, media } from '../../server/contract/resources/media.ts';
import { useWords } from '../i18n.ts';
import { FieldValue, NoValue, type Renderers } from '../kit/FieldValue.tsx';
import { formatBytes } from '../kit/format.ts';
import { ResourceScreen } from '../kit/ResourceScreen.tsx';
import { homeOf, ScreenButton } from '../kit/ScreenLink.tsx';
import { DownloadButton, MediaView, Thumbnail } from './media-view.tsx';
import { useVideoStatus } from './status.tsx';

function Over({
  row,
  name,
  under,
}: {
  row: Media;
  name: string;
  under: 'cameraName' | 'alarmType' | 'fault' | 'userId';
}) {
  return (
    <>
      <FieldValue resource={media} name={name} row={row} />
      {row[under] && (
        <div className="under">
          <FieldValue resource={media} name={under} row={row} />
        </div>
      )}
    </>
  );
}

export function Library() {
  const { t, language } = useWords();
  const status = useVideoStatus();
  const renderers: Renderers<Media> = {
    kind: (row) => (
      <Group gap="sm" wrap="nowrap" className="media-cell">
        <Thumbnail row={row} />
        <div>
          <FieldValue resource={media} name="kind" row={row} />
          {!!row.durationS && (
            <div className="under">{formatDuration(row.durationS, language)}</div>
          )}
        </div>
      </Group>
    ),
    cameraId: (row) => <Over row={row} name="cameraId" under="cameraName" />,
    trigger: (row) => (
      <Over row={row} name="trigger" under={row.alarmType ? 'alarmType' : 'userId'} />
    ),
    status: (row) => (
      <>
        {' '}
        <FieldValue
          resource={media}
          name={row.status === 'failed' ? 'fault' : 'status'}
          row={row}
        />
        {row.status === 'finished' && row.fault && (
          <div className="under stale">{t('media.cutShort')}</div>
        )}
      </>
    ),
    bytes: ({ bytes }) => (bytes === null ? <NoValue /> : formatBytes(bytes)),
  };
  return (
    <ResourceScreen<Media>
      resource={media}
      searchHint={t('media.search')}
      empty={{ title: t('media.empty'), text: t('media.emptyHint') }}
      filters={['takenAt', 'siteId', 'cameraId', 'kind', 'trigger']}
      renderers={renderers}
      tools={
        status && (
          <Text size="xs" c="dimmed">
            {t('media.used', {
              used: formatBytes(status.usedBytes),
              quota: formatBytes(status.quotaBytes),
            })}
          </Text>
        )
      }
      whyFixed={() => t('media.isEvidence')}
      detailsWidth={820}
      lead={(row) => <MediaView key={row.id} row={row} />}
      sections={[
        {
          fields: [
            'takenAt',
            'cameraId',
            'siteId',
            'trigger',
            'lockId',
            'status',
            'fault',
            'durationS',
            'bytes',
            'spared',
            'digest',
          ],
          onlyFilled: true,
        },
      ]}
      omitted={Object.keys(media.fields)}
      meaningless={(row) => [
        ...(row.spared ? [] : ['spared']),
        ...(row.status === 'failed' ? ['fault'] : []),
      ]}
      detailActions={(row) => (
        <>
          <DownloadButton row={row} />
          {row.recordId && (
            <ScreenButton
              screen="records_query"
              label={t('alarms.record')}
              query={{ open: row.recordId }}
            />
          )}
          {row.alarmId && (
            <ScreenButton
              screen="alarm_record"
              label={t('media.alarm')}
              query={homeOf('alarms', { open: row.alarmId }).query}
            />
          )}
        </>
      )}
    />
  );
}
