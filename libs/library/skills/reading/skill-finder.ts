import { Injectable } from '@nestjs/common';
import type { Scope, SkillState, VersionQuery, VersionStatus } from '#libs/shared/contracts';
import { EventLog } from '#libs/infra/event-store';
import { Refusal } from '#libs/shared/kernel';
import { subjectOf, type Caller } from '#libs/tenancy/orgs';
import { assignedEntry } from '../domain/arms.js';
import { entryOf, ownerOf, resolve, tagOfEntries, type SkillEntry } from '../domain/entry.js';
import type { Ownership } from '../domain/events.js';
import type { SkillHistory, Version } from '../domain/history.js';
import { noSuchSkill, unpurgedVersionOf, versionOf } from '../domain/refusals.js';
import { SkillHistoryStore } from '../history-store.js';
import {
  assertReadsSome,
  mayRead,
  mayReadSome,
  maySee,
  readClosed,
  readsAsSubmitter,
  visibleLayers,
} from './read-rules.js';
import { timeIn } from './as-of.js';
import { OUTSIDER } from './audiences.js';
import { actsAsAgent, assignedOf, audienceOf, SkillReadModel } from './skill-read-model.js';
import { resolveSkill, type Skill, type SkillSnapshot, type SnapshotReader } from './skill-snapshot.js';

export interface Found extends Skill {
  status: VersionStatus;
  /** Stands for the skill as a whole in its ETag. */
  tag: string;
  /** Today's, of this scope or a wider one. */
  owner: Ownership | undefined;
  /** The caller may know that a version is held. */
  showsHeld: boolean;
}

/** What a caller may read of one key in one scope, beyond its served version. */
export interface SkillRights {
  history: SkillHistory;
  /** Today's, of this scope or a wider one. */
  owner: Ownership | undefined;
  /** They have `history.read` in the whole org, or in the owning team. */
  readsHistory: boolean;
  /** They submitted one of its versions, and so may read its versions, reviews and comments. */
  isSubmitter: boolean;
}

interface Where {
  scope?: Scope | undefined;
  position?: number | undefined;
}

/** One scope of a view: the key's history at the position that was asked for, and as it is now. */
interface Layer {
  history: SkillHistory;
  today: SkillHistory;
  owner: Ownership | undefined;
}

const GONE = 'gone';

const tags = new WeakMap<SkillEntry, string>();

/** Most keys have one entry in a view, and an entry in a snapshot never changes, so it is hashed once. */
function tagInSnapshot(entries: readonly SkillEntry[]): string {
  const only = entries.length === 1 ? entries[0] : undefined;
  const known = only && tags.get(only);
  if (known) return known;
  const tag = tagOfEntries(entries) ?? GONE;
  if (only) tags.set(only, tag);
  return tag;
}

/** The one place that decides which version a caller gets to see. Every read of content starts here. */
@Injectable()
export class SkillFinder {
  constructor(
    private readonly library: SkillReadModel,
    private readonly historyStore: SkillHistoryStore,
    private readonly log: EventLog,
  ) {}

  async find(caller: Caller, key: string, query: VersionQuery): Promise<Found> {
    const { version, asOf, scope } = query;
    if (scope !== undefined) assertInView(caller, scope);
    if (asOf !== undefined)
      return this.findInHistory(caller, key, query, await this.positionOf(caller, asOf));

    const found = await this.findCurrent(caller, key, query);
    if (found) return found;
    if (version === undefined && !mayReadSome(caller, 'history.read')) throw noSuchSkill(key);
    assertReadsSome(caller, 'history.read', 'A version that is not being served');
    return this.findInHistory(caller, key, query, undefined);
  }

  /** The narrowest scope in the view that has any version of the key. It refuses only what is missing or hidden. */
  async rightsOn(caller: Caller, key: string, { scope, position }: Where = {}): Promise<SkillRights> {
    if (scope !== undefined) assertInView(caller, scope);
    const layers = await this.layersOf(caller, key, { scope, position });
    const layer = layers.find(({ history }) => history.versions.length > 0);
    if (!layer) throw noSuchSkill(key, scope);
    return rightsOn(caller, layer);
  }

  /** For what `history.read` shows of a skill. With `orSubmitter`, whoever submitted a version may read it too. */
  async historyOf(
    caller: Caller,
    key: string,
    { orSubmitter = false, ...where }: Where & { orSubmitter?: boolean } = {},
  ): Promise<SkillHistory> {
    const rights = await this.rightsOn(caller, key, where);
    if (rights.readsHistory || (orSubmitter && rights.isSubmitter)) return rights.history;
    throw readClosed(key, 'history.read', rights.owner);
  }

  /** Always the end of a commit: between the events of one, the library is in a state that nobody was served. */
  async positionOf(caller: Caller, asOf: string): Promise<number> {
    assertReadsSome(caller, 'history.read', 'asOf');
    const { orgId, head } = caller;
    const time = timeIn(asOf);
    if (time) return this.log.positionAt(orgId, time, head.position);
    const position = Math.min(Number(asOf), head.position);
    const [at] = await this.log.read(orgId, { after: position - 1, limit: 1 });
    // An audit opens an upload's commit and changes nothing, so its position still means "before the upload".
    const changed = position > 0 && at?.event.type === 'SkillAudited' ? position - 1 : position;
    return this.log.endOfCommit(orgId, changed, head.position);
  }

  /** One for each scope of the view, the narrowest first, less those that are restricted to others. */
  async histories(caller: Caller, key: string, position?: number): Promise<SkillHistory[]> {
    return (await this.layersOf(caller, key, { position })).map(({ history }) => history);
  }

  /** From the snapshot alone. Undefined if the answer takes the skill's history. */
  private async findCurrent(
    caller: Caller,
    key: string,
    { version, scope }: VersionQuery,
  ): Promise<Found | undefined> {
    const { scopes } = caller.view;
    const snapshot = await this.library.snapshot(caller.head);
    const stored = snapshot.entriesOf(key, scopes);
    const ownerAt = (at: Scope) => ownerOf(stored.filter((entry) => isAtOrWider(entry.scope, at, scopes)));
    const narrowest = scope ?? visibleLayers(caller, stored)[0]?.scope;
    if (narrowest === undefined) return undefined;

    // Who may read a skill's history sees a held version as held, even their own.
    const managed = mayRead(caller, 'history.read', ownerAt(narrowest));
    const reader = managed
      ? managedView(caller, snapshot, scope)
      : await this.library.snapshotFor(caller, snapshot);
    const seen = reader === snapshot ? stored : reader.entriesOf(key, scopes);
    // Who stays behind may still read what the others get, and needs to before proposing a change.
    const asksForLatest = seen.some(
      ({ fixedAt, current }) => !!fixedAt && version === fixedAt.latest && version !== current?.version,
    );
    const inView = visibleLayers(caller, asksForLatest ? stored : seen);
    const entries = managed && scope !== undefined ? inView.filter((entry) => entry.scope === scope) : inView;
    const skill = resolveSkill(entries);
    const holder = entries.find(({ current }) => current);
    if (!skill || skill.revision !== holder?.current) return undefined;
    if (scope !== undefined && scope !== skill.entry.scope) return undefined;

    const { entry, revision, state } = skill;
    const owner = ownerAt(entry.scope);
    const readsHistory = mayRead(caller, 'history.read', owner);
    if (state !== 'active' && !readsHistory && !mayRead(caller, 'ai_skill.get', owner)) return undefined;
    if (version !== undefined && (version !== revision.version || readsHistory)) return undefined;
    const showsHeld =
      readsHistory ||
      (!!entry.held &&
        mayReadSome(caller, 'history.read') &&
        readsAsSubmitter(caller, await this.historyStore.load(caller.orgId, entry)));
    const status = revision === entry.held ? 'pending' : 'approved';
    return { key: skill.key, entry, revision, state, status, owner, showsHeld, tag: tagInSnapshot(entries) };
  }

  /** Today's owners decide who reads the past too. */
  private async layersOf(caller: Caller, key: string, { scope, position }: Where): Promise<Layer[]> {
    const load = (at: Scope, upTo?: number) => this.historyStore.load(caller.orgId, { scope: at, key }, upTo);
    const { scopes } = caller.view;
    const todays = await Promise.all(scopes.map((at) => load(at)));
    const wanted = todays
      .map((today, at) => ({ today, scope: scopes[at] ?? '', owner: ownerOf(todays.slice(at)) }))
      .filter((layer) => (scope === undefined || layer.scope === scope) && maySee(caller, layer.owner));
    return Promise.all(
      wanted.map(async (layer) => ({
        ...layer,
        history: position === undefined ? layer.today : await load(layer.scope, position),
      })),
    );
  }

  private async findInHistory(
    caller: Caller,
    key: string,
    { version: number, scope }: VersionQuery,
    position: number | undefined,
  ): Promise<Found> {
    const layers = await this.layersOf(caller, key, { scope, position });
    const histories = layers.map(({ history }) => history);
    const stored = histories.flatMap((history) => entryOf(history) ?? []);
    const asksForOwn = number === undefined && scope === undefined && actsAsAgent(caller);
    const entries = asksForOwn
      ? stored.flatMap((each) => assignedEntry(each, subjectOf(caller)) ?? [])
      : stored;
    const resolved = resolve(entries);
    const history =
      number === undefined || number === resolved?.revision.version
        ? histories.find(({ versions }) => versions.some(({ revision }) => revision === resolved?.revision))
        : (histories.find(({ versions }) => versions.length >= number) ??
          histories.find(({ versions }) => versions.length > 0));
    const layer = layers.find((each) => each.history === history);
    if (!history || !layer) throw noSuchSkill(key);
    const { owner, readsHistory, isSubmitter } = rightsOn(caller, layer);
    if (!readsHistory && !isSubmitter) {
      const asksForServed = number === undefined && scope === undefined && position === undefined;
      throw asksForServed ? noSuchSkill(key) : readClosed(key, 'history.read', owner);
    }
    const version = versionOf(history, number ?? resolved?.revision.version ?? 0);
    unpurgedVersionOf(layer.today, version.revision.version, key);

    const isResolved = version.revision === resolved?.revision;
    const entry = isResolved ? resolved.entry : (entryOf(history) ?? removedEntry(history));
    const describe = await this.library.describer(caller.orgId, [
      version.revision,
      ...(entry.held ? [entry.held] : []),
    ]);
    return {
      key: history.key,
      entry: {
        ...entry,
        current: null,
        withdrawn: null,
        fixed: undefined,
        rollout: undefined,
        held: entry.held && describe(entry.held),
      },
      revision: describe(version.revision),
      state: isResolved ? resolved.state : stateOfOther(version, entry),
      status: version.status,
      owner,
      showsHeld: true,
      tag: tagOfEntries(entries) ?? GONE,
    };
  }
}

/** Who manages a skill reads its latest version, unless they come as an agent, as one team or with a project's key. */
function managedView(caller: Caller, snapshot: SkillSnapshot, scope: Scope | undefined): SnapshotReader {
  if (scope !== undefined) return snapshot;
  const assigned = actsAsAgent(caller) && snapshot.onTrial.length > 0 ? assignedOf(caller) : undefined;
  if (caller.view.team ?? caller.key?.project)
    return snapshot.seenBy({ ...audienceOf(caller), readsAll: true, assigned });
  return assigned ? snapshot.seenBy({ ...OUTSIDER, readsAll: true, assigned }) : snapshot;
}

const isAtOrWider = (scope: Scope, than: Scope, scopes: readonly Scope[]) =>
  scopes.indexOf(scope) >= scopes.indexOf(than);

function rightsOn(caller: Caller, { history, today, owner }: Layer): SkillRights {
  const readsHistory = mayRead(caller, 'history.read', owner);
  return { history, owner, readsHistory, isSubmitter: readsAsSubmitter(caller, today) };
}

function assertInView(caller: Caller, scope: Scope): void {
  assertReadsSome(caller, 'history.read', 'scope');
  const { scopes } = caller.view;
  if (scopes.includes(scope)) return;
  throw new Refusal(
    'invalid_request',
    `scope must be one of this view's: ${scopes.join(', ')}. Name its project or profile too.`,
  );
}

function removedEntry({ scope, key }: SkillHistory): SkillEntry {
  return {
    scope,
    key,
    current: null,
    held: null,
    withdrawn: null,
    mode: 'disabled',
    pinned: false,
    refusal: null,
  };
}

/** For a version other than the one that the view resolves to; its `status` tells the rest. */
function stateOfOther({ status }: Version, { mode }: SkillEntry): SkillState {
  if (status === 'pending') return 'pending';
  if (status !== 'approved') return 'blocked';
  return mode === 'enabled' ? 'active' : mode;
}
