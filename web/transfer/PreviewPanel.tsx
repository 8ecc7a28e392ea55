import { Alert, List, Stack, Table, Text } from '@mantine/core';
import { IconAlertTriangle } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import type {
  ImportError,
  ImportPreview,
  Outcome,
  PreviewedRow,
} from '../../server/contract/transfer.ts';
import { useWords } from '../i18n.ts';
import { Count } from '../kit/Count.tsx';
import { NoValue } from '../kit/FieldValue.tsx';
import { HeadedTable } from '../kit/PlainTable.tsx';

const OUTCOMES = ['created', 'updated', 'unchanged', 'refused'] as const;
const MAX_SHOWN_ERRORS = 200;

/** The four counts, and the rows behind the chosen one. */
export function PreviewPanel({ preview }: { preview: ImportPreview }) {
  const { t } = useWords();
  const [outcome, setOutcome] = useState<Outcome>(
    (['refused', 'updated', 'created'] as const).find((name) => preview[name] > 0) ?? 'unchanged',
  );
  const errors = preview.errors.slice(0, MAX_SHOWN_ERRORS);
  const listed =
    outcome === 'refused'
      ? new Set(errors.map(({ row }) => row)).size
      : preview.rows[outcome].length;
  const verdict =
    preview.refused > 0 ? 'refused' : preview.created + preview.updated > 0 ? 'ready' : 'same';
  return (
    <Stack gap="sm">
      <div className="counts">
        {OUTCOMES.map((name) => (
          <Count
            key={name}
            label={t(`import.outcomes.${name}`)}
            value={preview[name]}
            tone={name === 'refused' ? 'bad' : undefined}
            pressed={name === outcome}
            onClick={() => setOutcome(name)}
          />
        ))}
      </div>
      <Text size="sm" role="status">
        {t(`import.verdict.${verdict}`)}
      </Text>
      {preview.warnings.length > 0 && (
        <Alert color="yellow" py="xs" icon={<IconAlertTriangle size={18} />}>
          <List size="sm" listStyleType="none" pl={0}>
            {preview.warnings.map((warning) => (
              <List.Item key={warning}>{warning}</List.Item>
            ))}
          </List>
        </Alert>
      )}
      {listed > 0 &&
        (outcome === 'refused' ? (
          <Errors errors={errors} />
        ) : (
          <Rows rows={preview.rows[outcome]} />
        ))}
      {listed < preview[outcome] && (
        <Text size="xs" c="dimmed">
          {t(outcome === 'refused' ? 'import.moreErrors' : 'import.moreRows', { listed })}
        </Text>
      )}
    </Stack>
  );
}

export function ScrollingTable({
  headings,
  children,
}: {
  headings: string[];
  children: ReactNode;
}) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it has to be scrolled by keyboard
    <div className="panel scrolling" tabIndex={0}>
      <HeadedTable headings={headings} stickyHeader fz="xs">
        {children}
      </HeadedTable>
    </div>
  );
}

function Errors({ errors }: { errors: ImportError[] }) {
  const { t } = useWords();
  return (
    <ScrollingTable
      headings={[t('import.row'), t('import.column'), t('import.value'), t('import.remedy')]}
    >
      {errors.map(({ row, column, cell, value, message }) => (
        <Table.Tr key={`${row} ${column} ${message}`}>
          <Table.Td className="tight">{row}</Table.Td>
          <Table.Td className="tight">
            {column ?? <NoValue />}{' '}
            <Text span inherit c="dimmed">
              {cell}
            </Text>
          </Table.Td>
          <Table.Td miw={140}>{value || <NoValue />}</Table.Td>
          <Table.Td>{message}</Table.Td>
        </Table.Tr>
      ))}
    </ScrollingTable>
  );
}

function Rows({ rows }: { rows: PreviewedRow[] }) {
  const { t } = useWords();
  return (
    <ScrollingTable headings={[t('import.row'), t('import.item'), t('import.values')]}>
      {rows.map(({ row, title, changes }) => (
        <Table.Tr key={row}>
          <Table.Td className="tight">{row}</Table.Td>
          <Table.Td className="tight">{title}</Table.Td>
          <Table.Td>
            {changes.map(({ label, before, after }) => (
              <span key={label} className="previewed">
                <Text span inherit c="dimmed">
                  {label}
                </Text>{' '}
                {before !== undefined && <>{before || <NoValue />} → </>}
                {after || <NoValue />}
              </span>
            ))}
          </Table.Td>
        </Table.Tr>
      ))}
    </ScrollingTable>
  );
}
