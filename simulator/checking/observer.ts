import type { Row } from '../appliance/client.ts';
import { SimulatorFault } from '../fault.ts';
import type { Expectation } from './scenario-format.ts';
import type { Stage } from './stage.ts';

const WITHIN_S = 20;
/** How long something that must not happen is watched for. */
const ABSENT_FOR_S = 3;
const ROWS_SHOWN = 4;

/** The API's list for each, with the fields that tell its rows apart in a report. */
const LISTS = {
  alarm: ['alarms', 'device', 'type', 'active'],
  record: ['open-records', 'deviceNo', 'type', 'method', 'status'],
  refusal: ['refusals', 'deviceNo', 'cause'],
  outage: ['outages', 'device', 'ongoing'],
  command: ['commands', 'deviceNo', 'status'],
} as const;

type Listed = keyof typeof LISTS;
type Fields = Record<string, unknown>;

const isListed = (kind: string): kind is Listed => Object.hasOwn(LISTS, kind);
/** An alarm that returns is the same row, with a higher count. */
const occurrenceOf = ({ id, count }: Row) => `${id} ${count}`;

export const inWords = (fields: Fields, names = Object.keys(fields)) =>
  names.map((name) => `${name} ${JSON.stringify(fields[name])}`).join(', ');

/** Reads the appliance as a user would, and heeds only what has happened since the scenario began. */
export class Observer {
  private readonly before = new Set<string>();

  private constructor(
    private readonly stage: Stage,
    private readonly siteId: string,
    private readonly deviceIds: Set<unknown>,
  ) {}

  static async begin(stage: Stage, expectations: Expectation[]) {
    const deviceIds = new Set((await stage.deviceRows()).map(({ id }) => id));
    const observer = new Observer(stage, await stage.siteId(), deviceIds);
    const kinds = new Set(['alarm', ...expectations.map(({ expect }) => expect)]);
    for (const kind of [...kinds].filter(isListed))
      for (const row of await observer.latest(kind, 500)) observer.before.add(occurrenceOf(row));
    return observer;
  }

  /** Those of the simulated devices. A bus's alarm is about units on it. */
  async newRows(kind: Listed, deviceId?: string): Promise<Row[]> {
    const isOurs = (id: unknown) => (deviceId ? id === deviceId : this.deviceIds.has(id));
    return (await this.latest(kind, 200)).filter(
      (row) =>
        !this.before.has(occurrenceOf(row)) &&
        [row.lockId, row.gatewayId, row.controllerId].some(isOurs),
    );
  }

  /** Throws with what the appliance shows instead. */
  async verify(expectation: Expectation) {
    const { expect: kind, with: wanted } = expectation;
    const count = 'count' in expectation ? expectation.count : undefined;
    const { withinS = count === 0 ? ABSENT_FOR_S : WITHIN_S } = expectation;
    if (isListed(kind) && count === 0) await this.checkWording(kind, wanted);
    let rows: Fields[] = [];
    const isMet = async () => {
      rows = await this.rowsFor(expectation);
      const unknown = Object.keys(wanted).find((name) => rows.some((row) => !(name in row)));
      if (unknown) throw new SimulatorFault(`the appliance’s rows have no field “${unknown}”`);
      const { length } = rows.filter((row) =>
        Object.entries(wanted).every(([name, value]) => row[name] === value),
      );
      if (kind === 'equipment') return length === rows.length;
      return count === undefined ? length > 0 : length === count;
    };
    const passed =
      count === 0
        ? !(await this.stage.within(withinS, async () => !(await isMet())))
        : await this.stage.within(withinS, isMet);
    if (passed) return kind === 'equipment' ? `${rows.length} checked` : undefined;

    const telling = isListed(kind)
      ? LISTS[kind].slice(1)
      : kind === 'equipment'
        ? ['deviceNo', 'fault']
        : [];
    const names = [...new Set([...telling, ...Object.keys(wanted)])];
    const shown = rows.slice(0, ROWS_SHOWN).map((row) => `\n  ${inWords(row, names)}`);
    const times = count === undefined ? '' : `${count} `;
    throw new SimulatorFault(
      [
        `expected ${count === 0 ? 'no ' : times}${kind}${inWords(wanted) && ` with ${inWords(wanted)}`}${count === 0 ? '' : ` within ${withinS} s`}`,
        rows.length > 0
          ? `the appliance shows:${shown.join('')}`
          : `the appliance shows no new ${kind}`,
      ].join('\n'),
    );
  }

  private latest(kind: Listed, pageSize: number) {
    return this.stage.parts.client.list(LISTS[kind][0], { siteId: this.siteId, pageSize });
  }

  /** A misspelt field or value is never found, and so would pass. As a filter, the appliance refuses it. */
  private checkWording(kind: Listed, wanted: Fields) {
    const filters = Object.entries(wanted).flatMap(([name, value]) =>
      value === null ? [] : [[name, `${value}`]],
    );
    return this.stage.parts.client.list(LISTS[kind][0], {
      ...Object.fromEntries(filters),
      pageSize: 1,
    });
  }

  private async rowsFor(expectation: Expectation): Promise<Fields[]> {
    const { stage } = this;
    const { client, site } = stage.parts;
    const unitId = async (deviceNo: string) => (await stage.rowOf('controllers', deviceNo)).id;
    switch (expectation.expect) {
      case 'lock':
        return [await client.get(`/locks/${(await stage.lockRow(expectation.door)).id}`)];
      case 'site':
        return [await client.get(`/sites/${this.siteId}`)];
      case 'revocation':
        return client.list('revocations', {
          keyId: (await stage.rowOf('keys', stage.keyNo(expectation.key))).id,
        });
      case 'equipment': {
        const units = expectation.device ? [site.device(expectation.device)] : site.equipment;
        return Promise.all(
          units.map(async ({ deviceNo }) => client.get(`/controllers/${await unitId(deviceNo)}`)),
        );
      }
      case 'reading': {
        const path = `/devices/${await unitId(expectation.device)}/readings`;
        const { items } = await client.get<{ items: Fields[] }>(path);
        return items.filter(({ point }) => point === expectation.point);
      }
      default: {
        const { expect: kind, door, device } = expectation;
        if (device) return this.newRows(kind, await unitId(site.device(device).deviceNo));
        return this.newRows(kind, door === undefined ? undefined : (await stage.lockRow(door)).id);
      }
    }
  }
}
