import { Injectable } from '@nestjs/common';
import { Blobs, EventLog } from '#libs/infra/event-store';
import { Clock } from '#libs/infra/platform';
import { Commits, DigestIndex, SkillFinder, versionOf, type Revision } from '#libs/library/skills';
import {
  describePlaces,
  MAX_INCIDENT_USES,
  type IncidentEntry,
  type IncidentQuery,
  type IncidentReport,
  type VersionAddress,
} from '#libs/shared/contracts';
import type { Caller } from '#libs/tenancy/orgs';
import { isPlaced, locationsIn } from './domain/places.js';
import { entryOf, inOrder, titleOf, useEntryOf } from './domain/timeline.js';
import { exactVersionOf, Exposures } from './exposures.js';
import { HolderQueries, holdersIn, type Holding } from './holder-queries.js';
import { IncidentEvents } from './incident-events.js';

function entriesOfHolding({ device: { id, name, person, ended }, of, places, since, removedAt }: Holding) {
  const who = { actor: person, device: { id, name } };
  const summary = isPlaced(places)
    ? `Reported a copy of ${titleOf(of)}, in ${describePlaces(locationsIn(places))}.`
    : `Fetched ${titleOf(of)}, and has not reported since.`;
  const held = entryOf('held', of, { ...who, at: since.toISOString(), summary });
  if (!removedAt) return [held];
  const at = removedAt.toISOString();
  const when = ended?.at && ended.at <= at ? ', after its access had ended' : '';
  return [
    held,
    entryOf('removed', of, { ...who, at, summary: `Reported that ${titleOf(of)} was gone${when}.` }),
  ];
}

/** Gathers the whole story of one version's files, for an auditor. */
@Injectable()
export class Incidents {
  constructor(
    private readonly finder: SkillFinder,
    private readonly exposures: Exposures,
    private readonly holders: HolderQueries,
    private readonly events: IncidentEvents,
    private readonly digests: DigestIndex,
    private readonly commits: Commits,
    private readonly blobs: Blobs,
    private readonly log: EventLog,
    private readonly clock: Clock,
  ) {}

  async report(caller: Caller, key: string, query: IncidentQuery): Promise<IncidentReport> {
    const { orgId, head, actor } = caller;
    const history = await this.finder.historyOf(caller, key, { scope: query.scope });
    const asked = versionOf(history, query.version);
    const version = exactVersionOf(history, asked);
    const { digest } = version;
    const skills = await this.exposures.sharing(caller, history, digest);
    const uses = await this.exposures.usesOf(caller, skills, digest, { limit: MAX_INCIDENT_USES });
    const holdings = await this.holders.holdingsOf(head, [version], { withPast: true });
    const [last] = await this.log.read(orgId, { after: head.position - 1, limit: 1 });
    return {
      org: { id: orgId, slug: head.slug },
      generatedAt: this.clock.now().toISOString(),
      generatedBy: { id: actor, name: caller.key?.name ?? actor },
      head: { position: head.position, hash: last?.hash ?? '' },
      ...version,
      status: asked.status,
      source: (await this.blobs.findJson<string>(orgId, asked.revision.blobs.source)) ?? '',
      trust: asked.revision.trust,
      recalledAt: (await this.digests.at(head)).byDigest.get(digest)?.recall?.at ?? null,
      versions: skills.flatMap(({ scope, key, versions }) =>
        versions.flatMap(({ revision }) =>
          revision.digest === digest ? { scope, key, version: revision.version } : [],
        ),
      ),
      timeline: inOrder([
        ...(await this.commitsOf(orgId, version, asked.revision)),
        ...(await this.events.of(caller, { version, skills, holdings })),
        ...uses.downloads.map(useEntryOf),
        ...holdings.flatMap(entriesOfHolding),
        ...uses.items.map(useEntryOf),
      ]),
      ...holdersIn(holdings),
      complete: uses.complete && !uses.nextCursor,
      gaps: uses.gaps,
      truncated: !!uses.nextCursor,
    };
  }

  /** Of a followed version. A commit whose author has been erased has no time either, and is left out. */
  private async commitsOf(orgId: string, of: VersionAddress, revision: Revision): Promise<IncidentEntry[]> {
    const last = await this.commits.lastOf(orgId, revision);
    return (last ? [...last.earlier.toReversed(), last] : []).flatMap(
      ({ id, author, authoredAt, message }) =>
        author && authoredAt
          ? entryOf('committed', of, {
              at: authoredAt,
              actor: { id: author.email, name: author.name },
              summary: `Wrote the commit ${id}, as the repository tells it.`,
              reason: message,
            })
          : [],
    );
  }
}
