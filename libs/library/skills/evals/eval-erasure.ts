import { EventLog, EventStore } from '#libs/infra/event-store';
import { Extends } from '#libs/infra/platform';
import { chunks } from '#libs/shared/kernel';
import { ErasureSteps, standsFor, type Erased, type ErasureSubject } from '#libs/tenancy/erasure';
import { Keys, type Caller } from '#libs/tenancy/orgs';
import type { ResultEvent } from '../domain/evals/results.js';
import { resultsHolder } from './aggregates.js';

type Recorded = Extract<ResultEvent, { type: 'SkillEvalRecorded' }>;

const PER_COMMIT = 500;

/** Erases the text of the results that a person or an agent recorded. Whether each passed stays in the log. */
@Extends(ErasureSteps)
export class EvalErasure {
  constructor(
    private readonly store: EventStore,
    private readonly log: EventLog,
    private readonly keys: Keys,
  ) {}

  async erase({ orgId, actor, head }: Caller, subject: ErasureSubject): Promise<Erased> {
    const isTheirs = standsFor(subject, await this.keys.actorsAt(head));
    const theirs: Recorded[] = [];
    const filter = { types: ['SkillEvalRecorded'], upTo: Number.MAX_SAFE_INTEGER };
    for await (const recorded of this.log.matching<Recorded>(orgId, filter))
      if (isTheirs(recorded)) theirs.push(recorded.event);
    for (const some of chunks(theirs, PER_COMMIT)) {
      await this.store.execute({ orgId, actor }, 'eval results', (changes) => {
        for (const result of some)
          changes.releaseSome(resultsHolder(result, result.digest), Object.values(result.blobs));
        return Promise.resolve();
      });
    }
    return {};
  }
}
