import { ApiError } from '../http/api-error.ts';

/** Runs the jobs of one key one after another. Past `maxWaiting` of them, it refuses at once. */
export class Lanes {
  private readonly lanes = new Map<string, { last: Promise<unknown>; waiting: number }>();

  constructor(private readonly maxWaiting: number) {}

  async run<Result>(key: string, job: () => Promise<Result>): Promise<Result> {
    const lane = this.lanes.get(key) ?? { last: Promise.resolve(), waiting: 0 };
    if (lane.waiting >= this.maxWaiting) throw new ApiError('busy');
    this.lanes.set(key, lane);
    lane.waiting++;
    const result = lane.last.then(job, job);
    lane.last = result;
    try {
      return await result;
    } finally {
      if (--lane.waiting === 0) this.lanes.delete(key);
    }
  }
}
