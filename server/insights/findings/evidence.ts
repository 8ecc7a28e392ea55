import { ALARM_TYPES, type AlarmType } from '../../contract/alarms.ts';
import { formatDuration } from '../../contract/durations.ts';
import type { Rule } from '../../contract/resources/findings.ts';
import { type Language, type Text, text } from '../../contract/text.ts';
import { respellHours } from '../../contract/weekly-hours.ts';

/** `first` and `last` are times of day at the site. */
interface Openings {
  count: number;
  day: string;
  first: string;
  last: string;
}

/** What each rule stores. It is put into words when it is read, in the reader's language. */
export interface Evidences {
  'no-order': Openings;
  'unusual-hour': Openings & { usual: string };
  travel: { km: number; apartS: number; by: 'key' | 'phone' };
  gap: { missing: number; lost: number; gaps: number; fromSeq: number; toSeq: number };
  clock: { worstS: number; reports: number; nowS: number | null };
  flapping: { outages: number } | { alarm: AlarmType; raises: number };
  battery: { from: number; to: number; overS: number; leftS: number; emptyOn?: string };
}

/** What a rule has seen. */
export interface Sighting<Name extends Rule = Rule> {
  rule: Name;
  /** Tells it from the rule's other findings. */
  key: string;
  siteId: string;
  deviceId: string;
  deviceNo: string;
  at: number;
  evidence: Evidences[Name];
  userId?: string | null;
  keyId?: string | null;
  recordId?: string;
  otherRecordId?: string;
  otherSiteId?: string;
}

const span = (seconds: number) =>
  text(formatDuration(seconds, 'en-US'), formatDuration(seconds, 'zh-CN'));

/** Builds a sentence in both languages, from parts that are in both. */
function sentence(write: (say: (part: Text) => string) => Text): Text {
  const one = (language: Language) => write((part) => part[language])[language];
  return text(one('en-US'), one('zh-CN'));
}

function opened({ count, day, first, last }: Openings): Text {
  const times = first === last ? first : `${first}–${last}`;
  return count === 1
    ? text(`Opened on ${day} at ${first} site time`, `站点时间 ${day} ${first} 开门`)
    : text(
        `Opened ${count} times on ${day}, ${times} site time`,
        `站点时间 ${day} ${times} 开门 ${count} 次`,
      );
}

const WORDINGS: { [Name in Rule]: (evidence: Evidences[Name], otherSite: string | null) => Text } =
  {
    'no-order': (evidence) =>
      sentence((say) =>
        text(
          `${say(opened(evidence))}. No work order or approved visit covered the site then.`,
          `${say(opened(evidence))}，当时该站点没有有效的工单或已批准的进站申请。`,
        ),
      ),
    'unusual-hour': (evidence) =>
      sentence((say) =>
        text(
          `${say(opened(evidence))}, with no work order. The usual hours are ${evidence.usual}.`,
          `${say(opened(evidence))}，且无工单；常规时段为${respellHours(evidence.usual, 'zh-CN')}。`,
        ),
      ),
    travel({ km, apartS, by }, otherSite) {
      // With a minute more, for the two locks' clocks.
      const speed = Math.round(km / ((apartS + 60) / 3600));
      return sentence((say) =>
        text(
          `The same ${by === 'key' ? 'key' : 'person’s phone'} opened ${otherSite ?? 'another site'}, ${km} km away, ${say(span(apartS))} earlier. That is at least ${speed} km/h.`,
          `同一${by === 'key' ? '把钥匙' : '人的手机'}在 ${say(span(apartS))}前开启过 ${km} 公里外的${otherSite ? `「${otherSite}」` : '另一站点'}，时速至少 ${speed} 公里。`,
        ),
      );
    },
    gap({ missing, lost, gaps, fromSeq, toSeq }) {
      const numbers = fromSeq === toSeq ? `${fromSeq}` : `${fromSeq}–${toSeq}`;
      return text(
        `Missing events: ${missing} (${gaps > 1 ? `in ${gaps} gaps, the latest ` : ''}no. ${numbers}). ${lost > 0 ? `The lock no longer holds ${lost} of them.` : 'The lock may still send them.'}`,
        `缺失 ${missing} 条事件（${gaps > 1 ? `共 ${gaps} 处，最近一处为` : ''}序号 ${numbers}），${lost > 0 ? `其中 ${lost} 条锁内已无记录` : '仍可能补传'}。`,
      );
    },
    clock: ({ worstS, reports, nowS }) =>
      sentence((say) => {
        const out = (seconds: number) =>
          say(
            text(
              `${say(span(Math.abs(seconds)))} ${seconds > 0 ? 'fast' : 'slow'}`,
              `${seconds > 0 ? '快' : '慢'} ${say(span(Math.abs(seconds)))}`,
            ),
          );
        return text(
          `Its clock was ${reports > 1 ? `wrong in ${reports} reports, and up to ` : ''}${out(worstS)}. ${nowS === null ? 'It has since been set.' : `It is still ${out(nowS)}.`}`,
          `${reports > 1 ? `${reports} 次上报的时间有误，最多` : '锁内时钟曾'}${out(worstS)}，${nowS === null ? '现已校准' : `目前仍${out(nowS)}`}。`,
        );
      }),
    flapping(evidence) {
      if ('outages' in evidence)
        return text(
          `It lost its link ${evidence.outages} times within 24 hours.`,
          `24 小时内掉线 ${evidence.outages} 次。`,
        );
      const { label } = ALARM_TYPES[evidence.alarm];
      return text(
        `Its alarm “${label['en-US']}” keeps clearing and returning: ${evidence.raises} times so far.`,
        `「${label['zh-CN']}」告警反复产生和恢复，已累计 ${evidence.raises} 次。`,
      );
    },
    battery: ({ from, to, overS, leftS, emptyOn }) =>
      sentence((say) =>
        text(
          `It fell from ${from}% to ${to}% in ${say(span(overS))}. At that rate it is empty ${emptyOn ? `around ${emptyOn}` : `about ${say(span(leftS))} after its last report`}.`,
          `电量在 ${say(span(overS))}内从 ${from}% 降至 ${to}%，照此速度将在${emptyOn ? ` ${emptyOn} 前后` : `最后一次上报后约 ${say(span(leftS))}`}耗尽。`,
        ),
      ),
  };

export const inWords = (rule: Rule, stored: string, otherSite: string | null): Text =>
  WORDINGS[rule](JSON.parse(stored), otherSite);
