import { SelectorIndex, termsOf } from '../domain/selector-index.js';
import type { DescribedEntry } from './skill-snapshot.js';

/** Outdated entries that a small library may leave behind before its index starts afresh. */
const SLACK = 1000;

/** One org's snapshots hand it on, so a write costs the indexing of one entry. It stays empty until a selector asks. */
export class EntryIndex {
  private selectors = new SelectorIndex();
  private known = new WeakSet<DescribedEntry>();
  private size = 0;

  /** An index that covers these entries, at any version that an audience may be served. */
  covering(entries: readonly DescribedEntry[]): SelectorIndex {
    if (this.size > 2 * entries.length + SLACK) {
      this.selectors = new SelectorIndex();
      this.known = new WeakSet();
      this.size = 0;
    }
    for (const entry of entries) if (!this.known.has(entry)) this.add(entry);
    return this.selectors;
  }

  private add(entry: DescribedEntry): void {
    const { key, name, owner, current, held, withdrawn, fixed = [], rollout, tags: labels = [] } = entry;
    const revisions = [
      current,
      held,
      withdrawn,
      rollout?.stable.revision,
      ...fixed.map(({ revision }) => revision),
    ];
    const tags = [...labels, ...revisions.flatMap((revision) => revision?.manifest.tags ?? [])];
    this.selectors.add(name, termsOf({ key, tags, owner: owner?.team }));
    this.known.add(entry);
    this.size++;
  }
}
