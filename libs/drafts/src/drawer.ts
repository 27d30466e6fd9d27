import type { Scope } from '#libs/contracts';
import { isOpen, noSuchDraft, type DraftRecord } from './records.js';

/** An org's drafts at one position, arranged for looking up. */
export class Drawer {
  /** Oldest first. */
  readonly records: readonly DraftRecord[];
  readonly open: readonly DraftRecord[];
  private readonly byKey = new Map<string, DraftRecord>();
  private readonly byTask = new Map<string, DraftRecord>();

  /** `count` takes in the deleted ones. */
  constructor(
    records: DraftRecord[],
    readonly count: number,
  ) {
    this.records = records.toSorted((left, right) => left.state.number - right.state.number);
    this.open = this.records.filter(isOpen);
    for (const record of this.records) {
      this.byKey.set(`${record.state.scope} ${record.key}`, record);
      if (record.task) this.byTask.set(`${record.state.scope} ${record.task}`, record);
    }
  }

  /** The newest that has the key, open or published. */
  withKey(scope: Scope, key: string): DraftRecord | undefined {
    return this.byKey.get(`${scope} ${key}`);
  }

  withTask(scope: Scope, task: string): DraftRecord | undefined {
    return this.byTask.get(`${scope} ${task}`);
  }

  /** The open draft in the first of `scopes` that has one. A refusal names another scope only if it is `visible`. */
  demand(key: string, scopes: readonly Scope[], visible: (scope: Scope) => boolean): DraftRecord {
    const found = scopes.map((scope) => this.withKey(scope, key)).find((record) => record && isOpen(record));
    if (found) return found;
    const elsewhere = this.open.find((record) => record.key === key && visible(record.state.scope));
    throw noSuchDraft(key, elsewhere?.state.scope);
  }
}
