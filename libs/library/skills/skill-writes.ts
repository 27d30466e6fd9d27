import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { Permission, Receipt, SkillAddress } from '#libs/shared/contracts';
import {
  EventStore,
  type Author,
  type Blob,
  type Changes,
  type CommandResult,
  type Decision,
} from '#libs/infra/event-store';
import type { Refusal } from '#libs/shared/kernel';
import {
  GLOBAL_SCOPE,
  noSuchTeam,
  ownActors,
  Profiles,
  SYSTEM,
  teamAggregate,
  Teams,
  type Caller,
} from '#libs/tenancy/orgs';
import { checkPreconditions, Clock } from '#libs/infra/platform';
import { addressOf, recallAggregate, skillAggregate, skillHolder, skillStreamId } from './aggregates.js';
import { entryOf, tagOfEntries, type SkillEntry } from './domain/entry.js';
import type { SkillEvent } from './domain/events.js';
import { currentOf, heldOf, type SkillHistory } from './domain/history.js';
import { noSuchSkill } from './domain/refusals.js';
import type { RolloutTerms } from './domain/rollout-start.js';
import { namesOwner } from './domain/selector-index.js';
import { outdatedLabelTexts } from './domain/settings.js';
import type { SkillAction } from './domain/skill.js';
import { EvalGate } from './evals/eval-gate.js';
import { restrictedKey } from './ownership/refusals.js';
import { SERVER, WriteRights, type Asker } from './ownership/write-rights.js';
import { SkillReadModel } from './reading/skill-read-model.js';
import { DefaultRollouts } from './rollouts/default-rollouts.js';
import { Selections } from './selection/selections.js';

/** Who writes. `needs` is the permission of their route, which must hold for each skill that they change. */
export type Writer = Pick<Asker, 'caller' | 'needs'> | typeof SERVER;

/** What has a say when a version is released. */
interface Release {
  defaults: DefaultRollouts;
  evals: EvalGate;
}

/** One key in one scope, inside a command. */
export class SkillWrite {
  readonly rights: WriteRights;

  constructor(
    readonly changes: Changes,
    readonly address: SkillAddress,
    private readonly writer: Asker | typeof SERVER,
    private readonly release?: Release,
  ) {
    this.rights = new WriteRights(changes, address, writer);
  }

  /** Whose submissions count as the writer's own. */
  get ownActors(): readonly string[] {
    return this.writer === SERVER ? [this.changes.proposal.actor] : ownActors(this.writer.caller);
  }

  /** The same writer, at another key or scope. */
  at(other: Partial<SkillAddress>): SkillWrite {
    return new SkillWrite(this.changes, { ...this.address, ...other }, this.writer, this.release);
  }

  /** For what follows from a change that the writer was allowed. Nothing that it decides is checked. */
  asServer(): SkillWrite {
    return new SkillWrite(this.changes, this.address, SERVER, this.release);
  }

  history(scope = this.address.scope): Promise<SkillHistory> {
    return this.changes.read(skillAggregate, skillStreamId(scope, this.address.key));
  }

  /** Every change of a skill comes through here. `key` may be another spelling of the address's. */
  async decide(action: SkillAction, key = this.address.key): Promise<Decision<SkillHistory, SkillEvent>> {
    await this.rights.assertAllows(action);
    if (action.type === 'own' && action.owner && !(await this.hasTeam(action.owner.team)))
      throw noSuchTeam(action.owner.team);
    const { scope } = this.address;
    const decision = await this.changes.decide(skillAggregate, skillStreamId(scope, key), {
      ...action,
      ...(await this.evalsOf(action)),
      terms: await this.rolloutTermsOf(action),
      scope,
      key,
    });
    const outdated = outdatedLabelTexts(decision.before, decision.after, action.type === 'purge');
    if (outdated.length > 0) this.changes.releaseSome(skillHolder(this.address), outdated);
    return decision;
  }

  async entry(): Promise<SkillEntry | null> {
    return entryOf(await this.history());
  }

  async hasTeam(id: string): Promise<boolean> {
    return !!(await this.changes.read(teamAggregate, id));
  }

  isRecalled(digest: string): Promise<boolean> {
    return this.changes.read(recallAggregate, digest);
  }

  /** Stores text that outlasts any one version. */
  keep(...blobs: Blob[]): void {
    this.changes.hold(skillHolder(this.address), blobs);
  }

  /** The key's entries in this scope and the wider ones, narrowest first. */
  async entriesInView(): Promise<SkillEntry[]> {
    const histories = await Promise.all(this.scopesInView().map((each) => this.history(each)));
    return histories.flatMap((history) => entryOf(history) ?? []);
  }

  /** The key's histories in this scope and those that it shadows, narrowest first. */
  historiesUnder(): Promise<SkillHistory[]> {
    return Promise.all(
      [...new Set([...this.scopesInView(), GLOBAL_SCOPE])].map((each) => this.history(each)),
    );
  }

  private scopesInView(): readonly string[] {
    const { scope } = this.address;
    const view = this.writer === SERVER ? undefined : this.writer.caller.view;
    return view?.scope === scope ? view.scopes : [scope];
  }

  /** Looked up here, so that no way to release the held version can leave them out. */
  private async evalsOf(action: SkillAction) {
    if (!['approve', 'rescan', 'settleGate'].includes(action.type)) return undefined;
    const history = await this.history();
    const held = heldOf(history)?.revision;
    if (!held || (action.type === 'rescan' && action.version !== held.version)) return undefined;
    return { evals: await this.release?.evals.ifRequired(this.changes, history, held) };
  }

  /** Undefined unless the action can release a version. */
  private async rolloutTermsOf(action: SkillAction): Promise<RolloutTerms | undefined> {
    if (!['submit', 'approve', 'rescan', 'settleEvals', 'settleGate'].includes(action.type)) return undefined;
    const history = await this.history();
    if (action.type === 'rescan' && action.version !== heldOf(history)?.revision.version) return undefined;
    const wish = 'rollout' in action ? action.rollout : undefined;
    const current = currentOf(history)?.revision;
    const isUnchanged = action.type === 'submit' && action.candidate.digest === current?.digest;
    const leavesItOpen = wish === undefined && !!current && !isUnchanged;
    const { scope, key } = history;
    const byDefault = leavesItOpen
      ? await this.release?.defaults.planFor(this.changes, { scope, key })
      : undefined;
    return { id: randomUUID(), wish, byDefault, inPlugin: action.type === 'submit' && action.inPlugin };
  }
}

/** What every write to a skill has in common: its scope, its preconditions and its turn. */
@Injectable()
export class SkillWrites {
  constructor(
    private readonly store: EventStore,
    private readonly profiles: Profiles,
    private readonly library: SkillReadModel,
    private readonly teams: Teams,
    private readonly selections: Selections,
    private readonly defaults: DefaultRollouts,
    private readonly evals: EvalGate,
    private readonly clock: Clock,
  ) {}

  /** A skill that is restricted to another team is not found. */
  run<Result extends CommandResult>(
    caller: Caller,
    key: string,
    needs: Permission,
    work: (write: SkillWrite) => Promise<Result>,
    ifHidden: () => Refusal | undefined = () => noSuchSkill(key, caller.view.scope),
  ): Promise<Result & Receipt> {
    const { scope } = caller.view;
    return this.store.execute(caller, skillStreamId(scope, key), async (changes) => {
      await this.profiles.assertWritable(changes, caller);
      const write = await this.open(changes, { scope, key }, { caller, needs });
      const refusal = (await write.rights.isHidden()) && ifHidden();
      if (refusal) throw refusal;
      if (caller.ifMatch !== undefined || caller.ifNoneMatch !== undefined) {
        checkPreconditions(caller, tagOfEntries(await write.entriesInView()));
      }
      return work(write);
    });
  }

  /** For content that may be a new skill. Its sender is told that a restricted key is taken. */
  runUpload<Result extends CommandResult>(
    caller: Caller,
    key: string,
    work: (write: SkillWrite) => Promise<Result>,
    needs: Permission = 'ai_skill.set',
  ): Promise<Result & Receipt> {
    return this.run(caller, key, needs, work, () => restrictedKey(key));
  }

  /** For a write that reads the skill before its command does. */
  assertVisible(caller: Caller, key: string): Promise<void> {
    const { scope } = caller.view;
    return this.store.dryRun(caller, async (changes) => {
      const write = await this.open(changes, { scope, key }, { caller, needs: 'ai_skill.set' });
      if (await write.rights.isHidden()) throw noSuchSkill(key, scope);
    });
  }

  /** For the server's own work, which has no view and no preconditions. */
  runAs<Result extends CommandResult>(
    author: Author,
    address: SkillAddress,
    work: (write: SkillWrite) => Promise<Result>,
  ): Promise<Result & Receipt> {
    return this.store.execute(author, skillStreamId(address.scope, address.key), async (changes) =>
      work(await this.open(changes, address, SERVER)),
    );
  }

  /** Ends the skill first if it is past its expiry, so that no write depends on a worker being on time. */
  async open(changes: Changes, address: SkillAddress, writer: Writer): Promise<SkillWrite> {
    const asker = writer === SERVER ? writer : this.askerOf(writer);
    const write = new SkillWrite(changes, address, asker, { defaults: this.defaults, evals: this.evals });
    await write.decide({ type: 'expire', now: this.clock.now().getTime() });
    return write;
  }

  /** Records a skill's expiry or the end of its holdout, if that is still due. */
  async expire(orgId: string, streamId: string): Promise<void> {
    await this.runAs({ orgId, actor: SYSTEM }, addressOf(streamId), () => Promise.resolve());
  }

  private askerOf({ caller, needs }: Exclude<Writer, typeof SERVER>): Asker {
    const { head } = caller;
    return {
      caller,
      needs,
      namesakes: async (key) => {
        // Without teams nothing is owned, and a write need not wait for the snapshot.
        if ((await this.teams.at(head)).size === 0) return [];
        const snapshot = await this.library.snapshot(head);
        return snapshot.entriesOf(key, snapshot.scopes());
      },
      isSelected: async (team) =>
        [...(await this.selections.at(head)).values()].some(({ include }) =>
          include?.some((selector) => namesOwner(selector, team)),
        ),
    };
  }
}
