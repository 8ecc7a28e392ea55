import { Drawer, FocusTrap, Group, Skeleton, Stack, Text } from '@mantine/core';
import { IconAlertTriangle } from '@tabler/icons-react';
import { Fragment, type ReactNode } from 'react';
import type { Resource, Row } from '../../server/contract/resource.ts';
import { CallError } from '../api/client.ts';
import { describe } from '../api/trouble.ts';
import { useWords } from '../i18n.ts';
import { FieldValue, type Renderers } from './FieldValue.tsx';
import { Placeholder } from './Placeholder.tsx';
import { useRow } from './queries.ts';

export interface Section {
  title?: string;
  fields: string[];
}

interface Props<Item> {
  resource: Resource;
  id: string;
  /** Fields that no section names come last. */
  sections?: Section[];
  renderers?: Renderers<Item>;
  actions(row: Item): ReactNode;
  onClose(): void;
}

/** Escape belongs to a dialog while one is open over the drawer. */
const dialogIsOpen = () => document.querySelector('.mantine-Modal-content') !== null;

export function DetailsDrawer<Item extends Row>({
  resource,
  id,
  sections = [],
  renderers,
  actions,
  onClose,
}: Props<Item>) {
  const { t, say } = useWords();
  const { data, error } = useRow<Item>(resource, id);
  const gone = error instanceof CallError && error.reason === 'not-found';
  const row = gone ? undefined : data;
  const placed = sections.flatMap((section) => section.fields);
  const rest = Object.keys(resource.fields).filter((name) => !placed.includes(name));
  const all = [
    ...sections,
    { title: sections.length > 0 ? t('details.more') : undefined, fields: rest },
  ];

  return (
    <Drawer
      opened
      onClose={() => dialogIsOpen() || onClose()}
      position="right"
      size={500}
      overlayProps={{ backgroundOpacity: 0.2 }}
      title={row ? String(row[resource.titleField]) : t('common.details')}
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
          {all
            .filter(({ fields }) => fields.length > 0)
            .map(({ title, fields }) => (
              <section key={fields[0]}>
                {title && (
                  <Text component="h3" size="sm" fw={600} mb="xs">
                    {title}
                  </Text>
                )}
                <dl className="facts">
                  {Object.entries(resource.fields)
                    .filter(([name]) => fields.includes(name))
                    .map(([name, { label }]) => (
                      <Fragment key={name}>
                        <dt>{say(label)}</dt>
                        <dd>
                          <FieldValue
                            resource={resource}
                            name={name}
                            row={row}
                            renderers={renderers}
                          />
                        </dd>
                      </Fragment>
                    ))}
                </dl>
              </section>
            ))}
        </Stack>
      )}
    </Drawer>
  );
}
