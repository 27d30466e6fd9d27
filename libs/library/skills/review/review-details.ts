import { Injectable } from '@nestjs/common';
import {
  newCapabilities,
  type Reach,
  type ReviewDetail,
  type ReviewQuery,
  type Scope,
  type SkillState,
} from '#libs/shared/contracts';
import { readManifest } from '#libs/formats/skill-format';
import { Blobs, EventLog } from '#libs/infra/event-store';
import { GLOBAL_SCOPE, isVisibleTo, OrgSettings, projectOf, type Caller } from '#libs/tenancy/orgs';
import { streamOf } from '../aggregates.js';
import { Commits } from '../commits.js';
import type { SkillEvent } from '../domain/events.js';
import { NO_HISTORY, replaySkill, type SkillHistory, type Version } from '../domain/history.js';
import { openVersionsOf } from '../domain/fixed-versions.js';
import { stillGated } from '../domain/gate.js';
import { holdReasonsOf, servedEarlyTo } from '../domain/hold.js';
import { unpurgedVersionOf } from '../domain/refusals.js';
import { standardFor } from '../evals/eval-gate.js';
import { EvalQueries } from '../evals/eval-queries.js';
import { allowedIn } from '../ownership/allowed.js';
import { Contents } from '../reading/contents.js';
import { toOwner } from '../reading/items.js';
import { ReadRights } from '../reading/read-access.js';
import { SkillReadModel } from '../reading/skill-read-model.js';
import type { SkillSnapshot } from '../reading/skill-snapshot.js';
import { SkillFinder } from '../reading/skill-finder.js';
import { replacedIn, VersionQueries } from '../reading/version-queries.js';
import { RecalledContent } from '../recall/recalled-content.js';
import { nearCopiesIn } from '../search/listed.js';
import { Meanings } from '../search/meanings.js';
import { Rejections } from './rejections.js';

function waitOf(version: Version | undefined): ReviewDetail['kind'] {
  if (version?.status === 'pending') return 'held';
  return version?.status === 'approved' && version.flagged ? 'flagged' : null;
}

function versionToReview(history: SkillHistory): number {
  const waiting = openVersionsOf(history).find(waitOf);
  return waiting?.revision.version ?? history.versions.length;
}

/** Settings that wait with a held version take effect when it is approved. */
function stateIfApproved({ deferred, switched, mode }: SkillHistory, kind: ReviewDetail['kind']): SkillState {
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

/** What a reviewer is shown of one version. It comes from the log, so a decided review reads as it did. */
@Injectable()
export class ReviewDetails {
  constructor(
    private readonly finder: SkillFinder,
    private readonly rights: ReadRights,
    private readonly versions: VersionQueries,
    private readonly contents: Contents,
    private readonly commits: Commits,
    private readonly library: SkillReadModel,
    private readonly rejections: Rejections,
    private readonly recalledContent: RecalledContent,
    private readonly evals: EvalQueries,
    private readonly settings: OrgSettings,
    private readonly log: EventLog,
    private readonly blobs: Blobs,
    private readonly meanings: Meanings,
  ) {}

  async read(caller: Caller, asked: string, query: ReviewQuery): Promise<ReviewDetail> {
    const { orgId, head } = caller;
    const today = await this.finder.historyOf(caller, asked, {
      scope: query.scope,
      position: head.position,
      orSubmitter: true,
    });
    const { key, scope } = today;
    const number = query.version ?? versionToReview(today);
    const version = unpurgedVersionOf(today, number, key);

    const waits = !!waitOf(version) && openVersionsOf(today).includes(version);
    const position = waits ? head.position : await this.lastLookAt(caller, today, number);
    const histories = await this.finder.histories(caller, key, position);
    const then = histories.find((history) => history.scope === scope) ?? { ...NO_HISTORY, scope, key };
    const kind = waitOf(then.versions[number - 1]);
    const { revision } = then.versions[number - 1] ?? version;
    const { audit, record, document } = await this.contents.open(orgId, { key, revision });

    const base = kind === 'flagged' ? undefined : replacedIn(then, histories);
    const baseToday = base && (await this.finder.rightsOn(caller, key, { scope: base.scope })).history;
    const isPurged = !!base && baseToday?.versions[base.revision.version - 1]?.status === 'purged';
    const before = isPurged ? undefined : base?.revision;
    const reachedBefore = before && (await this.contents.open(orgId, { key, revision: before })).record;
    const isEarly = !!servedEarlyTo(revision) && !(await this.settings.read(head)).policy.requireApproval;
    const access = await this.rights.of(caller);
    const snapshot = await (position === head.position
      ? this.library.snapshot(head)
      : this.library.snapshotAsOf(head, position));
    const withFindings = audit.findings.map(({ path }) => path);
    const wider = histories.slice(histories.indexOf(then) + 1);
    const standard = kind === 'flagged' ? undefined : standardFor([then, ...wider]);
    // No reviewer was ever shown a version that did not wait, so its results are today's.
    const upTo = kind ? position : head.position;
    const gate =
      kind === 'held' && revision.hold?.gate && (await this.blobs.findJson<Reach>(orgId, revision.hold.gate));
    return {
      key,
      scope,
      version: number,
      digest: revision.digest,
      owner: toOwner(access.ownerOf(today)),
      allowed: allowedIn(caller, access.snapshot, today),
      kind,
      heldFor: kind ? holdReasonsOf(revision, kind === 'flagged') : [],
      recalled: kind === 'held' ? await this.recalledContent.linesKept(caller, today, revision) : [],
      servedToWriter: waits && kind === 'held' && isEarly && today.mode === 'enabled',
      lastCommit: await this.commits.lastOf(orgId, revision),
      waits,
      base: base ? { scope: base.scope, version: base.revision.version, purged: isPurged } : null,
      files: await (kind === 'flagged'
        ? this.versions.changes(orgId, key, revision, revision, withFindings)
        : this.versions.changes(orgId, key, before, revision)),
      audit,
      newCapabilities: record ? newCapabilities(record.capabilities, reachedBefore?.capabilities) : null,
      ...(gate && { gate: stillGated(gate, revision) }),
      evals: await this.evals.forReview(caller, { history: today, revision, standard, position, upTo }),
      stateIfApproved: stateIfApproved(then, kind),
      shadowedIn: scopesThatShadow(caller, today, snapshot).filter((other) =>
        access.sees({ key, scope: other }),
      ),
      nearCopies: await nearCopiesIn(
        snapshot,
        { key, scope },
        readManifest(document),
        access,
        (texts, skills) => this.meanings.of(caller.head, texts, skills),
      ),
      rejections: (await this.rejections.of(caller, [revision.digest], position))({
        key,
        scope,
        digest: revision.digest,
      }),
    };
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
