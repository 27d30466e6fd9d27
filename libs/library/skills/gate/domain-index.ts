import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { domainsOf } from '#libs/formats/audit';
import { EventLog, Heads } from '#libs/infra/event-store';
import { KeyedMutex } from '#libs/infra/platform';
import type { NamedDomain } from '#libs/shared/contracts';
import { chunks } from '#libs/shared/kernel';
import { GLOBAL_SCOPE } from '#libs/tenancy/orgs';
import type { Revision, SkillEvent } from '../domain/events.js';
import { KNOWN_DOMAIN_EVENTS, KnownDomains, type Asker } from '../domain/known-domains.js';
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

interface Unknown {
  domains: NamedDomain[];
  /** False if a version that is yet to be read may name them. */
  isCertain: boolean;
}

/** Keeps each org's known domains in memory. A question costs only the events since the last one. */
@Injectable()
export class DomainIndex {
  private readonly cache = new LRUCache<string, OrgIndex>({
    maxSize: MAX_CACHED,
    sizeCalculation: ({ known }) => Math.min(known.size + 1, MAX_CACHED),
  });
  /** The versions whose audit records were found to list no reach. */
  private readonly unrecorded = new WeakSet<Revision>();
  private readonly turns = new KeyedMutex();

  constructor(
    private readonly log: EventLog,
    private readonly heads: Heads,
    private readonly reaches: Reaches,
  ) {}

  /**
   * Those of the domains that no approved version vouches for. It reads versions until it has the answer or `limitMs`
   * have passed, and the next question goes on from there.
   */
  unknownAmong(orgId: string, domains: NamedDomain[], asker: Asker, limitMs: number): Promise<Unknown> {
    const deadline = performance.now() + limitMs;
    return this.turns.take(orgId, async () => {
      const known = await this.caughtUp(orgId);
      const isUnknown = ({ domain }: NamedDomain) => !known.has(domain, asker);
      const reading = this.read(orgId, known);
      let left = domains.filter(isUnknown);
      while (left.length > 0 && performance.now() < deadline && !(await reading.next()).done)
        left = left.filter(isUnknown);
      await reading.return();
      return { domains: left, isCertain: left.length === 0 || known.unread.size === 0 };
    });
  }

  /** Learns from audit records, and then from the files of versions that have none, newest first. It yields after each step. */
  private async *read(orgId: string, known: KnownDomains): AsyncGenerator<void, void> {
    const unasked = [...known.unread].filter(({ revision }) => !this.unrecorded.has(revision));
    for (const some of chunks(unasked.reverse(), RECORDS_PER_FETCH)) {
      const recorded = await this.reaches.recorded(orgId, some);
      for (const [at, files] of some.entries()) {
        if (recorded[at]) known.learn(files, domainsOf(recorded[at]));
        else this.unrecorded.add(files.revision);
      }
      yield;
    }
    for await (const [files, domains] of this.reaches.named(orgId, [...known.unread].reverse())) {
      known.learn(files, domains);
      yield;
    }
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
