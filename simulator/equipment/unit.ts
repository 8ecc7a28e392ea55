import type { Cancel, Clock } from '../../drivers/clock.ts';
import { type Model, pointOf } from '../../drivers/profiles/model.ts';

/** The state of one emulated unit, which a protocol's emulator puts on the wire. */
export class EmulatedUnit<Profile extends Model = Model> {
  /** By point, as the driver names its samples. Null is sent as the model's "no reading". */
  readonly values = new Map<string, number | null>();
  /** It hears requests and answers none. */
  silent = false;
  /** It confirms writes and does not act on them. */
  ignoresWrites = false;
  /** Every write and pulse that has reached it. */
  readonly commands: { point: string; value: number; pulseMs?: number }[] = [];
  /** The points that are held, each with the value that it would otherwise have. */
  private readonly held = new Map<string, number | null>();
  private readonly pulses = new Map<string, Cancel>();
  private readonly watchers = new Set<(point: string, value: number | null) => void>();

  constructor(
    readonly profile: Profile,
    readonly clock: Clock,
  ) {
    for (const { id, example = 0, many } of profile.points) {
      const examples = [example].flat();
      if (!many) this.values.set(id, examples[0] ?? 0);
      else for (const [at, value] of examples.entries()) this.values.set(`${id}.${at + 1}`, value);
    }
  }

  get(point: string): number | null {
    return this.values.get(point) ?? null;
  }

  /** The values of a point with `many`, as [index, value]. */
  rows(id: string): [string, number | null][] {
    return [...this.values]
      .filter(([point]) => point.startsWith(`${id}.`))
      .map(([point, value]) => [point.slice(id.length + 1), value]);
  }

  /** What happens to it in the world, as opposed to what it is told. */
  set(changes: Record<string, number | null>) {
    for (const [point, value] of Object.entries(changes)) {
      if (this.held.has(point)) this.held.set(point, value);
      else this.show(point, value);
    }
  }

  /** Keeps a point at this value, whatever is `set`, until it is released. */
  hold(point: string, value: number) {
    if (!this.held.has(point)) this.held.set(point, this.get(point));
    this.show(point, value);
  }

  release(point: string) {
    const value = this.held.get(point);
    this.held.delete(point);
    if (value !== undefined) this.show(point, value);
  }

  watch(watcher: (point: string, value: number | null) => void): Cancel {
    this.watchers.add(watcher);
    return () => this.watchers.delete(watcher);
  }

  /** A write from the wire. False if the unit refuses it. */
  write(point: string, value: number): boolean {
    const { setting, output, pulseOnly } = pointOf(this.profile, point) ?? {};
    const limits = setting ?? (output && !pulseOnly ? { min: 0, max: 1 } : undefined);
    if (!limits || value < limits.min || value > limits.max) return false;
    this.commands.push({ point, value });
    if (this.ignoresWrites) return true;
    this.pulses.get(point)?.();
    this.set({ [point]: value });
    return true;
  }

  /** A timed pulse from the wire. It ends by itself, whatever becomes of the master. */
  pulse(point: string, pulseMs: number): boolean {
    if (pulseMs <= 0 || pulseMs > (pointOf(this.profile, point)?.pulseMaxMs ?? 0)) return false;
    this.commands.push({ point, value: 1, pulseMs });
    if (this.ignoresWrites) return true;
    this.pulses.get(point)?.();
    this.pulses.set(
      point,
      this.clock.after(pulseMs, () => this.set({ [point]: 0 })),
    );
    this.set({ [point]: 1 });
    return true;
  }

  stop() {
    for (const cancel of this.pulses.values()) cancel();
  }

  private show(point: string, value: number | null) {
    if (this.values.get(point) === value) return;
    this.values.set(point, value);
    for (const watcher of this.watchers) watcher(point, value);
  }
}
