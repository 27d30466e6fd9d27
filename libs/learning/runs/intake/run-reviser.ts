import { Injectable } from '@nestjs/common';
import {
  BASES,
  type RevisionResult,
  type RevisionsReceipt,
  type RunOutcomesRequest,
} from '#libs/shared/contracts';
import { Clock, Database, KeyedMutex } from '#libs/infra/platform';
import type { Caller } from '#libs/tenancy/orgs';
import { ownerOf } from '../domain/document.js';
import { ratingOf, type Rating } from '../domain/outcome.js';
import { clockErrorOf } from '../domain/reporter-clock.js';
import { storedIdOf } from '../domain/run-record.js';

type Status = RevisionResult['status'];
type Revision = Rating & { id: string };

const REVISE = { name: 'revise_runs', text: 'SELECT revise_runs($1, $2, $3, $4, $5, $6, $7) AS statuses' };
/** Intake waits for the lock that a statement holds. */
const RUNS_PER_STATEMENT = 100;

/** Gives stored runs the outcomes of weightier evidence. Every sum moves with a run, so it still counts once. */
@Injectable()
export class RunReviser {
  /** An org's revisions wait here, and not on a lock with a connection each. */
  private readonly mutex = new KeyedMutex();

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  async accept(caller: Caller, { items, sentAt }: RunOutcomesRequest): Promise<RevisionsReceipt> {
    const now = this.clock.now().getTime();
    const clockError = clockErrorOf(sentAt, now);
    const revisions = items.map(({ id, outcome, basis, ratedAt }) => ({
      id: storedIdOf(id),
      ...ratingOf(outcome, basis, ratedAt ? Math.min(Date.parse(ratedAt) + clockError, now) : now),
    }));
    const statuses = await this.revise(caller.orgId, ownerOf(caller), revisions);
    return {
      revised: statuses.filter((status) => status === 'revised').length,
      items: revisions.map(({ id }, index) => ({ id, status: statuses[index] ?? 'not_found' })),
      position: caller.head.position,
    };
  }

  /** Only `owner`'s runs are found. Null is for the server's own evidence, about anyone's. */
  async revise(orgId: string, owner: string | null, revisions: Revision[]): Promise<Status[]> {
    const statuses: Status[] = [];
    for (let start = 0; start < revisions.length; start += RUNS_PER_STATEMENT) {
      const some = revisions.slice(start, start + RUNS_PER_STATEMENT);
      const [result] = await this.mutex.take(orgId, () =>
        this.database.call<{ statuses: Status[] }>(REVISE, [
          orgId,
          owner,
          BASES,
          some.map(({ id }) => id),
          some.map(({ outcome }) => outcome),
          some.map(({ basis }) => basis),
          some.map(({ ratedAt }) => (ratedAt === null ? null : new Date(ratedAt))),
        ]),
      );
      statuses.push(...(result?.statuses ?? []));
    }
    return statuses;
  }
}
