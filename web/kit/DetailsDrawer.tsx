import { Drawer, FocusTrap, Group, Skeleton, Stack, Text } from '@mantine/core';
import { IconAlertTriangle } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { type Resource, type Row, readFields } from '../../server/contract/resource.ts';
import { CallError } from '../api/client.ts';
import { describe } from '../api/trouble.ts';
import { useWords } from '../i18n.ts';
import { Facts } from './Facts.tsx';
import { FieldValue, type Renderers } from './FieldValue.tsx';
import { ruledOut } from './field-form.ts';
import { KeeperNote } from './keepers.tsx';
import { openDialogs } from './open-dialogs.ts';
import { Placeholder } from './Placeholder.tsx';
import { useRow } from './queries.ts';

export interface Section {
  title?: string;
  fields: string[];
  /** Leaves out those that have no value. */
  onlyFilled?: boolean;
}

export interface DetailsLayout<Item> {
  /** In pixels, for details that hold a chart or a table. */
  detailsWidth?: number;
  /** Fields that no section names come last. */
  sections?: Section[];
  /** Fields that are left out, or that `lead` or `tail` show in their own way. */
  omitted?: string[];
  /** Fields that mean nothing for this row, beside those that their `when` rules out. */
  meaningless?(row: Item): string[];
  lead?(row: Item): ReactNode;
  tail?(row: Item): ReactNode;
}

interface Props<Item> {
  resource: Resource;
  id: string;
  layout: DetailsLayout<Item>;
  renderers?: Renderers<Item>;
  actions(row: Item): ReactNode;
  onClose(): void;
}

export function DetailsDrawer<Item extends Row>({
  resource,
  id,
  layout: { detailsWidth = 500, sections = [], omitted = [], meaningless, lead, tail },
  renderers,
  actions,
  onClose,
}: Props<Item>) {
  const { t } = useWords();
  const { data, error } = useRow<Item>(resource, id);
  const gone = error instanceof CallError && error.reason === 'not-found';
  const row = gone ? undefined : data;
  const placed = [...omitted, ...sections.flatMap((section) => section.fields)];
  const rest = readFields(resource.fields).flatMap(([name, { derived }]) =>
    derived || placed.includes(name) ? [] : [name],
  );
  const absent = row ? [...ruledOut(resource.fields, row), ...(meaningless?.(row) ?? [])] : [];
  const all: Section[] = [
    ...sections,
    { title: sections.length > 0 ? t('details.more') : undefined, fields: rest },
  ].map((section) => ({
    ...section,
    fields: section.fields.filter((name) => !absent.includes(name)),
  }));
  const titleOf = (shown: Item) =>
    resource.fields[resource.titleField]?.kind === 'choice' ? (
      <FieldValue resource={resource} name={resource.titleField} row={shown} />
    ) : (
      String(shown[resource.titleField])
    );

  return (
    <Drawer
      opened
      // Escape belongs to a dialog while one is open over the drawer.
      onClose={() => openDialogs() > 0 || onClose()}
      position="right"
      size={detailsWidth}
      overlayProps={{ backgroundOpacity: 0.2 }}
      title={row ? titleOf(row) : t('common.details')}
      closeButtonProps={{ 'aria-label': t('common.close') }}
    >
      <FocusTrap.InitialFocus />
      {!row &&
        (error ? (
          <Placeholder icon={IconAlertTriangle} title={describe(error)} />
        ) : (
          <Skeleton h={240} />
        ))}
      {row && (
        <Stack gap="lg">
          <Group gap="xs" className="details-actions">
            {actions(row)}
          </Group>
          <KeeperNote row={row} />
          {lead?.(row)}
          {all
            .filter(({ fields }) => fields.length > 0)
            .map(({ title, fields, onlyFilled }) => (
              <section key={fields[0]}>
                {title && (
                  <Text component="h3" size="sm" fw={600} mb="xs">
                    {title}
                  </Text>
                )}
                <Facts
                  resource={resource}
                  row={row}
                  fields={fields.filter((name) => !onlyFilled || row[name] !== null)}
                  renderers={renderers}
                />
              </section>
            ))}
          {tail?.(row)}
        </Stack>
      )}
    </Drawer>
  );
}
