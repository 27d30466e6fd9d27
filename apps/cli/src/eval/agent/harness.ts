import { setMaxListeners } from 'node:events';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { withoutUndefined } from '#libs/shared/kernel';
import { discard } from '../../disk.js';
import { Failure } from '../../failure.js';
import type { Session } from '../../session.js';
import { agentOf, type Agent } from './agent.js';
import { Budget } from './budget.js';
import { HomeWithoutSkills } from './home.js';
import { Journal } from './journal.js';
import { newScratchForHome } from './scratch.js';
import {
  DEFAULT_CONCURRENCY,
  DEFAULT_LIMITS,
  DEFAULT_REPEATS,
  type HarnessOptions,
  type Limits,
  type TrialSkill,
} from './types.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

type Host = Pick<Session, 'env' | 'dataDir'> & { terminal: Pick<Session['terminal'], 'note' | 'warn'> };

/** What all the trials of one command share. */
export class Harness {
  readonly agent: Agent;
  readonly limits: Limits;
  readonly repeats: number;
  readonly concurrency: number;
  private readonly home?: HomeWithoutSkills;
  private readonly budgets = new Map<string, Budget>();
  private readonly journals = new Map<Journal, Budget>();

  constructor(
    readonly host: Host,
    readonly options: HarnessOptions,
    readonly signal: AbortSignal,
    scratch: string,
  ) {
    this.limits = { ...DEFAULT_LIMITS, ...withoutUndefined(options.limits ?? {}) };
    this.repeats = options.repeats ?? DEFAULT_REPEATS;
    this.concurrency = options.concurrency ?? DEFAULT_CONCURRENCY;
    this.agent = agentOf(options, host.env, { scratch, dataDir: host.dataDir });
    if (this.agent.preset !== 'claude-code')
      this.home = HomeWithoutSkills.of(host.env.HOME ?? homedir(), join(scratch, 'home'));
    if (this.home) this.agent.env.HOME = this.home.dir;
  }

  budgetOf({ key, digest }: TrialSkill): Budget {
    const budget = this.budgets.get(key + digest) ?? new Budget(this.limits);
    this.budgets.set(key + digest, budget);
    return budget;
  }

  /** `identity` is all else that the trials' results depend on. */
  journalOf(skill: TrialSkill, identity: unknown): Journal {
    const all = [this.agent.fingerprint, skill.key, skill.digest, identity];
    const journal = new Journal(join(this.host.dataDir, 'eval-trials'), all, !!this.options.fresh);
    this.journals.set(journal, this.budgetOf(skill));
    return journal;
  }

  close(isComplete: boolean): void {
    for (const budget of this.budgets.values()) budget.close();
    for (const [journal, { hasCutShort }] of this.journals)
      journal.close({ keep: !isComplete || hasCutShort });
    this.home?.keepRenewedFiles();
  }
}

/** Finished trials are kept for the next run until `work` has returned. */
export async function withHarness<Result>(
  host: Host,
  options: HarnessOptions,
  work: (harness: Harness) => Promise<Result>,
): Promise<Result> {
  const stopping = new AbortController();
  const message = 'The evaluation was interrupted. Run the same command again to resume it.';
  const stop = () => stopping.abort(new Failure('interrupted', message));
  const signal = options.signal ?? stopping.signal;
  setMaxListeners(0, signal);
  const scratch = newScratchForHome();
  let harness: Harness | undefined;
  let isComplete = false;
  // A second Ctrl-C ends the CLI at once, whatever it is waiting for.
  if (!options.signal) for (const one of SIGNALS) process.once(one, stop);
  try {
    harness = new Harness(host, options, signal, scratch);
    const result = await work(harness);
    isComplete = true;
    return result;
  } finally {
    for (const one of SIGNALS) process.off(one, stop);
    harness?.close(isComplete);
    await discard(scratch);
  }
}
