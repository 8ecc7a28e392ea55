import type { ReactNode } from 'react';
import { optionOf } from '../../../server/contract/fields.ts';
import { type Alarm, alarms } from '../../../server/contract/resources/alarms.ts';
import { type OpenRecord, openRecords } from '../../../server/contract/resources/open-records.ts';
import { LevelBadge } from '../../alarms/LevelBadge.tsx';
import { useWords } from '../../i18n.ts';
import { Age } from '../../kit/Age.tsx';
import { FieldValue } from '../../kit/FieldValue.tsx';
import { homeOf, type Target } from '../../kit/ScreenLink.tsx';
import { Opens } from '../links.tsx';
import { Nothing } from './Card.tsx';

interface RowProps {
  to: Target;
  lead?: ReactNode;
  title: ReactNode;
  note?: ReactNode;
  tail?: ReactNode;
}

export function FeedRow({ to, lead, title, note, tail }: RowProps) {
  return (
    <Opens to={to} className="feed-row">
      {lead && <span className="feed-lead">{lead}</span>}
      <span className="feed-text">
        <strong>{title}</strong>
        <span>{note}</span>
      </span>
      <span className="feed-tail">{tail}</span>
    </Opens>
  );
}

const joined = (...parts: (string | null | undefined)[]) => parts.filter(Boolean).join(' · ');

export function AlarmFeed({ items }: { items: Alarm[] }) {
  const { t, say } = useWords();
  if (items.length === 0) return <Nothing>{t('insights.noAlarms')}</Nothing>;
  return (
    <div className="feed">
      {items.map(({ id, level, title, siteName, device, status, raisedAt }) => {
        const handling = optionOf(alarms.fields.status, status);
        return (
          <FeedRow
            key={id}
            to={homeOf(alarms.name, { current: 'true', open: id })}
            lead={<LevelBadge level={level} />}
            title={title}
            note={joined(siteName, device)}
            tail={
              <>
                <Age at={String(raisedAt)} />
                <span data-tone={status === 'pending' ? 'bad' : undefined}>
                  {status === 'transferred'
                    ? t('insights.transferred')
                    : handling && say(handling.label)}
                </span>
              </>
            }
          />
        );
      })}
    </div>
  );
}

export function OpeningFeed({ items }: { items: OpenRecord[] }) {
  const { t, say } = useWords();
  const { fields } = openRecords;
  if (items.length === 0) return <Nothing>{t('insights.noOpenings')}</Nothing>;
  return (
    <div className="feed">
      {items.map((record) => {
        const how = optionOf(fields.method, record.method) ?? optionOf(fields.type, record.type);
        const remark = record.illegal ? 'illegal' : record.status === 'open' && 'status';
        return (
          <FeedRow
            key={record.id}
            to={homeOf(openRecords.name, { open: record.id })}
            title={record.siteName}
            note={joined(how && say(how.label), record.userName)}
            tail={
              <>
                <Age at={String(record.openedAt)} />
                {remark && <FieldValue resource={openRecords} name={remark} row={record} />}
              </>
            }
          />
        );
      })}
    </div>
  );
}
