import { MAX_LEASE_WAIT_SECONDS, type LeaseResult } from '#libs/shared/contracts';
import { Failure } from '../failure.js';
import type { Stage } from './stage.js';

export type Result = Omit<LeaseResult, 'token'>;

const USAGE = { provider: 'example', model: 'small-model', tools: ['bash'] };

/** Starts the automation once for each result, and answers as its pull runner would. */
export async function playRuns({ owner, runner }: Stage, id: string, results: Result[]): Promise<void> {
  for (const result of results) {
    await owner.automations.runNow(id);
    const { lease } = await runner.runners.lease({ waitSeconds: MAX_LEASE_WAIT_SECONDS, evals: true });
    if (!lease) {
      throw new Failure(
        'no_worker',
        'No worker handed out a run. Start one with "skillhive serve --role worker".',
      );
    }
    await runner.runners.finish(lease, { usage: USAGE, ...result });
  }
}
