import { Injectable } from '@nestjs/common';
import type {
  DiffQuery,
  FileChange,
  Scope,
  SkillDiff,
  SkillVersion,
  VersionListQuery,
  VersionPage,
} from '#libs/shared/contracts';
import { EventLog } from '#libs/infra/event-store';
import type { Caller } from '#libs/tenancy/orgs';
import { numberCursor, toPage } from '#libs/infra/platform';
import { Commits } from '../commits.js';
import { entryOf, resolve } from '../domain/entry.js';
import type { Revision } from '../domain/events.js';
import { fixedFor, fixedRevisionsOf } from '../domain/fixed-versions.js';
import { currentOf, type SkillHistory, type Version } from '../domain/history.js';
import { holdReasonsOf } from '../domain/hold.js';
import type { RecallEvent } from '../domain/recall.js';
import { unpurgedVersionOf } from '../domain/refusals.js';
import { runningRolloutOf } from '../domain/trial-history.js';
import { allowedIn } from '../ownership/allowed.js';
import { Reasons } from '../review/reasons.js';
import { SkillThreads } from '../skill-threads.js';
import { attributionOf } from './attributions.js';
import { Contents } from './contents.js';
import { SkillFinder } from './skill-finder.js';
import { SkillReadModel } from './skill-read-model.js';

export interface InScope {
  scope: Scope;
  revision: Revision;
}

/** What agents get from a key's histories, which go from the narrowest scope to the widest. */
function servedBy(histories: SkillHistory[]): InScope | undefined {
  const resolved = resolve(histories.flatMap((history) => entryOf(history) ?? []));
  return resolved?.state === 'active'
    ? { scope: resolved.entry.scope, revision: resolved.revision }
    : undefined;
}

/** What a new version in `own` takes the place of: that scope's approved version, or else a wider scope's. */
export function replacedIn(own: SkillHistory, histories: SkillHistory[]): InScope | undefined {
  const current = currentOf(own);
  if (current) return { scope: own.scope, revision: current.revision };
  return servedBy(histories.slice(histories.findIndex(({ scope }) => scope === own.scope) + 1));
}

function describe(described: Version, served: boolean, barred: Set<string>): SkillVersion {
  const { version, digest, operation, verdict, trust } = described.revision;
  return {
    version,
    digest,
    status: described.status,
    served,
    operation,
    verdict,
    trust,
    barred: barred.has(digest),
    ...(described.status === 'pending' && { heldFor: holdReasonsOf(described.revision) }),
    ...attributionOf(described),
  };
}

/** Who stays behind may read both their version and the latest, and so what lies between them. */
function isCatchingUp(history: SkillHistory, { view }: Caller, { from, to }: DiffQuery): boolean {
  const fixed = fixedFor({ fixed: fixedRevisionsOf(history) }, view);
  const latest = history.mode === 'enabled' ? currentOf(history) : undefined;
  return !!fixed && !!latest && from === fixed.revision.version && to === latest.revision.version;
}

@Injectable()
export class VersionQueries {
  constructor(
    private readonly finder: SkillFinder,
    private readonly library: SkillReadModel,
    private readonly contents: Contents,
    private readonly commits: Commits,
    private readonly reasons: Reasons,
    private readonly log: EventLog,
    private readonly threads: SkillThreads,
  ) {}

  async list(caller: Caller, key: string, query: VersionListQuery): Promise<VersionPage> {
    const position = query.asOf === undefined ? undefined : await this.finder.positionOf(caller, query.asOf);
    const history = await this.finder.historyOf(caller, key, {
      scope: query.scope,
      position,
      orSubmitter: true,
    });
    const stable = runningRolloutOf(history)?.stable.version;
    const isServed = (version: Version) =>
      history.mode === 'enabled' && (version === currentOf(history) || version.revision.version === stable);
    const following = history.versions.slice(Math.max(0, numberCursor(query) ?? 0));
    const { items, nextCursor } = toPage(following, query, ({ revision }) => revision.version);
    const barred = await this.barredAmong(caller.orgId, items, position ?? caller.head.position);
    const commitOf = await this.commits.describer(
      caller.orgId,
      items.map(({ revision }) => revision),
    );
    const numbers = items.map(({ revision }) => revision.version);
    const reasons = await this.reasons.ofVersions(caller, history, numbers, position ?? caller.head.position);
    const inView = servedBy(await this.finder.histories(caller, key, position));
    return {
      items: items.map((version) => ({
        ...describe(version, isServed(version), barred),
        reason: reasons.get(version.revision.version),
        lastCommit: commitOf(version.revision),
      })),
      nextCursor,
      key: history.key,
      scope: history.scope,
      servedInView: inView ? { scope: inView.scope, version: inView.revision.version } : null,
      allowed: allowedIn(caller, await this.library.snapshot(caller.head), history),
    };
  }

  async diff(caller: Caller, key: string, query: DiffQuery): Promise<SkillDiff> {
    const { scope } = query;
    const { history: found } = await this.finder.rightsOn(caller, key, { scope });
    const history = isCatchingUp(found, caller, query)
      ? found
      : await this.finder.historyOf(caller, key, { scope, orSubmitter: true });
    const readable = (number: number) => unpurgedVersionOf(history, number, key);
    const to = readable(query.to ?? history.versions.length);
    const from = query.from
      ? { scope: history.scope, revision: readable(query.from).revision }
      : await this.baseOf(caller, history, to);
    return {
      key: history.key,
      from: from?.revision.version ?? null,
      fromScope: from?.scope ?? null,
      to: to.revision.version,
      files: await this.changes(caller.orgId, key, from?.revision, to.revision),
    };
  }

  /** The files at the paths in `whole` are shown with all their lines, though they have not changed. */
  async changes(
    orgId: string,
    key: string,
    from: Revision | undefined,
    to: Revision,
    whole: string[] = [],
  ): Promise<FileChange[]> {
    const filesOf = (revision: Revision) => this.contents.files(orgId, { key, revision });
    const task = { before: from ? await filesOf(from) : [], after: await filesOf(to), whole };
    return this.threads.run(orgId, 'diffFiles', task);
  }

  /** A held version is compared with what it would replace, any other with the last readable one before it. */
  private async baseOf(caller: Caller, history: SkillHistory, to: Version): Promise<InScope | undefined> {
    if (to.status === 'pending') return replacedIn(history, await this.finder.histories(caller, history.key));
    const before = history.versions
      .slice(0, to.revision.version - 1)
      .findLast(({ status }) => status !== 'purged');
    return before && { scope: history.scope, revision: before.revision };
  }

  private async barredAmong(orgId: string, versions: Version[], upTo: number): Promise<Set<string>> {
    const digests = versions.map(({ revision }) => revision.digest);
    const types = ['DigestRecalled', 'RecallLifted'];
    const barred = new Set<string>();
    for await (const { event } of this.log.matching<RecallEvent>(orgId, { types, digests, upTo })) {
      if (event.type === 'DigestRecalled') barred.add(event.digest);
      else barred.delete(event.digest);
    }
    return barred;
  }
}
