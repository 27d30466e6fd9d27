import { Job, JobRunner } from '#libs/infra/jobs';
import { Clock, Database, Extends } from '#libs/infra/platform';
import { MINUTE_MS } from '../domain/lifetimes.js';
import { acrossOrgs } from '../tables.js';

/** Drops expired sessions, codes and tokens, which every look-up passes over already. */
@Extends(JobRunner)
export class SessionExpiry extends Job {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {
    super({ everyMs: 10 * MINUTE_MS });
  }

  async step(): Promise<boolean> {
    await acrossOrgs(this.database, async (tx) => {
      for (const table of ['sessions', 'signInCodes', 'oauthTokens'] as const)
        await tx.deleteFrom(table).where('expiresAt', '<=', this.clock.now()).execute();
    });
    return false;
  }
}
