import { DatePickerInput } from '@mantine/dates';
import { IconCalendar } from '@tabler/icons-react';
import dayjs from 'dayjs';
import 'dayjs/locale/zh-cn.js';
import { useState } from 'react';
import { useWords } from '../i18n.ts';

type Days = [string | null, string | null];

interface Props {
  label: string;
  /** Instants in ISO 8601: from the start of the first day up to the start of the day after the last. */
  from: string | undefined;
  to: string | undefined;
  onChange(from: string | null, to: string | null): void;
}

const dayOf = (iso: string | undefined, shiftMs = 0) =>
  iso && dayjs(iso).isValid() ? dayjs(iso).add(shiftMs, 'ms').format('YYYY-MM-DD') : null;

export default function DayRangeFilter({ label, from, to, onChange }: Props) {
  const { t, language } = useWords();
  const [halfChosen, setHalfChosen] = useState<Days>();
  const choose = ([first, last]: Days) => {
    setHalfChosen(first && !last ? [first, null] : undefined);
    if (first && last)
      onChange(dayjs(first).toISOString(), dayjs(last).add(1, 'day').toISOString());
    else if (!first) onChange(null, null);
  };
  return (
    <DatePickerInput
      type="range"
      size="xs"
      miw={140}
      allowSingleDateInRange
      clearable
      clearButtonProps={{ 'aria-label': t('common.clear') }}
      locale={language === 'zh-CN' ? 'zh-cn' : 'en'}
      monthLabelFormat={language === 'zh-CN' ? 'YYYY年M月' : 'MMMM YYYY'}
      valueFormat="YYYY-MM-DD"
      aria-label={label}
      placeholder={label}
      leftSection={<IconCalendar size={15} />}
      value={halfChosen ?? [dayOf(from), dayOf(to, -1)]}
      onChange={choose}
    />
  );
}
