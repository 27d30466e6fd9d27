import { Injectable } from '@nestjs/common';
import {
  isPluginKey,
  type PluginPage,
  type SkillAddress,
  type SkillItem,
  type SkillListQuery,
  type SkillPage,
  type SkippedSkill,
  type VersionQuery,
} from '#libs/shared/contracts';
import { EventLog } from '#libs/infra/event-store';
import { byText } from '#libs/shared/kernel';
import { GLOBAL_SCOPE, isBound, OrgSettings, type Caller } from '#libs/tenancy/orgs';
import { pageOf } from '#libs/infra/platform';
import { flaggedIn, revisionOf, stateOf } from '../domain/entry.js';
import { holdReasonsOf } from '../domain/hold.js';
import { Selections } from '../selection/selections.js';
import { attributionsAt } from './attributions.js';
import type { AudienceSnapshot } from './audience-snapshot.js';
import { Contents } from './contents.js';
import type { StreamedFile } from './streamed-file.js';
import { manifestIn, toItem } from './items.js';
import { includesOf, mayHaveSelection, type Includes } from './includes.js';
import { ReadRights, type ReadAccess } from './read-access.js';
import { assertReadsSome, mayReadSome } from './read-rules.js';
import { actsAsAgent, assignedOf, audienceOf, SkillReadModel } from './skill-read-model.js';
import { Listings } from './listings.js';
import { ServedSkills } from './served-skills.js';
import { hasKey, resolveSkill, type ServedView } from './resolved-view.js';
import type { DescribedEntry, Skill, SnapshotReader } from './skill-snapshot.js';
import { SkillFinder } from './skill-finder.js';

type Kind = 'skills' | 'plugins';

const isOf =
  (kind: Kind) =>
  ({ key }: { key: string }) =>
    isPluginKey(key) === (kind === 'plugins');

const servedIn = (view: ServedView, kind: Kind): readonly Skill[] =>
  kind === 'skills' ? view.served : view.plugins;

/** In a list of what waits, a key may come with its held version, its current one and older ones that are fixed. */
function orderOf({ key, entry, revision, state }: Skill): string {
  const isOlder = state !== 'pending' && !!entry.current && revision !== entry.current;
  return `${key} ${entry.scope} ${state === 'pending' ? 0 : 1}${isOlder ? ` ${revision.version}` : ''}`;
}

/** Lists of held versions cover the whole org, unless the caller names a scope. Undefined stands for all. */
export function reviewScopes({ view }: Caller): string[] | undefined {
  return isBound(view) ? view.scopes.filter((scope) => scope !== GLOBAL_SCOPE) : undefined;
}

/** The entries that a view passes over on its way to this skill, as they have nothing to serve. */
function unservedOverridesOf({ view }: Caller, snapshot: SnapshotReader, { key, entry }: Skill): Skill[] {
  const narrower = view.scopes.slice(0, view.scopes.indexOf(entry.scope));
  return snapshot.entriesOf(key, narrower).flatMap((passed) => resolveSkill([passed]) ?? []);
}

/** A scope that only switches a wider scope's skill off holds none of its versions. */
function holderOf({ view }: Caller, snapshot: SnapshotReader, { key, entry, revision }: Skill): SkillAddress {
  const holder = revisionOf(entry)
    ? entry
    : snapshot.entriesOf(key, view.scopes).find((each) => revisionOf(each) === revision);
  return { key, scope: (holder ?? entry).scope };
}

/** What waits for a reviewer: held versions, and served ones that a rescan has flagged. */
function heldVersions(caller: Caller, snapshot: SnapshotReader): Skill[] {
  const waitingIn = (entry: DescribedEntry): Skill[] => {
    const { key, held } = entry;
    const flagged = flaggedIn(entry).map((revision) => ({ key, entry, revision, state: stateOf(entry) }));
    return held ? [{ key, entry, revision: held, state: 'pending' }, ...flagged] : flagged;
  };
  return snapshot
    .withPluginsIn(reviewScopes(caller) ?? snapshot.scopes())
    .flatMap(waitingIn)
    .sort(byText(orderOf));
}

/** These lists are for managing the library, so no selection narrows them. */
function skillsInState(
  caller: Caller,
  access: ReadAccess,
  snapshot: SnapshotReader,
  kind: Kind,
  state: Exclude<NonNullable<SkillListQuery['state']>, 'active'>,
): readonly Skill[] {
  const needs = state === 'disabled' || state === 'archived' ? 'ai_skill.get' : 'history.read';
  assertReadsSome(caller, needs, `state=${state}`);
  const mayRead = ({ entry }: Skill) => access.may(needs, entry);
  if (state === 'pending') return heldVersions(caller, snapshot).filter(isOf(kind)).filter(mayRead);

  const view = snapshot.view(caller.view.scopes);
  const all = kind === 'skills' ? view.all : view.allPlugins;
  if (state === 'all') return all.filter((skill) => skill.state === 'active' || mayRead(skill));
  if (state === 'blocked') {
    return all
      .flatMap((skill) => [skill, ...unservedOverridesOf(caller, snapshot, skill)])
      .filter((skill) => skill.state === state && mayRead(skill))
      .sort(byText(orderOf));
  }
  const isApproved = ({ entry, revision }: Skill) => revision === entry.current;
  return all.filter(
    (skill) =>
      skill.state === state &&
      mayRead(skill) &&
      (isApproved(skill) || access.may('history.read', skill.entry)),
  );
}

function skippedIn(caller: Caller, access: ReadAccess, snapshot: SnapshotReader, kind: Kind): SkippedSkill[] {
  if (!mayReadSome(caller, 'ai_skill.get')) return [];
  // Widest first, so that a narrower scope's reason replaces it.
  const refused = snapshot
    .withPluginsIn(caller.view.scopes.toReversed())
    .filter((entry) => entry.refusalText && isOf(kind)(entry) && access.may('ai_skill.get', entry))
    .map(({ key, refusalText }) => [key, refusalText ?? ''] as const);
  return [...new Map(refused)].map(([key, reason]) => ({ key, reason })).sort(byText(({ key }) => key));
}

@Injectable()
export class SkillQueries {
  constructor(
    private readonly library: SkillReadModel,
    private readonly finder: SkillFinder,
    private readonly rights: ReadRights,
    private readonly selections: Selections,
    private readonly contents: Contents,
    private readonly listings: Listings,
    private readonly served: ServedSkills,
    private readonly settings: OrgSettings,
    private readonly log: EventLog,
  ) {}

  async list(caller: Caller, query: SkillListQuery): Promise<SkillPage> {
    return { ...(await this.page(caller, 'skills', query)), listing: await this.listings.fit(caller) };
  }

  plugins(caller: Caller, query: SkillListQuery): Promise<PluginPage> {
    return this.page(caller, 'plugins', query);
  }

  private async page(caller: Caller, kind: Kind, query: SkillListQuery): Promise<PluginPage> {
    const { state = 'active', all } = query;
    if (query.attribution) assertReadsSome(caller, 'history.read', 'attribution');
    const position = query.asOf === undefined ? undefined : await this.finder.positionOf(caller, query.asOf);
    const access = await this.rights.of(caller);
    const readsHistory = ({ entry }: Skill) => access.may('history.read', entry);
    const snapshot = await this.readerOf(caller, state, access, position);
    const selected = snapshot.selected(caller.view.scopes, await this.includesAt(caller, position));
    const view = state === 'active' && !all ? selected : snapshot.view(caller.view.scopes);
    const features = await this.settings.features(caller);
    const category = query.category?.toLowerCase();

    let skills =
      state === 'active' ? servedIn(view, kind) : skillsInState(caller, access, snapshot, kind, state);
    if (position !== undefined) skills = skills.filter(readsHistory);
    if (category)
      skills = skills.filter((skill) => manifestIn(features, skill).category.toLowerCase() === category);

    const { items, nextCursor } = pageOf(skills, query, orderOf);
    const describe = (skill: Skill): SkillItem => ({
      ...toItem(skill, features, { showHeld: readsHistory(skill) }),
      plugins: view.pluginsOf.get(skill.key)?.slice(),
      selected: all && skill.state === 'active' ? hasKey(selected, skill.key) : undefined,
    });
    const described = items.map((skill) => {
      if (state === 'pending')
        return { ...describe(skill), heldFor: holdReasonsOf(skill.revision, skill.state !== 'pending') };
      const overrides =
        state === 'all' ? unservedOverridesOf(caller, snapshot, skill).filter(readsHistory) : [];
      return overrides.length > 0
        ? { ...describe(skill), unservedOverrides: overrides.map(describe) }
        : describe(skill);
    });
    const attributions =
      query.attribution &&
      (await attributionsAt(
        this.log,
        caller.orgId,
        items.map((skill) => ({ ...holderOf(caller, snapshot, skill), version: skill.revision.version })),
        position ?? caller.head.position,
      ));
    return {
      items: attributions
        ? described.map((item, at) =>
            readsHistory(items[at] as Skill) ? { ...item, attribution: attributions[at] } : item,
          )
        : described,
      nextCursor,
      skipped: skippedIn(caller, access, snapshot, kind),
    };
  }

  /** Of the past it hides nothing, as today's owners decide who reads that. */
  private async readerOf(
    caller: Caller,
    state: SkillListQuery['state'],
    { snapshot }: ReadAccess,
    position: number | undefined,
  ): Promise<AudienceSnapshot> {
    if (position === undefined && state === 'active') return this.library.libraryFor(caller, snapshot);
    const seen = audienceOf(caller);
    const manages = mayReadSome(caller, 'history.read') && !actsAsAgent(caller);
    const assigned = manages ? undefined : assignedOf(caller);
    // What waits for a reviewer is the same whatever version their teams stay at.
    const audience =
      state === 'pending'
        ? { ...seen, teams: [], project: null, memberOf: seen.teams }
        : { ...seen, assigned };
    if (position === undefined) return snapshot.seenBy(audience);
    return (await this.library.snapshotAsOf(caller.head, position)).seenBy({ ...audience, readsAll: true });
  }

  private async includesAt({ head, view }: Caller, position: number | undefined): Promise<Includes> {
    if (!mayHaveSelection(view)) return null;
    const selections =
      position === undefined ? this.selections.at(head) : this.selections.asOf(head.orgId, position);
    return includesOf(await selections, view);
  }

  async file(
    caller: Caller,
    key: string,
    path: string,
    query: VersionQuery,
  ): Promise<{ file: StreamedFile; tag: string }> {
    const skill = await this.finder.find(caller, key, query);
    const file = await this.contents.streamedFile(caller.orgId, skill, path);
    await this.served.record(caller, 'download', 'rest', [skill]);
    return { file, tag: skill.tag };
  }
}
