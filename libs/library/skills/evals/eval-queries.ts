import { Injectable } from '@nestjs/common';
import {
  isPluginKey,
  type EvalFindings,
  type EvalRegression,
  type EvalReport,
  type EvalResult,
  type EvalResultDetail,
  type EvalResultPage,
  type EvalResultQuery,
  type EvalStatus,
  type ReviewEvals,
  type Scope,
  type SkillAddress,
} from '#libs/shared/contracts';
import { Blobs, Catalog, CatalogCache, EventStore, Streams } from '#libs/infra/event-store';
import { numberCursor, pageSize, toPage } from '#libs/infra/platform';
import { byText, quote, Refusal } from '#libs/shared/kernel';
import { isOrgOwner, Keys, OrgSettings, ownActors, type Caller } from '#libs/tenancy/orgs';
import { servedRevisionsOf } from '../domain/entry.js';
import { describeBreakage, type Result } from '../domain/evals/results.js';
import { isComplete, isReadable, type SuiteState } from '../domain/evals/verdict.js';
import type { Revision } from '../domain/events.js';
import type { SkillHistory } from '../domain/history.js';
import { noSuchSkill, versionOf } from '../domain/refusals.js';
import { SkillHistoryStore } from '../history-store.js';
import { ReadRights, type ReadAccess } from '../reading/read-access.js';
import { SkillFinder } from '../reading/skill-finder.js';
import { evalsAggregate, evalsId } from './aggregates.js';
import { versionWith } from './eval-commands.js';
import { EvalGate, isExempt, subjectOf } from './eval-gate.js';
import { findingsFor, reportFor } from './reports.js';
import { stateOf, Suites } from './suites.js';

const SHOWN_IN_REVIEW = 20;

/** A version under review, as it was at `position`. */
interface Reviewed {
  history: SkillHistory;
  revision: Revision;
  /** The version whose suite sets the standard. */
  standard: Revision | undefined;
  position: number;
  /** The last position whose results are shown. */
  upTo: number;
}

const seenFrom = (access: ReadAccess, scope: Scope) => (key: string) => access.sees({ scope, key });

@Injectable()
export class EvalQueries {
  private readonly flags = new CatalogCache(this.catalog, evalsAggregate, {
    hydrate: (_orgId, entries) => entries,
  });

  constructor(
    private readonly catalog: Catalog,
    private readonly streams: Streams,
    private readonly store: EventStore,
    private readonly blobs: Blobs,
    private readonly finder: SkillFinder,
    private readonly historyStore: SkillHistoryStore,
    private readonly rights: ReadRights,
    private readonly suites: Suites,
    private readonly gate: EvalGate,
    private readonly settings: OrgSettings,
    private readonly keys: Keys,
  ) {}

  async list(caller: Caller, key: string, query: EvalResultQuery): Promise<EvalResultPage> {
    const { history, all } = await this.find(caller, key, query.scope);
    if (query.version && history.versions.length === 0) throw noSuchSkill(key, query.scope);
    const ofVersion = query.version ? versionOf(history, query.version).revision.digest : undefined;
    const before = numberCursor(query) ?? Infinity;
    const wanted = all.filter(
      ({ id, digest }) =>
        id < before && [query.digest, ofVersion].every((asked) => !asked || asked === digest),
    );
    const { items, nextCursor } = toPage(wanted.slice(-1 - pageSize(query)).reverse(), query, ({ id }) => id);
    return { items: await this.describe(caller, history, items), nextCursor };
  }

  async get(caller: Caller, key: string, id: string, scope?: Scope): Promise<EvalResultDetail> {
    const { history, all } = await this.find(caller, key, scope);
    const result = all.find((each) => String(each.id) === id);
    const [described] = await this.describe(caller, history, result ? [result] : []);
    if (!result || !described)
      throw new Refusal('not_found', `${key} has no result ${quote(id)}. List its results to find the id.`);
    const stored = await this.blobs.findJson<{ report: EvalReport }>(caller.orgId, result.blobs.report);
    const sees = seenFrom(await this.rights.of(caller), history.scope);
    return { ...described, report: stored ? reportFor(sees, stored.report) : null };
  }

  async forReview(
    caller: Caller,
    { history, revision, standard, position, upTo }: Reviewed,
  ): Promise<ReviewEvals> {
    const { orgId, head } = caller;
    const { key } = history;
    const policy =
      position === head.position
        ? (await this.settings.read(head)).policy
        : await this.settings.policyAsOf(orgId, position);
    const read = isPluginKey(key) ? null : await this.suites.read(orgId, { key, revision });
    const suite = stateOf(read);
    const results = (await this.resultsOf(orgId, history, upTo)).filter(
      ({ digest }) => digest === revision.digest,
    );
    const { shortfall, decidedBy } = await this.store.dryRun(caller, (changes) =>
      this.gate.verdict(changes, subjectOf(history, revision), suite, results, policy.fourEyes),
    );
    const count = (wanted: EvalStatus) => results.filter(({ status }) => status === wanted).length;
    return {
      required: policy.requireEvals && !isExempt(key, revision),
      shortfall: shortfall ?? null,
      suite: isReadable(suite) ? { digest: suite.digest, cases: suite.cases, queries: suite.queries } : null,
      weakening: isPluginKey(key) ? [] : await this.gate.weakening(orgId, key, standard, read),
      decidedBy: decidedBy?.id ?? null,
      results: await this.describe(caller, history, results.slice(-SHOWN_IN_REVIEW).reverse()),
      counts: { passed: count('passed'), failed: count('failed'), ungraded: count('ungraded') },
    };
  }

  /** Whether `policy.requireEvals` would let a stored version through. */
  async passes(
    caller: Caller,
    address: SkillAddress,
    revision: Revision,
    isFourEyes: boolean,
  ): Promise<boolean> {
    const { orgId, head } = caller;
    if (isExempt(address.key, revision)) return true;
    const all = await this.resultsOf(orgId, address, head.position);
    const results = all.filter(({ digest }) => digest === revision.digest);
    if (results.length === 0) return false;
    const subject = subjectOf(await this.historyStore.load(orgId, address), revision);
    const suite = await this.suites.state(orgId, { key: address.key, revision });
    const verdict = await this.store.dryRun(caller, (changes) =>
      this.gate.verdict(changes, subject, suite, results, isFourEyes),
    );
    return !verdict.shortfall;
  }

  /** A flag counts only while agents get its files, so a rollback or a fix ends it. */
  async regressions(
    caller: Caller,
    access: ReadAccess,
    scopes?: readonly Scope[],
  ): Promise<EvalRegression[]> {
    return [...(await this.flags.at(caller.head)).values()]
      .flatMap(({ open }) => open)
      .filter((flag) => (!scopes || scopes.includes(flag.scope)) && access.may('history.read', flag))
      .flatMap((flag) => {
        const [entry] = access.snapshot.entriesOf(flag.key, [flag.scope]);
        const served = entry?.mode === 'enabled' ? servedRevisionsOf(entry) : [];
        const version = served.find(({ revision }) => revision.digest === flag.digest)?.revision.version;
        return version ? [{ ...flag, version, message: `${describeBreakage({ ...flag, version })}.` }] : [];
      })
      .sort(byText(({ failed, key }) => failed.at + key));
  }

  private async resultsOf(
    orgId: string,
    address: SkillAddress,
    position: number,
  ): Promise<readonly Result[]> {
    return (await this.streams.load(orgId, evalsAggregate, evalsId(address), position)).state.all;
  }

  /** The narrowest scope of the view that has versions of the key, or results that came before any. */
  private async find(caller: Caller, key: string, asked: Scope | undefined) {
    const { orgId, head, view } = caller;
    const access = await this.rights.of(caller);
    for (const scope of view.scopes.filter(
      (each) => (asked ?? each) === each && access.sees({ scope: each, key }),
    )) {
      const address = { scope, key };
      const all = await this.resultsOf(orgId, address, head.position);
      const history = await this.historyStore.load(orgId, address);
      if (history.versions.length > 0)
        return { all, history: await this.finder.historyOf(caller, key, { scope, orSubmitter: true }) };
      // Until it is uploaded, nobody can tell whether the skill will be restricted.
      const own = all.filter(({ actor }) => isOrgOwner(caller) || ownActors(caller).includes(actor));
      if (own.length > 0) return { all: own, history: { ...history, ...address } };
    }
    throw noSuchSkill(key, asked);
  }

  private async describe(
    caller: Caller,
    history: SkillHistory,
    results: readonly Result[],
  ): Promise<EvalResult[]> {
    if (results.length === 0) return [];
    const { orgId, head } = caller;
    const { scope, key } = history;
    const texts = await this.blobs.readJson<EvalFindings>(
      orgId,
      results.map(({ blobs }) => blobs.findings),
    );
    const suites = new Map<string, SuiteState>();
    for (const digest of new Set(results.map((result) => result.digest))) {
      const version = versionWith(history, digest);
      if (version && version.status !== 'purged')
        suites.set(digest, await this.suites.state(orgId, { key, revision: version.revision }));
    }
    const actorOf = await this.keys.actorsAt(head);
    const sees = seenFrom(await this.rights.of(caller), scope);
    return results.map((result) => {
      const { coverage, isOutage, blobs, actor, at, ...facts } = result;
      const [suite, findings] = [suites.get(facts.digest), texts.get(blobs.findings)];
      return {
        key,
        scope,
        version: versionWith(history, facts.digest)?.revision.version ?? null,
        ...facts,
        complete: suite === undefined ? null : isComplete(result, suite),
        findings: findings ? findingsFor(sees, findings) : null,
        recordedBy: actor,
        recordedByName: actorOf(actor)?.name ?? actor,
        recordedAt: at,
      };
    });
  }
}
