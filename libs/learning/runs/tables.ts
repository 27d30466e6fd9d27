import type { Selectable, Transaction } from 'kysely';
import type { Basis, Family, Outcome, Provenance, RunStep, TokenUsage } from '#libs/shared/contracts';
import type { Owned } from '#libs/infra/platform';
import type { Turn } from './domain/turn.js';

/** A run has become a success, or has ceased to be one. */
export type LateChange = 'gained' | 'lost';

export type Tables = Owned<
  'run_heads' | 'runs' | 'run_skills' | 'route_totals' | 'version_outcomes' | 'daily_outcomes' | 'hook_turns',
  {
    runs: {
      outcome: Outcome;
      basis: Basis;
      late_change: LateChange;
      family: Family;
      provenance: Provenance;
      tools: string[];
      steps: RunStep[];
      tokens: TokenUsage;
      meta: Record<string, unknown>;
    };
    run_skills: { outcome: Outcome; basis: Basis };
    route_totals: { family: Family };
    hook_turns: { state: Turn };
  }
>;

export type Tx = Transaction<Tables>;
export type RunRow = Selectable<Tables['runs']>;
export type TurnRow = Selectable<Tables['hook_turns']>;
