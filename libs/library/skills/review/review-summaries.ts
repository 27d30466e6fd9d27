import { Injectable } from '@nestjs/common';
import {
  newCapabilities,
  type Reach,
  type ReviewQuery,
  type ReviewSummary,
  type Scope,
  type SkillState,
} from '#libs/shared/contracts';
import { Blobs, EventLog } from '#libs/infra/event-store';
import { Refusal } from '#libs/shared/kernel';
import { GLOBAL_SCOPE, isVisibleTo, projectOf, type Caller } from '#libs/tenancy/orgs';
import { streamOf } from '../aggregates.js';
import type { SkillEvent } from '../domain/events.js';
import { NO_HISTORY, replaySkill, type SkillHistory, type Version } from '../domain/history.js';
import { openVersionsOf } from '../domain/fixed-versions.js';
import { stillGated } from '../domain/gate.js';
import { holdReasonsOf } from '../domain/hold.js';
import { unpurgedVersionOf } from '../domain/refusals.js';
import { allowedIn } from '../ownership/allowed.js';
import { Contents } from '../reading/contents.js';
import { toOwner } from '../reading/items.js';
import { ReadRights } from '../reading/read-access.js';
import { SkillReadModel } from '../reading/skill-read-model.js';
import type { SkillSnapshot } from '../reading/skill-snapshot.js';
import { SkillFinder } from '../reading/skill-finder.js';
import { replacedIn } from '../reading/version-queries.js';
import { Rejections } from './rejections.js';

function waitOf(version: Version | undefined): ReviewSummary['kind'] {
  if (version?.status === 'pending') return 'held';
  return version?.status === 'approved' && version.flagged ? 'flagged' : null;
}

function versionToReview(history: SkillHistory): number {
  const waiting = openVersionsOf(history).find(waitOf);
  return waiting?.revision.version ?? history.versions.length;
}

/** Settings that wait with a held version take effect when it is approved. */
function stateIfApproved(
  { deferred, switched, mode }: SkillHistory,
  kind: ReviewSummary['kind'],
): SkillState {
  if (!deferred || kind !== 'held') return mode === 'enabled' ? 'active' : mode;
  if (deferred.enabled) return deferred.labels.restricted ? 'disabled' : 'active';
  return switched === 'archived' ? 'archived' : 'disabled';
}

/** A profile is narrower than a project, as a view can have one of each. */
const widthOf = (scope: Scope) => (scope === GLOBAL_SCOPE ? 2 : projectOf(scope) ? 1 : 0);

function scopesThatShadow(caller: Caller, { key, scope }: SkillHistory, snapshot: SkillSnapshot) {
  const narrower = snapshot
    .scopes()
    .filter((other) => widthOf(other) < widthOf(scope) && isVisibleTo(caller, other));
  return snapshot
    .entriesOf(key, narrower.sort())
    .filter(({ current, mode }) => !!current || mode !== 'enabled')
    .map((entry) => entry.scope);
}

interface Asked {
  today: SkillHistory;
  version: Version;
  waits: boolean;
}

/** The part of a review that needs none of the version's files. It comes from the log, so a decided one reads as it did. */
@Injectable()
export class ReviewSummaryQueries {
  constructor(
    private readonly finder: SkillFinder,
    private readonly rights: ReadRights,
    private readonly contents: Contents,
    private readonly library: SkillReadModel,
    private readonly rejections: Rejections,
    private readonly log: EventLog,
    private readonly blobs: Blobs,
  ) {}

  async ofWaiting(caller: Caller, key: string, query: ReviewQuery): Promise<ReviewSummary> {
    const asked = await this.find(caller, key, query);
    if (asked.waits) return (await this.open(caller, asked)).summary;
    const { version } = asked.version.revision;
    throw new Refusal(
      'stale_digest',
      `Version ${version} of ${asked.today.key} does not wait for a decision.`,
    );
  }

  async find(caller: Caller, key: string, { scope, version: number }: ReviewQuery): Promise<Asked> {
    const { position } = caller.head;
    const today = await this.finder.historyOf(caller, key, { scope, position, orSubmitter: true });
    const version = unpurgedVersionOf(today, number ?? versionToReview(today), today.key);
    return { today, version, waits: !!waitOf(version) && openVersionsOf(today).includes(version) };
  }

  /** The summary, with what it was made from. */
  async open(caller: Caller, { today, version, waits }: Asked) {
    const { orgId, head } = caller;
    const { key, scope } = today;
    const number = version.revision.version;
    const position = waits ? head.position : await this.lastLookAt(caller, today, number);
    const histories = await this.finder.histories(caller, key, position);
    const then = histories.find((history) => history.scope === scope) ?? { ...NO_HISTORY, scope, key };
    const kind = waitOf(then.versions[number - 1]);
    const { revision } = then.versions[number - 1] ?? version;
    const { digest } = revision;
    const { audit, record } = await this.contents.audited(orgId, { key, revision });
    const rejectionsOf = await this.rejections.of(caller, [digest], position);

    const base = kind === 'flagged' ? undefined : replacedIn(then, histories);
    const baseToday = base && (await this.finder.rightsOn(caller, key, { scope: base.scope })).history;
    const isPurged = !!base && baseToday?.versions[base.revision.version - 1]?.status === 'purged';
    const before = isPurged ? undefined : base?.revision;
    const reachedBefore = before && (await this.contents.audited(orgId, { key, revision: before })).record;
    const access = await this.rights.of(caller);
    const snapshot = await (position === head.position
      ? this.library.snapshot(head)
      : this.library.snapshotAsOf(head, position));
    const gate =
      kind === 'held' && revision.hold?.gate && (await this.blobs.findJson<Reach>(orgId, revision.hold.gate));
    const summary: ReviewSummary = {
      key,
      scope,
      version: number,
      digest,
      owner: toOwner(access.ownerOf(today)),
      allowed: allowedIn(caller, access.snapshot, today),
      kind,
      heldFor: kind ? holdReasonsOf(revision, kind === 'flagged') : [],
      waits,
      audit,
      newCapabilities: record ? newCapabilities(record.capabilities, reachedBefore?.capabilities) : null,
      ...(gate && { gate: stillGated(gate, revision) }),
      stateIfApproved: stateIfApproved(then, kind),
      shadowedIn: scopesThatShadow(caller, today, snapshot).filter((other) =>
        access.sees({ key, scope: other }),
      ),
      rejections: rejectionsOf({ key, scope, digest }),
    };
    const replaced = base ? { scope: base.scope, version: base.revision.version, purged: isPurged } : null;
    return { summary, position, histories, then, revision, base: replaced, before, access, snapshot };
  }

  /** The last position at which the version waited; if it never did, the one before it was added. */
  private async lastLookAt({ orgId, head }: Caller, today: SkillHistory, number: number): Promise<number> {
    const evolve = replaySkill();
    let [history, found] = [NO_HISTORY, 0];
    const events = this.log.matching<SkillEvent>(orgId, { streams: [streamOf(today)], upTo: head.position });
    for await (const { event, actor, at, position } of events) {
      const version = history.versions[number - 1];
      const isApproved = version?.status === 'pending' && !!version.decided;
      if (!version || (waitOf(version) && !isApproved)) found = position - 1;
      history = evolve(history, event, { actor, at });
    }
    return found;
  }
}
