import { text } from '../../contract/text.ts';
import type { Core } from '../../core.ts';
import { equalsIgnoringCase } from '../../db/expressions.ts';
import type { Db } from '../../db/tables.ts';
import { ApiError, invalidField } from '../../http/api-error.ts';
import type { Values } from '../../http/validate.ts';
import type { ResourceStore } from '../../resources/store.ts';
import { districtFilter } from '../../sites/district-tree.ts';
import { NAMED_BY } from '../carried-tables.ts';
import { unrevokedEdges } from './edges.ts';
import { ownersOf } from './ownership.ts';

const DEVICES = NAMED_BY.deviceId ?? [];
const PLACING = ['siteId', 'lockId', 'controllerId', 'gatewayId', 'cabinetId'];

const FAULTS = {
  noEdge: text(
    'This site belongs to no edge yet. Hand it to one first, under Sites',
    '该站点尚未分配给边缘节点，请先在“站点管理”中分配',
  ),
  choose: text(
    'Which edge is this for? Choose it at the top of the page, or send its id in the header “edge”',
    '请先在页面顶部选择边缘节点（调用接口时在请求头 edge 中给出节点编号）',
  ),
  twoDoors: text(
    'Locks in use at two edges have this number. Settle that under Central sync, Clashes',
    '两个边缘节点上都有使用该编号的锁，请先在“中心同步”的“重名冲突”中处理',
  ),
};

/** A view over the tables of several kinds of device. */
export const listsDevices = ({ table }: ResourceStore) => table.endsWith('_devices');

/** Finds the edge that a call is for. */
export class Targets {
  constructor(
    private readonly core: Core,
    private readonly stores: readonly ResourceStore[],
  ) {}

  storeAt(path: string): ResourceStore | undefined {
    const first = path.split('/')[1];
    return this.stores.find(
      ({ resource }) => resource.name === (first === 'user' ? 'accounts' : first),
    );
  }

  /** By id, the edges of those of a path's rows that an edge owns. */
  async edgesOf(
    path: string,
    ids: string[],
    db: Db = this.core.reads,
  ): Promise<Map<string, string>> {
    const store = this.storeAt(path);
    const isDevice = path.startsWith('/devices/') || (store && listsDevices(store));
    const tables = isDevice ? DEVICES : store && !store.local ? [store.table] : [];
    const owners = await ownersOf(db, tables, ids);
    return new Map([...owners].filter(([, owner]) => owner !== this.core.nodeId));
  }

  /** The edge of the site or device that a body names. */
  async named(body: Values): Promise<string | undefined> {
    const field = PLACING.find((name) => typeof body[name] === 'string');
    if (!field) return undefined;
    const [owner] = (
      await ownersOf(this.core.reads, NAMED_BY[field] ?? [], [String(body[field])])
    ).values();
    if (owner === this.core.nodeId) throw invalidField(field, FAULTS.noEdge);
    return owner;
  }

  /** The one that was asked for, or else the only one that there is. */
  async chosen(asked: string | undefined): Promise<string> {
    let edges = this.core.reads.selectFrom('edges').select('id').where('deletedAt', 'is', null);
    edges = asked ? edges.where('id', '=', asked) : edges.where('tokenHash', 'is not', null);
    const [only, another] = await edges.limit(2).execute();
    if (!only || another) throw invalidField('edge', FAULTS.choose);
    return only.id;
  }

  async inDistrict(districtId: string): Promise<string[]> {
    const rows = await this.core.reads
      .selectFrom('sites')
      .select('nodeId')
      .distinct()
      .where(districtFilter().districtId(districtId))
      .where('deletedAt', 'is', null)
      .where('nodeId', 'in', unrevokedEdges(this.core.reads))
      .orderBy('nodeId')
      .execute();
    return rows.map(({ nodeId }) => nodeId);
  }

  async ofSite(code: unknown): Promise<string | undefined> {
    const row = await this.core.reads
      .selectFrom('sites')
      .select('nodeId')
      .where(equalsIgnoringCase('code', String(code)))
      .where('deletedAt', 'is', null)
      .executeTakeFirst();
    return row?.nodeId === this.core.nodeId ? undefined : row?.nodeId;
  }

  /** A lock that has moved to another edge is still known, retired, at the first. */
  async locksNumbered(deviceNo: unknown) {
    const { reads } = this.core;
    const living = reads
      .selectFrom('locks')
      .select(['nodeId', 'status', 'siteId'])
      .where('deletedAt', 'is', null);
    const renamed = reads
      .selectFrom('clashes')
      .select('id')
      .where(equalsIgnoringCase('wanted', String(deviceNo)));
    return living
      .where(equalsIgnoringCase('deviceNo', String(deviceNo)))
      .unionAll(living.where('id', 'in', renamed))
      .execute();
  }

  /** The edge of the door that has this label. It never guesses between two. */
  async ofDoor(deviceNo: unknown): Promise<string | undefined> {
    const locks = await this.locksNumbered(deviceNo);
    const inUse = locks.filter(({ status, siteId }) => status === 'activated' && siteId);
    if (inUse.length > 1) throw new ApiError('wrong-state', { message: FAULTS.twoDoors });
    return (inUse[0] ?? locks[0])?.nodeId;
  }
}
