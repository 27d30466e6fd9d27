import type { Harness } from './harness.js';
import type { Journal } from './journal.js';

/** Runs each trial unless the journal has it, and tells of the progress. */
export class Tally<Entry extends object> {
  private done = 0;
  private total = 0;

  constructor(
    private readonly harness: Harness,
    private readonly key: string,
    private readonly journal: Journal,
    /** A trial that broke is tried again by the next run. */
    private readonly isWorthKeeping: (entry: Entry) => boolean,
  ) {}

  expect(ids: string[]): void {
    const resumed = ids.filter((id) => this.journal.read(id)).length;
    this.total += ids.length;
    this.done += resumed;
    if (resumed > 0)
      this.harness.host.terminal.note(
        `${this.key}: resuming with ${resumed} of ${ids.length} trials from an unfinished run. --fresh discards them.`,
      );
  }

  async once(id: string, run: () => Promise<Entry>, label: (entry: Entry) => string): Promise<Entry> {
    const kept = this.journal.read(id) as Entry | undefined;
    if (kept) return kept;
    const entry = await run();
    if (this.isWorthKeeping(entry)) this.journal.write(id, entry);
    const { key, total } = this;
    this.harness.options.onProgress?.({ key, done: ++this.done, total, message: label(entry) });
    return entry;
  }
}
