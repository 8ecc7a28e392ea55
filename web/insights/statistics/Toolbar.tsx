import { Button, Group, Menu, Select, Text } from '@mantine/core';
import { IconDownload, IconFileTypePdf } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import dayjs from 'dayjs';
import { useState } from 'react';
import { useSearchParams } from 'wouter';
import {
  type Filters,
  type Period,
  PRESETS,
  periodFields,
  placeFilters,
  type Statistics,
} from '../../../server/contract/statistics.ts';
import { formatFields } from '../../../server/contract/transfer.ts';
import { CallError } from '../../api/client.ts';
import { api } from '../../api/index.ts';
import { describe } from '../../api/trouble.ts';
import { useWords } from '../../i18n.ts';
import { browserZone, saveFile } from '../../kit/files.ts';
import { lazy } from '../../kit/lazy.tsx';
import { ReferenceSelect } from '../../kit/ReferenceSelect.tsx';
import { FormProblem } from '../../kit/submit.tsx';
import { useStatistics } from '../queries.ts';

const DayRangeFilter = lazy(() => import('../../kit/DayRangeFilter.tsx'));
const ReportDialog = lazy(() => import('../report/ReportDialog.tsx'));

interface Props {
  question: Filters;
  sums: Statistics<'energy'> | undefined;
  error: Error | null;
}

const datesOf = ({ firstDay, lastDay }: Period) =>
  firstDay === lastDay ? firstDay : `${firstDay} – ${lastDay}`;

export function Toolbar({ question, sums, error }: Props) {
  const { t, say } = useWords();
  const openings = useStatistics('openings', question).data;
  const [, setSearch] = useSearchParams();
  const [isReporting, setReporting] = useState(false);
  const change = (changes: Record<string, string | null>) =>
    setSearch(
      Object.entries({ ...question, ...changes }).filter(
        (entry): entry is [string, string] => !!entry[1],
      ),
    );
  const exporting = useMutation({
    mutationFn: async (format: string) =>
      saveFile(await api.file('/statistics/export', { query: { ...question, format } })),
  });
  // The picker speaks in instants of the browser's zone, of which only the dates matter here.
  const dateOf = (instant: string | null, shiftMs = 0) =>
    instant && dayjs(instant).add(shiftMs, 'ms').format('YYYY-MM-DD');
  const { firstDay = question.from, lastDay = question.to } = error ? {} : (sums?.period ?? {});
  const instantOf = (day: string | undefined, later = 0) =>
    day && dayjs(day).isValid() ? dayjs(day).add(later, 'day').toISOString() : undefined;
  const isRunning = sums && sums.period.to > sums.asOf;

  return (
    <>
      <div className="toolbar">
        <Group gap={8}>
          <Select
            size="xs"
            w={130}
            aria-label={say(periodFields.period.label)}
            placeholder={t('statistics.custom')}
            allowDeselect={false}
            value={question.from ? null : (question.period ?? '30d')}
            data={Object.entries(PRESETS).map(([value, label]) => ({ value, label: say(label) }))}
            maxDropdownHeight={300}
            onChange={(period) => change({ period, from: null, to: null })}
          />
          <DayRangeFilter
            label={t('statistics.dates')}
            withoutShortcuts
            from={instantOf(firstDay)}
            to={instantOf(lastDay, 1)}
            onChange={(from, to) =>
              change({ period: null, from: dateOf(from), to: dateOf(to, -1) })
            }
          />
          {Object.entries(placeFilters).map(([name, { label, resource }]) => (
            <ReferenceSelect
              key={name}
              of={resource}
              filtering
              size="xs"
              w={140}
              aria-label={say(label)}
              placeholder={say(label)}
              value={question[name] ?? null}
              onChange={(id) => change({ [name]: id })}
              clearable
              clearSectionMode="clear"
              clearButtonProps={{ 'aria-label': t('common.clear') }}
            />
          ))}
        </Group>
        <Group gap={8}>
          <Menu position="bottom-end" shadow="md">
            <Menu.Target>
              <Button
                size="xs"
                variant="default"
                leftSection={<IconDownload size={15} />}
                loading={exporting.isPending}
                disabled={!!error}
              >
                {t('export.action')}
              </Button>
            </Menu.Target>
            <Menu.Dropdown>
              {Object.entries(formatFields.format.options).map(([format, { label }]) => (
                <Menu.Item key={format} onClick={() => exporting.mutate(format)}>
                  {say(label)}
                </Menu.Item>
              ))}
            </Menu.Dropdown>
          </Menu>
          <Button
            size="xs"
            leftSection={<IconFileTypePdf size={15} />}
            disabled={!sums}
            onClick={() => setReporting(true)}
          >
            {t('report.title')}
          </Button>
        </Group>
      </div>
      {error && (
        <FormProblem
          problem={(error instanceof CallError && error.errors[0]?.message) || describe(error)}
        />
      )}
      {sums?.previous && !error && (
        <Text size="xs" c="dimmed">
          {t(
            `statistics.${openings?.previous?.isPartial ? 'notCompared' : isRunning ? 'comparedSoFar' : 'compared'}`,
            { dates: datesOf(sums.previous.period) },
          )}{' '}
          {t(browserZone() === sums.timeZone ? 'statistics.zone' : 'statistics.zones', {
            zone: sums.timeZone,
            own: browserZone(),
          })}
        </Text>
      )}
      {isReporting && sums && (
        <ReportDialog
          moment={sums}
          customerId={question.customerId}
          onClose={() => setReporting(false)}
        />
      )}
    </>
  );
}
