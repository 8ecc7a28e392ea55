/** Chance that repeats itself from the same seed, so that the demo's past has one shape. */
export class Chance {
  constructor(private state: number) {}

  /** From 0 up to 1, by Marsaglia's xorshift. */
  next(): number {
    this.state ^= this.state << 13;
    this.state ^= this.state >>> 17;
    this.state ^= this.state << 5;
    return (this.state >>> 0) / 2 ** 32;
  }

  happens(likelihood: number): boolean {
    return this.next() < likelihood;
  }

  between(low: number, high: number): number {
    return low + this.next() * (high - low);
  }

  /** Mostly near `low`, as waiting times are. */
  skewed(low: number, high: number): number {
    return low * (high / low) ** this.next();
  }

  /** A whole number that averages `mean`, and is within about `spread` times that of it. */
  count(mean: number, spread: number): number {
    return Math.floor(mean * this.between(1 - spread, 1 + spread) + this.next());
  }

  pick<Item>(items: readonly Item[], weightOf: (item: Item) => number = () => 1): Item | undefined {
    let left = this.next() * items.reduce((sum, item) => sum + weightOf(item), 0);
    return items.find((item) => {
      left -= weightOf(item);
      return left < 0;
    });
  }
}
