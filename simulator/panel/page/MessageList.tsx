import { IconArrowDown, IconArrowUp, IconPlugConnected } from '@tabler/icons-react';
import { memo, useState } from 'react';
import type { Message } from '../../world/messages.ts';
import { useWords } from './words.ts';

const ICONS = { up: IconArrowUp, down: IconArrowDown, link: IconPlugConnected };

const isBad = ({ type, active }: Message) =>
  active || type === 'refused' || type === 'disconnected';

/** One that was cut short is no longer JSON. */
function indented(text: string) {
  try {
    return JSON.stringify(JSON.parse(text), null, 1);
  } catch {
    return text;
  }
}

const Row = memo(({ message }: { message: Message }) => {
  const { t, term, language } = useWords();
  const [isOpen, setOpen] = useState(false);
  const { at, way, deviceNo, type, about, active, text } = message;
  const Way = ICONS[way];
  const what = active === false ? t('messages.cleared') : term('type', type);
  return (
    <li>
      <button
        type="button"
        className="message"
        disabled={!text}
        aria-expanded={text ? isOpen : undefined}
        onClick={() => setOpen(!isOpen)}
      >
        <Way size={15} role="img" aria-label={t(`messages.${way}`)} data-way={way} />
        <span className="clipped" data-tone={isBad(message) ? 'bad' : undefined}>
          {what}
          {about && ` · ${term('about', about)}`}
        </span>
        <time>{new Date(at).toLocaleTimeString(language, { hourCycle: 'h23' })}</time>
        <small className="clipped">{deviceNo}</small>
      </button>
      {isOpen && <pre>{indented(text)}</pre>}
    </li>
  );
});

export function MessageList({ messages }: { messages: Message[] }) {
  const { t } = useWords();
  const [withStatuses, setWithStatuses] = useState(true);
  const shown = messages.filter(({ type }) => withStatuses || type !== 'status').reverse();
  return (
    <aside aria-label={t('messages.title')}>
      <div className="title">
        <h2>{t('messages.title')}</h2>
        <label className="dimmed">
          <input
            type="checkbox"
            checked={withStatuses}
            onChange={() => setWithStatuses(!withStatuses)}
          />
          {t('messages.statuses')}
        </label>
      </div>
      {shown.length === 0 && <p className="hint">{t('messages.none')}</p>}
      <ol>
        {shown.map((message) => (
          <Row key={message.id} message={message} />
        ))}
      </ol>
    </aside>
  );
}
