import type { EvalCount, EvalRun, EvalStatus, SkillAddress } from '#libs/shared/contracts';
import { Refusal, type Decider, type Stamp } from '#libs/shared/kernel';

/** A result without its text, which lies in the two blobs. */
export interface ResultFacts {
  digest: string;
  suiteDigest: string;
  /** Stands for the cases, assertions and queries that it has, so that files which come later can be checked. */
  coverage: string;
  agent: string | null;
  model: string | null;
  judge: string | null;
  baseline: string | null;
  status: EvalStatus;
  cases: EvalCount;
  queries: EvalCount;
  displaced: number;
  /** It failed only on errors that are no fault of the skill's, as when the agent is down. */
  isOutage?: true;
  blobs: { findings: string; report: string };
}

export type Result = ResultFacts & Stamp & { id: number };

/** A served version passed, and then failed. */
export interface Breakage {
  version: number;
  digest: string;
  passed: EvalRun;
  failed: Omit<EvalRun, 'at'>;
}

type Fact =
  | ({ type: 'SkillEvalRecorded'; id: number; version: number | null } & ResultFacts)
  | ({ type: 'SkillEvalsRegressed' } & Breakage)
  | { type: 'SkillEvalsRecovered'; version: number; digest: string }
  | { type: 'SkillEvalsRegressionDismissed'; version: number; digest: string; reason: string | null };
export type ResultEvent = Fact & SkillAddress;

export interface OpenBreakage extends Breakage, SkillAddress {
  failed: EvalRun;
}

/** The results of one key in one scope. */
export interface Results {
  /** Result n is at index n - 1. */
  all: readonly Result[];
  open: readonly OpenBreakage[];
  /** Their agents and models raise no other alarm until they have passed again. */
  dismissed: readonly OpenBreakage[];
}

interface RecordResult {
  type: 'record';
  facts: ResultFacts;
  version: number | null;
  /** It has run all of the version's real suite, and agents get that version. */
  testsServed: boolean;
}
interface Dismiss {
  type: 'dismiss';
  version: number;
  digest: string;
  reason: string | null;
}
export type ResultCommand = (RecordResult | Dismiss) & SkillAddress;

type Setup = Pick<EvalRun, 'agent' | 'model'>;
const isSameSetup = (one: Setup, other: Setup) => one.agent === other.agent && one.model === other.model;

/** A search's estimate says nothing once a real agent has been asked. */
export function strongestOf<Each extends Setup>(results: readonly Each[]): readonly Each[] {
  const real = results.filter(({ agent }) => agent !== null);
  return real.length > 0 ? real : results;
}

function alarmsOf({ facts, version, testsServed }: RecordResult, { all, open, dismissed }: Results): Fact[] {
  const { digest, status, coverage, agent, model } = facts;
  const earlier = strongestOf(all.filter((each) => each.digest === digest && each.coverage === coverage));
  const isOutranked = agent === null && earlier.some((each) => each.agent !== null);
  if (!testsServed || facts.isOutage || version === null || isOutranked) return [];
  if (open.some((each) => each.digest === digest))
    return status === 'passed' ? [{ type: 'SkillEvalsRecovered', version, digest }] : [];

  const pass = earlier.findLast((each) => each.status === 'passed');
  const isAccepted = dismissed.some((each) => each.digest === digest && isSameSetup(each.failed, facts));
  if (status !== 'failed' || !pass || isAccepted) return [];
  const passed = { id: pass.id, agent: pass.agent, model: pass.model, at: pass.at };
  const failed = { id: all.length + 1, agent, model };
  return [{ type: 'SkillEvalsRegressed', version, digest, passed, failed }];
}

function decideDismiss({ version, digest, reason, key }: Dismiss & SkillAddress, results: Results): Fact[] {
  const isIts = (each: Breakage) => each.digest === digest;
  if (results.open.some(isIts)) return [{ type: 'SkillEvalsRegressionDismissed', version, digest, reason }];
  if (results.dismissed.some(isIts)) return [];
  throw new Refusal(
    'not_found',
    `Version ${version} of ${key} is not flagged for failing its evals. The review queue lists those that are.`,
  );
}

type Append = (all: readonly Result[], result: Result) => readonly Result[];

function evolve(results: Results, event: ResultEvent, stamp: Stamp, append: Append): Results {
  const isIts = ({ digest }: Breakage) => digest === event.digest;
  const others = results.open.filter((each) => !isIts(each));
  switch (event.type) {
    case 'SkillEvalRecorded': {
      const { type, scope, key, version, ...result } = event;
      const isMended = (each: Breakage) =>
        event.status === 'passed' && isIts(each) && isSameSetup(each.failed, event);
      return {
        ...results,
        all: append(results.all, { ...result, ...stamp }),
        dismissed: results.dismissed.filter((each) => !isMended(each)),
      };
    }
    case 'SkillEvalsRegressed': {
      const { type, ...breakage } = event;
      return { ...results, open: [...others, { ...breakage, failed: { ...event.failed, at: stamp.at } }] };
    }
    case 'SkillEvalsRecovered':
      return { ...results, open: others };
    case 'SkillEvalsRegressionDismissed':
      return { ...results, open: others, dismissed: [...results.dismissed, ...results.open.filter(isIts)] };
  }
}

/** Copies the list of results when it first adds to it, and from then on adds to its own copy. */
export function replayResults(): Decider<Results, ResultCommand, ResultEvent>['evolve'] {
  let own: Result[] | undefined;
  const append: Append = (all, result) => {
    if (all !== own) own = [...all];
    own.push(result);
    return own;
  };
  return (results, event, stamp) => evolve(results, event, stamp, append);
}

export const resultRules: Decider<Results, ResultCommand, ResultEvent> = {
  initial: { all: [], open: [], dismissed: [] },

  decide(command, results) {
    const { scope, key, version } = command;
    const facts: Fact[] =
      command.type === 'dismiss'
        ? decideDismiss(command, results)
        : [
            { type: 'SkillEvalRecorded', id: results.all.length + 1, version, ...command.facts },
            ...alarmsOf(command, results),
          ];
    return facts.map((fact) => ({ ...fact, scope, key }));
  },

  evolve: (results, event, stamp) => replayResults()(results, event, stamp),
};

export const describeSetup = ({ agent, model }: Setup): string =>
  agent === null ? 'an estimate by search' : `${agent} on ${model ?? 'an unnamed model'}`;

export const describeBreakage = ({ key, version, passed, failed }: Breakage & SkillAddress): string =>
  `${key} v${version} passed its evals with ${describeSetup(passed)}, and now fails them with ${describeSetup(failed)}`;
