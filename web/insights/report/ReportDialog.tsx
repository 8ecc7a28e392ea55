import { Button, Select, Stack, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import dayjs from 'dayjs';
import { useState } from 'react';
import { customers } from '../../../server/contract/resources/customers.ts';
import {
  placeFilters,
  SECTION_NAMES,
  type Statistics,
} from '../../../server/contract/statistics.ts';
import { describe } from '../../api/trouble.ts';
import { useWords } from '../../i18n.ts';
import { useChoices, useChosen } from '../../kit/choices.ts';
import { Dialog, DialogFoot } from '../../kit/Dialog.tsx';
import { saveFile } from '../../kit/files.ts';
import { ReferenceSelect } from '../../kit/ReferenceSelect.tsx';
import { useSystemTitle } from '../../shell/branding.ts';
import { useCan, useSession } from '../../shell/session.ts';
import { formatDay } from '../format.ts';
import { maySum, readStatistics } from '../queries.ts';

const MONTHS_OFFERED = 36;
const DATE = 'YYYY-MM-DD';

interface Props {
  /** The appliance's time and zone, which say what month it is. */
  moment: Pick<Statistics, 'asOf' | 'timeZone'>;
  customerId: string | undefined;
  onClose(): void;
}

export default function ReportDialog({ moment, customerId: asked, onClose }: Props) {
  const { t, say, language } = useWords();
  const can = useCan();
  const isDemo = !!useSession()?.demo;
  const sender = useSystemTitle();
  const thisMonth = dayjs(
    new Date(moment.asOf).toLocaleDateString('sv-SE', { timeZone: moment.timeZone }),
  ).startOf('month');
  const months = Array.from({ length: MONTHS_OFFERED }, (_, back) =>
    thisMonth.subtract(back, 'month').format(DATE),
  );
  const [from, setFrom] = useState(months[1] ?? '');
  const [picked, setPicked] = useState(asked ?? null);
  const choices = useChoices(customers.name, '', true).data?.items;
  const [only, another] = choices ?? [];
  const customerId = picked ?? (another ? null : (only?.id ?? null));
  const customer = useChosen(customers.name, customerId ? [customerId] : []).data?.find(
    ({ id }) => id === customerId,
  )?.title;

  const making = useMutation({
    async mutationFn() {
      const question = {
        customerId: customerId ?? '',
        from,
        to: dayjs(from).endOf('month').format(DATE),
        allSites: 'true',
      };
      const [{ reportPdf }, ...sections] = await Promise.all([
        import('./report.ts'),
        ...SECTION_NAMES.filter((name) => maySum(can, name)).map((name) =>
          readStatistics(name, question),
        ),
      ]);
      saveFile(await reportPdf({ sender, customer: customer ?? '', isDemo, language, sections }));
      onClose();
    },
  });

  return (
    <Dialog title={t('report.title')} onClose={onClose}>
      <Stack gap="sm">
        <Text size="sm">{t(choices?.length === 0 ? 'report.noCustomer' : 'report.text')}</Text>
        <ReferenceSelect
          of={customers.name}
          filtering
          required
          label={say(placeFilters.customerId.label)}
          placeholder={t('common.select')}
          value={customerId}
          onChange={setPicked}
        />
        <Select
          label={t('report.month')}
          required
          allowDeselect={false}
          value={from}
          onChange={(chosen) => setFrom(chosen ?? from)}
          data={months.map((value) => ({
            value,
            label: formatDay(value, language, { year: 'numeric', month: 'long' }),
          }))}
        />
        <DialogFoot problem={making.error ? describe(making.error) : undefined} onCancel={onClose}>
          <Button disabled={!customer} loading={making.isPending} onClick={() => making.mutate()}>
            {t('report.action')}
          </Button>
        </DialogFoot>
      </Stack>
    </Dialog>
  );
}
