import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { EventLog, Heads } from '#libs/infra/event-store';
import { KeyedMutex } from '#libs/infra/platform';
import type { NamedDomain, Reach } from '#libs/shared/contracts';
import { chunks } from '#libs/shared/kernel';
import { GLOBAL_SCOPE } from '#libs/tenancy/orgs';
import type { SkillEvent } from '../domain/events.js';
import { KNOWN_DOMAIN_EVENTS, KnownDomains, type Approved, type Asker } from '../domain/known-domains.js';
import type { RecallEvent } from '../domain/recall.js';
import { isProfile } from '../ownership/write-rules.js';
import { Reaches } from './reaches.js';

const MAX_CACHED = 500_000;
const RECORDS_PER_FETCH = 200;

interface OrgIndex {
  known: KnownDomains;
  epoch: number;
  position: number;
}

/** Keeps each org's known domains in memory. A question costs only the events since the last one. */
@Injectable()
export class DomainIndex {
  private readonly cache = new LRUCache<string, OrgIndex>({
    maxSize: MAX_CACHED,
    sizeCalculation: ({ known }) => Math.min(known.size + 1, MAX_CACHED),
  });
  private readonly turns = new KeyedMutex();

  constructor(
    private readonly log: EventLog,
    private readonly heads: Heads,
    private readonly reaches: Reaches,
  ) {}

  /** Those of the domains that no approved version vouches for. */
  unknownAmong(orgId: string, domains: NamedDomain[], asker: Asker): Promise<NamedDomain[]> {
    return this.turns.take(orgId, async () => {
      const known = await this.caughtUp(orgId);
      const unknown = () => domains.filter(({ domain }) => !known.has(domain, asker));
      const learn = (files: Approved, reach: Reach) =>
        known.learn(
          files,
          reach.domains.map(({ domain }) => domain),
        );
      if (unknown().length === 0) return [];
      for (const some of chunks([...known.unread], RECORDS_PER_FETCH)) {
        const recorded = await this.reaches.recorded(orgId, some);
        for (const [at, files] of some.entries()) if (recorded[at]) learn(files, recorded[at]);
      }
      // What is left has to be audited, so this stops as soon as it has its answer.
      for (const files of [...known.unread].reverse()) {
        if (unknown().length === 0) break;
        learn(files, await this.reaches.fromFiles(orgId, files));
      }
      return unknown();
    });
  }

  private async caughtUp(orgId: string): Promise<KnownDomains> {
    const { epoch = 0, position = 0 } = (await this.heads.read(orgId)) ?? {};
    const cached = this.cache.get(orgId);
    const { known, position: after } =
      cached?.epoch === epoch
        ? cached
        : { known: new KnownDomains({ global: GLOBAL_SCOPE, isProfile }), position: 0 };
    const filter = { types: KNOWN_DOMAIN_EVENTS, after, upTo: position };
    for await (const { event } of this.log.matching<SkillEvent | RecallEvent>(orgId, filter))
      known.apply(event);
    this.cache.set(orgId, { known, epoch, position });
    return known;
  }
}
