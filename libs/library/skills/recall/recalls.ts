import { Injectable } from '@nestjs/common';
import type {
  LiftReceipt,
  ReasonedVersionRequest,
  RecallPreview,
  RecallReceipt,
  Withdrawal,
} from '#libs/shared/contracts';
import { EventStore, Streams, type Changes } from '#libs/infra/event-store';
import { Refusal } from '#libs/shared/kernel';
import { can, GLOBAL_SCOPE, isBound, type Caller } from '#libs/tenancy/orgs';
import { recallAggregate } from '../aggregates.js';
import { Rescans } from '../auditing/rescans.js';
import { servedRevisionsOf } from '../domain/entry.js';
import { releasedBetween } from '../domain/fixed-versions.js';
import { currentOf, heldOf, type SkillHistory, type Version } from '../domain/history.js';
import type { RecallCommand } from '../domain/recall.js';
import { noSuchSkill, versionOf } from '../domain/refusals.js';
import { runningRolloutOf } from '../domain/trial-history.js';
import { SkillHistoryStore } from '../history-store.js';
import { callerFor } from '../intake/batch.js';
import { SERVER } from '../ownership/write-rights.js';
import { ReadRights } from '../reading/read-access.js';
import { SkillReadModel } from '../reading/skill-read-model.js';
import { keepReason, receiptOf } from '../skill-commands.js';
import { SkillWrite, SkillWrites } from '../skill-writes.js';
import { RecalledContent } from './recalled-content.js';

const servedIn = (history: SkillHistory) =>
  history.mode === 'enabled' ? currentOf(history)?.revision : undefined;

const isServedIn = (history: SkillHistory, digest: string) =>
  history.mode === 'enabled' &&
  [currentOf(history)?.revision, runningRolloutOf(history)?.stable].some((each) => each?.digest === digest);

/** A recall binds a digest in the whole org: it ends every copy, and bars the bytes from coming back. */
@Injectable()
export class Recalls {
  constructor(
    private readonly writes: SkillWrites,
    private readonly store: EventStore,
    private readonly streams: Streams,
    private readonly historyStore: SkillHistoryStore,
    private readonly rescans: Rescans,
    private readonly library: SkillReadModel,
    private readonly recalledContent: RecalledContent,
    private readonly readRights: ReadRights,
  ) {}

  async covers(orgId: string, digest: string): Promise<boolean> {
    return (await this.streams.load(orgId, recallAggregate, digest)).state;
  }

  async recall(caller: Caller, key: string, request: ReasonedVersionRequest): Promise<RecallReceipt> {
    const { orgId, actor } = caller;
    const planned = await this.dryRun(caller, key, request.version);
    for (const { scope, key } of planned.withdrawn)
      await this.rescans.auditFallback(caller.head, { scope, key }, planned.digest);

    const { digest, ...first } = await this.run(caller, key, async (write) => {
      const { digest } = await this.decide(caller, write, 'recall', request);
      const withdrawn = await this.withdraw(write.changes, digest);
      return { ...(await receiptOf(write, request.version)), digest, withdrawn };
    });
    // An upload elsewhere may have committed these bytes just after they were looked for. Now none can.
    const { idempotency } = callerFor(caller, 'second look');
    const second = await this.store.execute(
      { orgId, actor, idempotency },
      `recall/${digest}`,
      async (changes) => {
        const stillHolds = await changes.read(recallAggregate, digest);
        const isNew = ({ scope, key }: Withdrawal) =>
          !first.withdrawn.some((known) => known.scope === scope && known.key === key);
        const late = stillHolds ? (await this.withdraw(changes, digest)).filter(isNew) : [];
        return { withdrawn: [...first.withdrawn, ...late] };
      },
    );
    return { ...first, ...second, digest, withdrawn: await this.shownTo(caller, second.withdrawn) };
  }

  async preview(caller: Caller, key: string, version: number): Promise<RecallPreview> {
    const { digest, withdrawn } = await this.dryRun(caller, key, version);
    const snapshot = await this.library.snapshot(caller.head);
    const scopes = snapshot.scopes().sort();
    const recall = { scope: caller.view.scope, key, digest };
    const description = await this.recalledContent.descriptionOf(caller.orgId, recall);
    // To read every skill would hold up the recall. A copy under another key shows by its description.
    const entries = new Set([
      ...[key, ...withdrawn.map((each) => each.key)].flatMap((each) => snapshot.entriesOf(each, scopes)),
      ...snapshot
        .withPluginsIn(scopes)
        .filter((entry) =>
          servedRevisionsOf(entry).some(({ revision }) => revision.manifest.description === description),
        ),
    ]);
    const rights = await this.readRights.of(caller);
    const staying = [...entries]
      .filter((entry) => rights.sees(entry))
      .filter(({ mode }) => mode === 'enabled')
      .flatMap((entry) =>
        servedRevisionsOf(entry).map(({ revision }) => ({ key: entry.key, scope: entry.scope, revision })),
      )
      .filter(({ revision }) => revision.digest !== digest);
    const near = await this.recalledContent.repeating(caller.orgId, recall, staying);
    const nearCopies = near.map(({ revision, ...address }) => ({ ...address, version: revision.version }));
    return { digest, withdrawn: await this.shownTo(caller, withdrawn), nearCopies };
  }

  /** A reviewer of the whole org ends restricted copies too, and must know of all that they end. */
  private async shownTo(caller: Caller, withdrawn: Withdrawal[]): Promise<Withdrawal[]> {
    if (can(caller, 'skill.approve')) return withdrawn;
    return withdrawn.filter((await this.readRights.of(caller)).sees);
  }

  /** Decides the recall, and commits nothing. */
  private dryRun(caller: Caller, key: string, version: number) {
    return this.store.dryRun(caller, async (changes) => {
      const write = await this.writes.open(
        changes,
        { scope: caller.view.scope, key },
        { caller, needs: 'skill.approve' },
      );
      const { digest } = await this.decide(caller, write, 'recall', { version, reason: '' });
      return { digest, withdrawn: await this.withdraw(changes, digest) };
    });
  }

  /** The bytes may be installed again. Versions that were withdrawn stay so. */
  lift(caller: Caller, key: string, request: ReasonedVersionRequest): Promise<LiftReceipt> {
    return this.run(caller, key, async (write) => {
      const { isChange } = await this.decide(caller, write, 'lift', request);
      return { ...(await receiptOf(write, request.version)), lifted: isChange };
    });
  }

  /** A reviewer of the whole org may recall even what they cannot see. `decide` turns the others away. */
  private run<Result extends object>(
    caller: Caller,
    key: string,
    work: (write: SkillWrite) => Promise<Result>,
  ) {
    const ifHidden = () => (can(caller, 'skill.approve') ? undefined : noSuchSkill(key, caller.view.scope));
    return this.writes.run(caller, key, 'skill.approve', work, ifHidden);
  }

  /** A team's reviewer bars files, or lets them back in, only if no skill but the team's is concerned. */
  private async assertConcernsNoOthers(write: SkillWrite, type: RecallCommand['type'], digest: string) {
    for (const address of await this.historyStore.everHolding(write.changes.orgId, digest)) {
      const other = write.at(address);
      const { versions, removedThrough } = await other.history();
      const isLive = ({ revision, status }: Version) =>
        revision.version > removedThrough && (status === 'approved' || status === 'pending');
      const isConcerned = versions.some(
        (each) => each.revision.digest === digest && (type === 'lift' || isLive(each)),
      );
      if (!isConcerned || (await other.rights.mayChange())) continue;
      throw new Refusal(
        'forbidden',
        "A recall holds in the whole org, and a skill that is not your team's has these same files. Ask a reviewer of the whole org.",
        { reason: 'shared_files' },
      );
    }
  }

  private async decide(
    caller: Caller,
    write: SkillWrite,
    type: RecallCommand['type'],
    request: ReasonedVersionRequest,
  ): Promise<{ digest: string; isChange: boolean }> {
    if (caller.key && isBound(caller.key)) {
      throw new Refusal(
        'forbidden',
        'A recall holds in the whole org, and this key is bound to one scope. Use an unbound key.',
      );
    }
    const isOrgWide = can(caller, 'skill.approve');
    if (!isOrgWide) await write.rights.assertMayChange();
    const history = await write.history();
    if (history.versions.length === 0) throw noSuchSkill(write.address.key, write.address.scope);
    const { digest } = versionOf(history, request.version).revision;
    if (!isOrgWide) await this.assertConcernsNoOthers(write, type, digest);
    const about = {
      scope: history.scope,
      key: history.key,
      digest,
      reason: keepReason(write, request.reason),
    };
    const { events } = await write.changes.decide(recallAggregate, digest, { type, ...about });
    return { digest, isChange: events.length > 0 };
  }

  private async withdraw(changes: Changes, digest: string): Promise<Withdrawal[]> {
    const decisions = [];
    for (const address of await this.historyStore.everHolding(changes.orgId, digest))
      decisions.push(await new SkillWrite(changes, address, SERVER).decide({ type: 'withdraw', digest }));

    const withdrawn: Withdrawal[] = [];
    for (const { before, after, events } of decisions) {
      const { scope, key } = after;
      const versions = after.versions
        .filter(({ revision, status }) => revision.digest === digest && status === 'recalled')
        .map(({ revision }) => revision.version);
      if (versions.length === 0) continue;
      const letsThrough = scope !== GLOBAL_SCOPE && after.mode === 'enabled' && !currentOf(after);
      const wider = letsThrough
        ? servedIn(await new SkillWrite(changes, after, SERVER).history(GLOBAL_SCOPE))
        : undefined;
      const fixedFor = releasedBetween(before, after);
      withdrawn.push({
        key,
        scope,
        versions,
        wasServed: isServedIn(before, digest),
        servedVersion: servedIn(after)?.version ?? null,
        widerVersion: wider?.version ?? null,
        passedOver: events.flatMap((event) =>
          event.type === 'SkillSuperseded' && event.rolledBack ? event.version : [],
        ),
        heldVersion: heldOf(after)?.revision.version ?? null,
        ...(fixedFor.length > 0 && { fixedFor }),
      });
    }
    return withdrawn;
  }
}
