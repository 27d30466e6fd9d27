/**
 * Holds items that come and go by the thousand each second. A Set would rebuild its table as often, and each
 * old table keeps its items alive until a full collection, which cost a third of a read's processor time.
 */
export class Bag<Item> {
  private readonly slots: { item: Item; index: number }[] = [];

  get size(): number {
    return this.slots.length;
  }

  items(): Item[] {
    return this.slots.map(({ item }) => item);
  }

  /** Gives the function that takes the item out again. */
  add(item: Item): () => void {
    const slot = { item, index: this.slots.length };
    this.slots.push(slot);
    return () => {
      const last = this.slots[slot.index] === slot && this.slots.pop();
      if (!last || last === slot) return;
      last.index = slot.index;
      this.slots[slot.index] = last;
    };
  }
}
