import type { InstallReceipt, Scope } from '#libs/shared/contracts';
import { saltedBlob, type Changes } from '#libs/infra/event-store';
import { draftAggregate, holderOf } from './aggregates.js';
import {
  blobsOf,
  type ContentFacts,
  type DeletionCause,
  type DraftFact,
  type OriginFacts,
} from './domain/draft.js';
import type { AuditedFiles } from './draft-auditor.js';
import type { DraftReadModel } from './draft-read-model.js';
import type { DraftIndex } from './draft-index.js';
import {
  changedMeanwhile,
  type Content,
  type DraftRecord,
  type DraftSource,
  type Origin,
} from './records.js';

export interface NewDraft extends Origin {
  scope: Scope;
  sourceScope: Scope;
  files: AuditedFiles;
  confidential: boolean;
}

export interface DraftUpgrade extends Pick<Origin, 'key' | 'sources'> {
  scope: Scope;
  sourceScope: Scope | null;
  files: AuditedFiles;
}

type Version = Pick<InstallReceipt, 'scope' | 'key' | 'version' | 'digest'>;

const factsOf = ({ state }: DraftRecord, { scope, key, version, digest }: Version) => ({
  key,
  version,
  digest,
  ...(scope !== state.scope && { to: scope }),
});

/** An org's drafts inside one command. Each change stores its new text and erases the old in the same append. */
export class DraftUnitOfWork {
  private made = 0;
  /** The keys and tasks that this command has given out, with their scopes. */
  private readonly claimed = new Set<string>();
  private readonly changed = new Set<number>();

  private constructor(
    private readonly changes: Changes,
    private readonly readModel: DraftReadModel,
    /** As the command found them. */
    readonly index: DraftIndex,
  ) {}

  /** If another command makes a draft before this one commits, this one runs again. */
  static async open(changes: Changes, readModel: DraftReadModel): Promise<DraftUnitOfWork> {
    for (;;) {
      const index = await readModel.latest(changes.orgId);
      if (!(await changes.read(draftAggregate, String(index.count + 1))))
        return new DraftUnitOfWork(changes, readModel, index);
    }
  }

  /** The draft as its stream has it, which the command then rests on. Undefined if it has been deleted. */
  async current(known: DraftRecord): Promise<DraftRecord | undefined> {
    const state = await this.changes.read(draftAggregate, String(known.state.number));
    if (!state || state.status === 'deleted') return undefined;
    if (state.origin === known.state.origin) return { ...known, state };
    const [record] = await this.readModel.recordsOf(this.changes.orgId, [state]);
    if (!record) throw changedMeanwhile(known.key);
    return record;
  }

  hasKey(scope: Scope, key: string): boolean {
    return this.claimed.has(`${scope} key ${key}`) || !!this.index.withKey(scope, key);
  }

  covers(scope: Scope, task: string): boolean {
    return this.claimed.has(`${scope} task ${task}`) || this.index.covers(scope, task);
  }

  /** Whether this command has changed it, after which `current` cannot read it. */
  hasChanged({ state }: DraftRecord): boolean {
    return this.changed.has(state.number);
  }

  async create({ scope, sourceScope, files, confidential, ...origin }: NewDraft): Promise<void> {
    const number = this.index.count + ++this.made;
    this.claim(scope, origin);
    // Such a stream exists only if the one before it does, so this command has lost a race and will run again.
    if (await this.changes.read(draftAggregate, String(number))) return;
    const facts = { ...this.keepContent(number, files), ...this.keepOrigin(number, origin) };
    await this.record(number, { type: 'SkillDrafted', scope, sourceScope, confidential, ...facts });
  }

  async upgrade({ state, task, provenance }: DraftRecord, upgrade: DraftUpgrade): Promise<void> {
    const { scope, sourceScope, key, sources, files } = upgrade;
    await this.record(state.number, {
      type: 'DraftUpgraded',
      sourceScope,
      movedTo: scope === state.scope ? null : scope,
      ...this.keepContent(state.number, files),
      ...this.keepOrigin(state.number, { key, task, sources, provenance }),
    });
  }

  /** New text for a draft that nobody has worked on, as its runs have changed. */
  async revise({ state }: DraftRecord, revision: Omit<NewDraft, 'scope'>): Promise<void> {
    const { sourceScope, confidential, files, key, task, sources, edits } = revision;
    this.claim(state.scope, revision);
    await this.record(state.number, {
      type: 'DraftRevised',
      sourceScope,
      confidential,
      ...this.keepContent(state.number, files),
      ...this.keepOrigin(state.number, { key, task, sources, edits }),
    });
  }

  async edit({ state }: DraftRecord, files: AuditedFiles): Promise<void> {
    await this.record(state.number, { type: 'DraftEdited', ...this.keepContent(state.number, files) });
  }

  async setSources(
    { state, key, task, provenance, edits }: DraftRecord,
    sources: DraftSource[],
  ): Promise<void> {
    const origin = { key, sources, edits, ...(sources.length > 0 ? { task, provenance } : { task: null }) };
    await this.record(state.number, {
      type: 'DraftEvidenceChanged',
      ...this.keepOrigin(state.number, origin),
    });
  }

  async markSubmitted(draft: DraftRecord, version: Version): Promise<void> {
    await this.record(draft.state.number, { type: 'DraftSubmitted', ...factsOf(draft, version) });
  }

  async markPublished(draft: DraftRecord, version: Version): Promise<void> {
    await this.record(draft.state.number, { type: 'DraftPublished', ...factsOf(draft, version) });
  }

  async delete({ state }: DraftRecord, cause: DeletionCause): Promise<void> {
    await this.record(state.number, { type: 'DraftDeleted', cause });
  }

  private claim(scope: Scope, { key, task }: Origin): void {
    this.claimed.add(`${scope} key ${key}`).add(`${scope} task ${task ?? ''}`);
  }

  private async record(draft: number, fact: DraftFact): Promise<void> {
    this.changed.add(draft);
    const { before, after } = await this.changes.decide(draftAggregate, String(draft), { ...fact, draft });
    for (const blob of blobsOf(before))
      if (!blobsOf(after).includes(blob)) this.changes.release(holderOf(draft, blob));
  }

  private keepContent(
    number: number,
    { bundle, audit, description, rewrittenBy }: AuditedFiles,
  ): ContentFacts {
    const files = bundle.files.map(({ bytes, ...file }) => ({ ...file, size: bytes.length }));
    const blob = saltedBlob({
      files,
      description,
      audit,
      rewrittenBy: rewrittenBy ?? null,
    } satisfies Content);
    const contents = bundle.files.map(({ sha256, bytes }) => ({ digest: sha256, bytes }));
    this.changes.hold(holderOf(number, blob.digest), [blob, ...contents]);
    const rules = [...new Set(audit.findings.map(({ rule }) => rule))].sort();
    return { content: blob.digest, digest: bundle.digest, verdict: audit.verdict, rules };
  }

  private keepOrigin(number: number, origin: Origin): OriginFacts {
    const blob = saltedBlob(origin);
    this.changes.hold(holderOf(number, blob.digest), [blob]);
    return { origin: blob.digest, documents: origin.sources.map(({ docId }) => docId) };
  }
}
