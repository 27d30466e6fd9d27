import { Injectable } from '@nestjs/common';
import type {
  SelectedBy,
  SelectionHolder,
  ServedItem,
  ServedQuery,
  ServedReport,
} from '#libs/shared/contracts';
import { EventLog, Streams } from '#libs/infra/event-store';
import { byText, getOrInsert } from '#libs/shared/kernel';
import { OrgSettings, ownActors, type Caller } from '#libs/tenancy/orgs';
import { Clock, pageOf } from '#libs/infra/platform';
import { toLibraryKey } from '#libs/formats/skill-format';
import { selectionAggregate } from '../aggregates.js';
import { ownerOf } from '../domain/entry.js';
import { timeIn } from '../reading/as-of.js';
import { attributionsAt } from '../reading/attributions.js';
import type { AudienceSnapshot } from '../reading/audience-snapshot.js';
import { includesOf, selectingHolders } from '../reading/includes.js';
import { toOwner } from '../reading/items.js';
import { ReadRights } from '../reading/read-access.js';
import { fixedAtOf, nameOf } from '../reading/resolved-view.js';
import { SkillFinder } from '../reading/skill-finder.js';
import { audienceOf, SkillReadModel } from '../reading/skill-read-model.js';
import type { Skill } from '../reading/skill-snapshot.js';
import { Selections, type SelectionSnapshot } from './selections.js';
import { ServedSubjects, type Moment, type Subject } from './served-subjects.js';

function fixedOf(skill: Skill, selections: SelectionSnapshot): ServedItem['fixed'] {
  const fixed = fixedAtOf(skill);
  const stamp =
    fixed && selections.get(fixed.by)?.versions.find(({ key }) => toLibraryKey(key) === nameOf(skill));
  return stamp ? { holder: fixed.by, fixedBy: stamp.actor, fixedAt: stamp.at, latest: fixed.latest } : null;
}

/** Undefined unless a rollout chose the version. */
function armIn(skill: Skill): ServedItem['rollout'] {
  const { entry, revision } = skill;
  if (!entry.rollout || fixedAtOf(skill) || revision === entry.held) return undefined;
  const { id, percent, candidate } = entry.rollout.state;
  return { id, percent, arm: revision.version === candidate.version ? 'candidate' : 'stable' };
}

function reasonOf(
  { entry, revision }: Skill,
  holders: SelectionHolder[],
  by: SelectedBy[],
): ServedItem['reason'] {
  if (revision === entry.held) return 'own_write';
  return holders.length === 0 ? 'library' : by.length > 0 ? 'selected' : 'scope';
}

/** What someone was served, and who allowed it. It asks the code that serves, of the catalog as it then was. */
@Injectable()
export class ServedReports {
  constructor(
    private readonly subjects: ServedSubjects,
    private readonly finder: SkillFinder,
    private readonly library: SkillReadModel,
    private readonly selections: Selections,
    private readonly rights: ReadRights,
    private readonly settings: OrgSettings,
    private readonly streams: Streams,
    private readonly log: EventLog,
    private readonly clock: Clock,
  ) {}

  async read(caller: Caller, query: ServedQuery): Promise<ServedReport> {
    const { orgId } = caller;
    const moment = await this.momentOf(caller, query.asOf);
    const { position } = moment;
    const subject = await this.subjects.find(caller, query, moment);
    const { actor, key, view, hadAccess } = subject;
    const about = {
      actor,
      ...moment,
      hadAccess,
      complete: subject.isComplete,
      teams: key?.teams ?? [],
      project: view.project,
      profile: view.profile,
    };
    if (!hadAccess) return { ...about, selections: [], total: 0, items: [], nextCursor: null };

    const [snapshot, selections, access] = await Promise.all([
      this.snapshotOf(caller, subject, moment, query.asOf === undefined),
      this.selections.asOf(orgId, position),
      this.rights.of(caller),
    ]);
    const holders = selectingHolders(selections, view);
    const { served, plugins } = snapshot.selected(view.scopes, includesOf(selections, view));
    const name = query.skill && toLibraryKey(query.skill);
    const all = [...served, ...plugins]
      .filter((skill) => (!name || nameOf(skill) === name) && access.sees(skill.entry))
      .sort(byText((skill) => skill.key));
    const { items: skills, nextCursor } = pageOf(all, query, (skill) => skill.key);

    const addressOf = ({ key, entry: { scope }, revision: { version } }: Skill) => ({ key, scope, version });
    const [attributions, selectedBy] = await Promise.all([
      attributionsAt(this.log, orgId, skills.map(addressOf), position),
      this.selectorsBehind(orgId, position, holders, snapshot.matchingIn(view.scopes)),
    ]);
    const items = skills.map((skill, at): ServedItem => {
      const attribution = attributions[at];
      if (!attribution) throw new Error(`The log lacks a version of ${skill.key} that the catalog has.`);
      const by = selectedBy.get(skill.key) ?? [];
      const layers = snapshot.entriesOf(skill.key, view.scopes.slice(view.scopes.indexOf(skill.entry.scope)));
      return {
        ...addressOf(skill),
        digest: skill.revision.digest,
        ...attribution,
        reason: reasonOf(skill, holders, by),
        selectedBy: by,
        fixed: fixedOf(skill, selections),
        rollout: armIn(skill),
        owner: toOwner(ownerOf(layers)) ?? null,
      };
    });
    return { ...about, selections: holders, total: all.length, items, nextCursor };
  }

  /** Keys and skills expire by the clock, so a position alone does not tell what was served. */
  private async momentOf(caller: Caller, asOf: string | undefined): Promise<Moment> {
    const now = this.clock.now();
    if (asOf === undefined) return { position: caller.head.position, at: now.toISOString() };
    const position = await this.finder.positionOf(caller, asOf);
    const time = timeIn(asOf);
    if (time) return { position, at: (time < now ? time : now).toISOString() };
    const [event] = await this.log.read(caller.orgId, { after: Math.max(position - 1, 0), limit: 1 });
    return { position, at: event?.at ?? now.toISOString() };
  }

  private async snapshotOf(
    { orgId, head }: Caller,
    subject: Subject,
    { position, at }: Moment,
    isNow: boolean,
  ): Promise<AudienceSnapshot> {
    const snapshot = await (isNow
      ? this.library.snapshotExactlyAt(head)
      : this.library.snapshotAsOf(head, position, Date.parse(at)));
    const writers = subject.actor ? ownActors({ actor: subject.actor, key: subject.key }) : [];
    const isEarly =
      snapshot.hasWritesOf(writers) && !(await this.settings.policyAsOf(orgId, position)).requireApproval;
    const assigned = { subject: subject.assignedAs };
    return snapshot.seenBy({ ...audienceOf(subject), writers: isEarly ? writers : [], assigned });
  }

  /** By key, the first selector of each holder that names it. */
  private async selectorsBehind(
    orgId: string,
    position: number,
    holders: SelectionHolder[],
    matching: (selector: string) => Skill[],
  ): Promise<Map<string, SelectedBy[]>> {
    const byKey = new Map<string, SelectedBy[]>();
    for (const holder of holders) {
      const { state } = await this.streams.load(orgId, selectionAggregate, holder, position);
      for (const [selector, { actor, at }] of state.include ?? []) {
        for (const { key } of matching(selector)) {
          const found = getOrInsert(byKey, key, () => []);
          if (found.at(-1)?.holder !== holder) found.push({ holder, selector, addedBy: actor, addedAt: at });
        }
      }
    }
    return byKey;
  }
}
