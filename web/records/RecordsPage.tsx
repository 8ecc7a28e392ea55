import { Group, Text } from '@mantine/core';
import { IconAlertTriangle, IconClockExclamation } from '@tabler/icons-react';
import type { RowOf } from '../../server/contract/resource.ts';
import { commands } from '../../server/contract/resources/commands.ts';
import { openRecords } from '../../server/contract/resources/open-records.ts';
import { useWords } from '../i18n.ts';
import { FieldValue, type Renderers } from '../kit/FieldValue.tsx';
import { ResourceScreen } from '../kit/ResourceScreen.tsx';
import { ScreenTabs } from '../kit/ScreenTabs.tsx';

type OpenRecord = RowOf<typeof openRecords>;

const DOUBTS = {
  clockWrong: { icon: IconClockExclamation, key: 'records.clockCorrected' },
  incomplete: { icon: IconAlertTriangle, key: 'records.incomplete' },
} as const;

/** A value, with a sign beside it when the record has this reason to doubt it. */
function Doubted({
  record,
  name,
  doubt,
}: {
  record: OpenRecord;
  name: string;
  doubt: keyof typeof DOUBTS;
}) {
  const { t } = useWords();
  const { icon: Icon, key } = DOUBTS[doubt];
  return (
    <Group component="span" gap={4} wrap="nowrap">
      <FieldValue resource={openRecords} name={name} row={record} />
      {record[doubt] && <Icon size={15} color="var(--warning)" role="img" title={t(key)} />}
    </Group>
  );
}

/** A key is named by its number until it is tied to a person. */
function Opener({ record }: { record: OpenRecord }) {
  if (record.userName || !record.keyNo)
    return <FieldValue resource={openRecords} name="userName" row={record} />;
  return (
    <Text span inherit c="dimmed">
      {record.keyNo}
    </Text>
  );
}

const renderers: Renderers<OpenRecord> = {
  openedAt: (record) => <Doubted record={record} name="openedAt" doubt="clockWrong" />,
  status: (record) => <Doubted record={record} name="status" doubt="incomplete" />,
  userName: (record) => <Opener record={record} />,
};

export default function RecordsPage() {
  const { t } = useWords();
  const records = (
    <ResourceScreen
      resource={openRecords}
      searchHint={t('records.search')}
      empty={{ title: t('records.empty'), text: t('records.emptyHint') }}
      filters={['openedAt', 'siteId', 'method', 'illegal']}
      renderers={renderers}
      sections={[
        { fields: ['lockId', 'lockName', 'siteId', 'districtId', 'type', 'status', 'illegal'] },
        {
          title: t('records.who'),
          fields: ['method', 'keyNo', 'userName', 'userPhone', 'admitted', 'reason'],
        },
        {
          title: t('records.when'),
          fields: ['openedAt', 'closedAt', 'doorOpenedAt', 'doorClosedAt', 'durationS'],
        },
      ]}
    />
  );
  const sent = (
    <ResourceScreen
      resource={commands}
      searchHint={t('records.search')}
      empty={{ title: t('commands.empty'), text: t('commands.emptyHint') }}
    />
  );
  return (
    <ScreenTabs
      tabs={[
        { name: 'openings', label: t('records.tab'), content: records },
        { name: 'commands', label: t('commands.tab'), content: sent },
      ]}
    />
  );
}
