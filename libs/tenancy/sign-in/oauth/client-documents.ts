import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { GuardedHttp, type OutboundResponse } from '#libs/infra/outbound';
import { asRefusal, HOUR_MS, Refusal } from '#libs/shared/kernel';
import { AttemptLimiter, SharedCounts } from '#libs/tenancy/limits';
import type { Caller } from '#libs/tenancy/orgs';
import { Clock } from '#libs/infra/platform';
import { MINUTE_MS } from '../domain/lifetimes.js';
import { badDocument, parseClientDocument, type ClientMetadata } from '../domain/oauth-clients.js';

const LIMITS = { maxBytes: 16_384, timeoutMs: 5000 };
const REMEMBERED = 500;
const FETCHES_PER_ACTOR = 30;
const USUAL_AGE_MS = 5 * MINUTE_MS;

/** The metadata, or why this server could not get it. */
type Reading = ClientMetadata | { unreachable: string };

function freshnessOf({ headers }: OutboundResponse): number {
  const control = headers['cache-control'] ?? '';
  if (/\bno-(store|cache)\b/i.test(control)) return 0;
  const seconds = /\bmax-age=(\d+)/i.exec(control)?.[1];
  return seconds ? Math.min(Number(seconds) * 1000, HOUR_MS) : USUAL_AGE_MS;
}

/** Fetches Client ID Metadata Documents, and only for someone who has signed in. */
@Injectable()
export class ClientDocuments {
  private readonly known = new LRUCache<string, { reading: Reading; until: number }>({ max: REMEMBERED });
  private readonly fetches: AttemptLimiter;

  constructor(
    private readonly http: GuardedHttp,
    private readonly clock: Clock,
    counts: SharedCounts,
  ) {
    this.fetches = new AttemptLimiter(clock, counts, FETCHES_PER_ACTOR, 'look-ups of MCP clients');
  }

  /** Throws if the document's host answers, and has no valid one. */
  async read({ orgId, actor }: Caller, id: string): Promise<Reading> {
    const [name, now] = [`${orgId} ${id}`, this.clock.now().getTime()];
    const known = this.known.get(name);
    if (known && known.until > now) return known.reading;
    await this.fetches.take(actor);
    const { reading, freshMs } = await this.fetch(id);
    this.known.set(name, { reading, until: now + freshMs });
    return reading;
  }

  private async fetch(id: string): Promise<{ reading: Reading; freshMs: number }> {
    const unreachable = (cause: string) => ({ reading: { unreachable: cause }, freshMs: MINUTE_MS });
    const response = await this.http
      .request(id, { headers: { accept: 'application/json' } }, LIMITS)
      .catch(asRefusal);
    if (response instanceof Refusal) {
      if (response.code === 'input_too_large') throw badDocument('is over 16 KiB');
      return unreachable(response.message);
    }
    // Otherwise an open redirect on a trusted host would lend its name to anyone.
    if (response.url !== id) throw badDocument('redirects to another address');
    if ([404, 410].includes(response.status)) throw badDocument('does not exist');
    if (response.status !== 200) return unreachable(`The answer had the status ${response.status}.`);
    return { reading: parseClientDocument(id, response.body.toString()), freshMs: freshnessOf(response) };
  }
}
