const MODULUS = 2 ** 31 - 1;
const MULTIPLIER = 48_271;

/** Lehmer's generator, so that every demo tells the same story. */
export class Random {
  constructor(private state: number) {}

  /** From 0 up to, but without, 1. */
  fraction(): number {
    this.state = (this.state * MULTIPLIER) % MODULUS;
    return this.state / MODULUS;
  }

  /** A whole number from `least` to `most`. */
  between(least: number, most: number): number {
    return least + Math.floor(this.fraction() * (most - least + 1));
  }

  pick<const Items extends readonly [unknown, ...unknown[]]>(items: Items): Items[number] {
    return items[this.between(0, items.length - 1)];
  }
}
