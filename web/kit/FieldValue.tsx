import { Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { formatDuration } from '../../server/contract/durations.ts';
import { optionOf, type Tone } from '../../server/contract/fields.ts';
import type { Resource, Row } from '../../server/contract/resource.ts';
import { withUnit } from '../../server/contract/units.ts';
import { respellHours } from '../../server/contract/weekly-hours.ts';
import { useWords } from '../i18n.ts';
import { useChosen } from './choices.ts';
import { DictionaryValue } from './dictionary.tsx';
import { formatTime } from './format.ts';
import { homeOf, ScreenLink } from './ScreenLink.tsx';

/** A screen's own way of showing some fields, in the table and in the details alike. */
export type Renderers<Item> = Partial<Record<string, (row: Item) => ReactNode>>;

export function Status({ tone, children }: { tone: Tone; children: ReactNode }) {
  return (
    <span className="status" data-tone={tone}>
      {children}
    </span>
  );
}

export function NoValue() {
  return (
    <Text span inherit c="dimmed">
      —
    </Text>
  );
}

/** Weekly hours in the reader's language. */
export function Hours({ hours }: { hours: string | null }) {
  const { t, language } = useWords();
  const words = hours ? respellHours(hours, language) : t('hours.any');
  return <span title={words}>{words}</span>;
}

const MAX_NAMED = 30;

function Names({ resource, ids }: { resource: string; ids: string[] }) {
  const { t, language } = useWords();
  const named = useChosen(resource, ids.slice(0, MAX_NAMED)).data ?? [];
  if (ids.length === 0) return <NoValue />;
  const titles = named.map(({ title, deleted }) =>
    deleted ? t('form.deletedChoice', { title }) : title,
  );
  if (ids.length > named.length)
    titles.push(t('delete.more', { count: ids.length - named.length }));
  return titles.join(language === 'zh-CN' ? '、' : ', ');
}

interface Props<Item> {
  resource: Resource;
  name: string;
  row: Item;
  renderers?: Renderers<Item>;
}

/** One field of one row as people read it: names and labels, never ids or codes. */
export function FieldValue<Item extends Row>({ resource, name, row, renderers }: Props<Item>) {
  const { t, say, language } = useWords();
  const field = resource.fields[name];
  const value = row[name];
  const render = renderers?.[name];
  if (render) return render(row);
  if (!field || value === null || value === undefined || value === '') return <NoValue />;

  const option = optionOf(field, value);
  if (option)
    return option.tone ? (
      <Status tone={option.tone}>{say(option.label)}</Status>
    ) : (
      say(option.label)
    );
  switch (field.kind) {
    case 'time':
      return <time dateTime={String(value)}>{formatTime(String(value))}</time>;
    case 'duration':
      return formatDuration(Number(value), language);
    case 'number':
      return withUnit(String(value), field.unit, language);
    case 'reference':
      return (
        <ScreenLink {...homeOf(field.resource, { open: String(value) })}>
          <span title={String(row[field.nameField])}>{String(row[field.nameField])}</span>
        </ScreenLink>
      );
    case 'references':
      return <Names resource={field.resource} ids={[value].flat().map(String)} />;
    case 'bits':
      return (
        <Group component="span" gap="2px 12px" display="inline-flex">
          {[...(value as boolean[]).entries()].map(([channel, on]) => (
            <Text
              key={channel}
              span
              inherit
              c={on ? undefined : 'dimmed'}
              fw={on ? 600 : undefined}
            >
              {t(on ? 'common.channelOn' : 'common.channelOff', { channel: channel + 1 })}
            </Text>
          ))}
        </Group>
      );
    default: {
      if (field.kind === 'text' && field.dictionary)
        return <DictionaryValue type={field.dictionary} value={String(value)} />;
      if (field.kind === 'text' && field.format === 'hours') return <Hours hours={String(value)} />;
      const isCode =
        field.kind === 'text' && (field.format === 'code' || field.format === 'serial');
      return (
        <span className={isCode ? 'code' : undefined} title={String(value)}>
          {String(value)}
        </span>
      );
    }
  }
}
