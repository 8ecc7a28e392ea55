import { DatePickerInput } from '@mantine/dates';
import { IconCalendar } from '@tabler/icons-react';
import dayjs from 'dayjs';
import 'dayjs/locale/zh-cn.js';
import { useState } from 'react';
import { useWords } from '../i18n.ts';

type Days = [string | null, string | null];

const DAY = 'YYYY-MM-DD';

const FORMATS = {
  'en-US': { locale: 'en', month: 'MMMM YYYY', day: 'D MMMM YYYY' },
  'zh-CN': { locale: 'zh-cn', month: 'YYYY年M月', day: 'YYYY年M月D日' },
};

interface Props {
  label: string;
  /** ISO 8601 instants: from the start of the first day up to the start of the day after the last. */
  from: string | undefined;
  to: string | undefined;
  /** For days that are not the browser's, which the shortcuts would give. */
  withoutShortcuts?: boolean;
  onChange(from: string | null, to: string | null): void;
}

const dayOf = (iso: string | undefined, shiftMs = 0) =>
  iso && dayjs(iso).isValid() ? dayjs(iso).add(shiftMs, 'ms').format(DAY) : null;

const lastDays = (count: number): Days => [
  dayjs()
    .subtract(count - 1, 'day')
    .format(DAY),
  dayjs().format(DAY),
];

/** The first click filters by that day, and a second extends it to a range. */
export default function DayRangeFilter({ label, from, to, withoutShortcuts, onChange }: Props) {
  const { t, language } = useWords();
  const formats = FORMATS[language];
  const [halfChosen, setHalfChosen] = useState<Days>();
  const choose = ([first, last]: Days) => {
    setHalfChosen(first && !last ? [first, null] : undefined);
    if (first)
      onChange(
        dayjs(first).toISOString(),
        dayjs(last ?? first)
          .add(1, 'day')
          .toISOString(),
      );
    // The picker also empties itself when it is closed on half a range, which is no wish to clear.
    else if (!halfChosen) onChange(null, null);
  };
  const [first, last] = halfChosen ?? [dayOf(from), dayOf(to, -1)];
  return (
    <DatePickerInput
      type="range"
      size="xs"
      miw={140}
      allowSingleDateInRange
      highlightToday
      weekendDays={[]}
      clearable
      clearButtonProps={{ 'aria-label': t('common.clear') }}
      presets={
        withoutShortcuts
          ? undefined
          : [
              { value: lastDays(1), label: t('days.today') },
              { value: lastDays(7), label: t('days.last', { days: 7 }) },
              { value: lastDays(30), label: t('days.last', { days: 30 }) },
            ]
      }
      locale={formats.locale}
      monthLabelFormat={formats.month}
      getDayAriaLabel={(day) => dayjs(day).format(formats.day)}
      ariaLabels={{ previousMonth: t('days.previousMonth'), nextMonth: t('days.nextMonth') }}
      valueFormat={DAY}
      aria-label={first ? `${label} ${first} – ${last ?? ''}` : label}
      placeholder={label}
      leftSection={<IconCalendar size={15} />}
      value={[first, last]}
      onChange={choose}
    />
  );
}
