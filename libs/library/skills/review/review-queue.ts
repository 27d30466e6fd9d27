import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import {
  newCapabilities,
  type Reach,
  type Audit,
  type PageQuery,
  type Regression,
  type ReviewPage,
  type Rollout,
  type SkillAddress,
} from '#libs/shared/contracts';
import { Blobs, liveGeneration } from '#libs/infra/event-store';
import { byText } from '#libs/shared/kernel';
import { GLOBAL_SCOPE, ownActors, type Caller } from '#libs/tenancy/orgs';
import { Database, numberCursor, pageSize, toPage } from '#libs/infra/platform';
import { streamOf } from '../aggregates.js';
import type { StoredRecord } from '../auditing/auditor.js';
import { flaggedIn, servedRevisionsOf, stateOf } from '../domain/entry.js';
import type { Revision } from '../domain/events.js';
import { stillGated } from '../domain/gate.js';
import { holdReasonsOf } from '../domain/hold.js';
import { describeRegression } from '../domain/regression.js';
import { EvalQueries } from '../evals/eval-queries.js';
import { allowedIn } from '../ownership/allowed.js';
import { toOwner } from '../reading/items.js';
import { ReadRights, type ReadAccess } from '../reading/read-access.js';
import { reviewScopes } from '../reading/skill-queries.js';
import { RecallAlerts } from '../recall/recall-alerts.js';
import { rolloutsIn } from '../rollouts/rollouts.js';
import type { Tx } from '../tables.js';
import { Rejections } from './rejections.js';
import { reviewProjection as projection } from './review-projection.js';

/** These come from the catalog, so a rollback clears one as soon as it is acknowledged. */
function regressionsFor(access: ReadAccess, scopes = access.snapshot.scopes()): Regression[] {
  return access.snapshot
    .entriesIn(scopes)
    .flatMap((entry) => (entry.regression ? [describeRegression(entry, entry.regression)] : []))
    .filter((regression) => access.may('history.read', regression))
    .sort(byText(({ flaggedAt, key }) => flaggedAt + key));
}

const askingFor = (access: ReadAccess, scopes: string[] | undefined): Rollout[] =>
  rolloutsIn(access.snapshot.onTrial)
    .filter(
      (each) => each.askedAt && (!scopes || scopes.includes(each.scope)) && access.may('history.read', each),
    )
    .sort(byText(({ askedAt, key }) => `${askedAt}${key}`));

/** The skills with a version that waits, whose history the caller's roles do not open. */
function closedTo(access: ReadAccess): SkillAddress[] {
  const { snapshot } = access;
  return snapshot
    .withPluginsIn(snapshot.scopes())
    .filter((entry) => (entry.held ?? flaggedIn(entry)[0]) && !access.may('history.read', entry));
}

/** What waits for a reviewer, oldest first. It may lag by a moment; an approval never rests on it. */
@Injectable()
export class ReviewQueue {
  constructor(
    private readonly database: Database,
    private readonly blobs: Blobs,
    private readonly rights: ReadRights,
    private readonly rejections: Rejections,
    private readonly alerts: RecallAlerts,
    private readonly evals: EvalQueries,
  ) {}

  async list(caller: Caller, page: PageQuery): Promise<ReviewPage> {
    const { orgId } = caller;
    const scopes = reviewScopes(caller);
    const access = await this.rights.of(caller);
    const { snapshot } = access;
    const actors = ownActors(caller);
    // The query leaves out what is closed, so that pages stay full. The queue may lag, so each row is checked too.
    const closed = closedTo(access);
    const isOpen = sql<boolean>`(stream <> ALL (${closed.map(streamOf)}::text[])
      OR submitted_by = ANY (${actors}::text[]) AND stream = ANY (${closed.filter(access.sees).map(streamOf)}::text[]))`;
    const rows = await this.database.inOrg(orgId, (tx: Tx) =>
      tx
        .selectFrom('review_queue')
        .selectAll()
        .where('org_id', '=', orgId)
        .where('generation', '=', liveGeneration(orgId, projection))
        .where('position', '>', numberCursor(page) ?? 0)
        .where('position', '<=', caller.head.position)
        .where(isOpen)
        .$if(!!scopes, (query) => query.where('scope', 'in', scopes ?? []))
        .orderBy('position')
        .limit(pageSize(page) + 1)
        .execute(),
    );
    const { items, nextCursor } = toPage(rows, page, ({ position }) => position);
    // A version that a rescan flagged needs no decision while everyone is served a newer one in its place.
    const waiting = items
      .filter(
        (row) => access.may('history.read', row) || (actors.includes(row.submitted_by) && access.sees(row)),
      )
      .filter(({ key, scope, version }) => {
        const [entry] = snapshot.entriesOf(key, [scope]);
        if (!entry?.current || entry.current.version <= version) return true;
        return servedRevisionsOf(entry).some(({ revision }) => revision.version === version);
      })
      .map((row) => {
        const [entry] = snapshot.entriesOf(row.key, [row.scope]);
        const wider = access.sees({ key: row.key, scope: GLOBAL_SCOPE }) ? [GLOBAL_SCOPE] : [];
        const served = snapshot.served(row.key, [row.scope, ...wider]);
        // The approved version of a skill that is switched off is not served, and is still what this replaces.
        const replaced = entry?.current ?? snapshot.served(row.key, wider)?.revision;
        return { ...row, entry, served, replaced };
      });
    const texts = await this.blobs.readJson<unknown>(
      orgId,
      waiting.flatMap(({ revision: { blobs, hold }, replaced }) => [
        hold?.gate ?? '',
        blobs.audit,
        blobs.source,
        blobs.record ?? '',
        replaced?.blobs.record ?? '',
      ]),
    );
    const capabilitiesOf = (revision?: Revision) =>
      (texts.get(revision?.blobs.record ?? '') as StoredRecord | undefined)?.capabilities;

    const digests = waiting.map(({ revision }) => revision.digest);
    const rejectionsOf = await this.rejections.of(caller, digests, caller.head.position);

    const reviews = waiting.map((row) => {
      const { scope, key, revision, entry, served, replaced, submitted_by, submitted_at } = row;
      const { version, digest, operation, trust, verdict, blobs } = revision;
      const capabilities = capabilitiesOf(revision);
      const heldFor = holdReasonsOf(revision, version <= (entry?.current?.version ?? 0));
      const gate =
        entry?.held?.version === version && (texts.get(revision.hold?.gate ?? '') as Reach | undefined);
      return {
        key,
        scope,
        version,
        digest,
        owner: toOwner(access.ownerOf(row)),
        allowed: allowedIn(caller, snapshot, row),
        operation,
        trust,
        source: (texts.get(blobs.source) as string | undefined) ?? '',
        audit: (texts.get(blobs.audit) as Audit | undefined) ?? { verdict, findings: [] },
        newCapabilities: capabilities ? newCapabilities(capabilities, capabilitiesOf(replaced)) : null,
        servedVersion: served?.revision.version ?? null,
        servedScope: served?.entry.scope ?? null,
        heldFor,
        ...(gate && { gate: stillGated(gate, revision) }),
        skillState: entry ? stateOf(entry) : ('pending' as const),
        rejections: rejectionsOf({ key, scope, digest }),
        submittedBy: submitted_by,
        submittedAt: submitted_at.toISOString(),
      };
    });
    const alerts = (await this.alerts.open(caller)).filter(({ scope }) => !scopes || scopes.includes(scope));
    const [regressions, rollouts] = [regressionsFor(access, scopes), askingFor(access, scopes)];
    const evalRegressions = await this.evals.regressions(caller, access, scopes);
    return { items: reviews, regressions, evalRegressions, alerts, rollouts, nextCursor };
  }
}
