/** Vectors with a cosine of 0.7 differ in a quarter of their signs, give or take two in a hundred. */
const MOST_DIFFERING = 1 / 3;

function signsOf(vector: Float32Array): Int32Array {
  const signs = new Int32Array(Math.ceil(vector.length / 32));
  vector.forEach((value, at) => {
    if (value > 0) signs[at >> 5] = (signs[at >> 5] as number) | (1 << at);
  });
  return signs;
}

function bitsIn(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** Finds close vectors by their signs alone, 32 numbers at a step. */
export class Neighbours<Item> {
  private readonly known: { item: Item; signs: Int32Array }[] = [];

  /** Adds an item, and gives the latest of the earlier ones that are probably close to it, closest first. */
  add(item: Item, vector: Float32Array, limit: number): Item[] {
    const own = signsOf(vector);
    const near: { item: Item; differing: number }[] = [];
    for (let at = this.known.length - 1; at >= 0 && near.length < limit; at--) {
      const { item: other, signs } = this.known[at] as (typeof this.known)[number];
      let differing = 0;
      for (let word = 0; word < own.length; word++)
        differing += bitsIn((own[word] as number) ^ (signs[word] as number));
      if (differing <= MOST_DIFFERING * vector.length) near.push({ item: other, differing });
    }
    this.known.push({ item, signs: own });
    return near.sort((left, right) => left.differing - right.differing).map((each) => each.item);
  }
}
