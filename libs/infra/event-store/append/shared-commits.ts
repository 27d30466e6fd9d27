import { isOutage, type Database } from '#libs/infra/platform';
import { appendMany, appendOne, type Refused, type SignedBatch } from './append-calls.js';

/** One call is prepared here while Postgres works on the other. */
const CALLS_AT_ONCE = 2;
const MAX_ORGS_PER_CALL = 16;
const MAX_SHARED_EVENTS = 8;
const MAX_SHARED_BYTES = 64 << 10;
/** The longest that a batch waits for calls under way, which may be stuck behind a lock. */
const PATIENCE_MS = 5;

interface Waiting {
  batch: SignedBatch;
  resolve: (result: Refused | null | Promise<Refused | null>) => void;
  reject: (error: unknown) => void;
}

const isSmall = ({ events, blobBytes }: SignedBatch) =>
  events.length <= MAX_SHARED_EVENTS && (blobBytes?.length ?? 0) <= MAX_SHARED_BYTES;

/**
 * When many orgs write at once, their small batches share a round trip and a commit. A large batch always
 * goes alone, so a busy org's work never sits in another's call.
 */
export class SharedCommits {
  private readonly waiting: Waiting[] = [];
  private underWay = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly database: Database) {}

  /** An org has one batch under way at a time. */
  append(batch: SignedBatch): Promise<Refused | null> {
    if (!isSmall(batch)) return this.alone(batch);
    return new Promise((resolve, reject) => {
      this.waiting.push({ batch, resolve, reject });
      if (this.underWay < CALLS_AT_ONCE || this.waiting.length === MAX_ORGS_PER_CALL) void this.send();
      else this.timer ??= setTimeout(() => void this.send(), PATIENCE_MS);
    });
  }

  private alone(batch: SignedBatch): Promise<Refused | null> {
    return this.database.withOrgConnection(batch.org, (client) => appendOne(client, batch));
  }

  private async send(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    // Heads are locked in one order, so two nodes' calls cannot deadlock.
    const group = this.waiting.splice(0).sort((a, b) => (a.batch.org < b.batch.org ? -1 : 1));
    const [only] = group;
    if (!only) return;
    this.underWay++;
    if (group.length === 1) await this.alone(only.batch).then(only.resolve, only.reject);
    else await this.together(group);
    if (--this.underWay < CALLS_AT_ONCE && this.waiting.length > 0) void this.send();
  }

  private async together(group: Waiting[]): Promise<void> {
    const batches = group.map(({ batch }) => batch);
    try {
      const results = await this.database.withConnection((client) => appendMany(client, batches));
      group.forEach(({ resolve }, index) => {
        resolve(results[index] ?? null);
      });
    } catch (error) {
      // After an outage the call may have committed. After any other error it has not, and one org is the cause.
      for (const { batch, resolve, reject } of group) {
        if (isOutage(error)) reject(error);
        else resolve(this.alone(batch));
      }
    }
  }
}
