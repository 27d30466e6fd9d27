import { Injectable } from '@nestjs/common';
import { UNKNOWN_VERSION, type Scope, type VersionAddress } from '#libs/shared/contracts';
import type { Head } from '#libs/infra/event-store';
import { GLOBAL_SCOPE, Keys, type Caller } from '#libs/tenancy/orgs';
import { RunLog } from '#libs/learning/runs';
import { isAgentAuthored, SkillReadModel, revisionOf, stateOf, type SkillEntry } from '#libs/library/skills';
import { Copies, UsageGaps, UseCounts } from '#libs/library/usage';
import { idOf } from '../domain/events.js';
import type { WriteHistory } from '../domain/write-history.js';
import { ALWAYS, narrowedBy, type Span } from '../domain/observation.js';
import type { Facts } from '../domain/usage.js';
import { WriteHistories } from './write-histories.js';

/** Loads counted for this agent are no activity, or each review would keep alive all that it reads. */
export const REVIEW_AGENT_ID = 'skillhive-curator';

export interface CollectedUsage {
  skills: Facts[];
  /** The last load of any skill in the org, in epoch milliseconds. */
  lastLoadInOrg: number | null;
}

/** The facts that follow from the log. Undefined if the entry holds no skill. */
export function standingOf(entry: SkillEntry | null, writes: WriteHistory | undefined) {
  const revision = revisionOf(entry);
  if (!entry || !revision || !writes) return undefined;
  const { scope, key, pinned } = entry;
  return { scope, key, pinned, writes, state: stateOf(entry), agentAuthored: isAgentAuthored(revision) };
}

/** The org's own view stands for all of its scopes. */
export const narrowScopeOf = ({ view: { scope } }: Caller): Scope | undefined =>
  scope === GLOBAL_SCOPE ? undefined : scope;

const later = (known: number | null, time: Date) => Math.max(known ?? 0, time.getTime());

/** Joins what the log, the counts of uses and the runs know about each skill. */
@Injectable()
export class UsageCollector {
  constructor(
    private readonly library: SkillReadModel,
    private readonly histories: WriteHistories,
    private readonly counts: UseCounts,
    private readonly copies: Copies,
    private readonly gaps: UsageGaps,
    private readonly keys: Keys,
    private readonly runs: RunLog,
  ) {}

  /** Without a scope, of the whole org. Only the copies of agent-authored skills are looked for. */
  collect(head: Head, scope?: Scope): Promise<CollectedUsage> {
    return this.gather(head, scope, ({ agentAuthored }) => agentAuthored);
  }

  /** Of the whole org, with the copies of every served skill. */
  async collectAll(head: Head): Promise<Facts[]> {
    return (await this.gather(head, undefined, ({ state }) => state === 'active')).skills;
  }

  private async gather(
    head: Head,
    scope: Scope | undefined,
    isObserved: (skill: Facts) => boolean,
  ): Promise<CollectedUsage> {
    const { orgId } = head;
    const snapshot = await this.library.snapshot(head);
    const histories = await this.histories.at(head);
    const skills = new Map<string, Facts>();
    const observation = { ...ALWAYS, gaps: await this.unrecorded(orgId) };
    for (const entry of snapshot.entriesIn(scope ? [scope] : snapshot.scopes())) {
      const standing = standingOf(entry, histories.get(idOf(entry)));
      if (standing)
        skills.set(idOf(entry), {
          loadCount: 0,
          writeErrorCount: 0,
          lastLoadedAt: null,
          observation,
          ...standing,
        });
    }
    const ownerOf = (counted: VersionAddress) => {
      const skill = skills.get(idOf(counted));
      const isOwn =
        counted.version === UNKNOWN_VERSION || counted.version >= (skill?.writes.firstVersion ?? 0);
      return isOwn ? skill : undefined;
    };

    let lastLoadInOrg: number | null = null;
    for (const loads of await this.counts.loads(orgId, REVIEW_AGENT_ID)) {
      lastLoadInOrg = later(lastLoadInOrg, loads.lastAt);
      const skill = ownerOf(loads);
      if (!skill || (loads.version === UNKNOWN_VERSION && loads.lastAt.getTime() < skill.writes.createdAt))
        continue;
      skill.loadCount += loads.count;
      skill.lastLoadedAt = later(skill.lastLoadedAt, loads.lastAt);
    }
    const observed = [...skills.values()].filter(isObserved);
    const readers = { exceptAgentId: REVIEW_AGENT_ID, agentKeyIds: await this.agentKeyIds(head) };
    for (const copies of await this.copies.of(orgId, observed, readers)) {
      const skill = ownerOf(copies);
      if (skill) skill.observation = narrowedBy(skill.observation, copies);
    }
    for (const run of await this.runs.lastUses(orgId)) {
      lastLoadInOrg = later(lastLoadInOrg, run.lastAt);
      const skill = skills.get(idOf(run));
      if (skill && run.lastAt.getTime() >= skill.writes.createdAt)
        skill.lastLoadedAt = later(skill.lastLoadedAt, run.lastAt);
    }
    for (const errors of await this.counts.writeErrors(orgId)) {
      const skill = ownerOf(errors);
      if (skill) skill.writeErrorCount += errors.count;
    }
    return { skills: [...skills.values()], lastLoadInOrg };
  }

  /** When an agent last loaded a skill or reported a run, or an agent-authored skill was last written. */
  async agentsActiveAt(head: Head): Promise<number> {
    const { skills, lastLoadInOrg } = await this.collect(head);
    const lastRunAt = await this.runs.activeAt(head.orgId);
    return skills.reduce(
      (latest, { agentAuthored, writes }) => (agentAuthored ? Math.max(latest, writes.lastWriteAt) : latest),
      Math.max(lastLoadInOrg ?? 0, lastRunAt?.getTime() ?? 0),
    );
  }

  /** The keys that cannot browse the library, and so read a skill only to use it. */
  private async agentKeyIds(head: Head): Promise<string[]> {
    const keys = [...(await this.keys.known(head)).values()].map(({ key }) => key);
    return keys.filter(({ permissions }) => !permissions.includes('ai_skill.get')).map(({ id }) => id);
  }

  /** Only a restore loses whole days: other gaps are moments, or end with the records stored. */
  private async unrecorded(orgId: string): Promise<Span[]> {
    return (await this.gaps.since(orgId, new Date(0))).flatMap(({ cause, from, to }) =>
      cause === 'restore' && from && to ? { from: Date.parse(from), until: Date.parse(to) } : [],
    );
  }
}
