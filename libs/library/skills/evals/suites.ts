import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { isEmptySuite, readSuite, weakeningOf } from '#libs/formats/evals';
import type { BundleFile } from '#libs/formats/skill-format';
import type { EvalSuite, SuiteWeakening } from '#libs/shared/contracts';
import { orRefusal, Refusal } from '#libs/shared/kernel';
import { coverageOfSuite } from '../domain/evals/coverage.js';
import { isReadable, type SuiteState } from '../domain/evals/verdict.js';
import { Contents, type Versioned } from '../reading/contents.js';

/** Null if there is none, and `error` if it does not parse. */
export type ReadSuite = EvalSuite | { error: string } | null;

export function suiteIn(files: readonly BundleFile[]): ReadSuite {
  const suite = orRefusal(() => readSuite(files));
  if (suite instanceof Refusal) return { error: suite.message };
  return isEmptySuite(suite) ? null : suite;
}

export function stateOf(suite: ReadSuite): SuiteState {
  if (!isReadable(suite)) return suite;
  const { digest, cases, queries } = suite;
  return { digest, coverage: coverageOfSuite(suite), cases: cases.length, queries: queries.length };
}

export function weakeningBetween(before: ReadSuite, after: ReadSuite): SuiteWeakening[] {
  if (!isReadable(before)) return [];
  if (isReadable(after)) return weakeningOf(before, after);
  return [
    after
      ? { kind: 'suite_unreadable', message: `The suite no longer parses. ${after.error}` }
      : { kind: 'suite_removed', message: 'The suite was removed.' },
  ];
}

/** The suites of stored versions. Callers decide who may see a version, and ask for no purged one. */
@Injectable()
export class Suites {
  private readonly states = new LRUCache<string, { state: SuiteState }>({ max: 10_000 });

  constructor(private readonly contents: Contents) {}

  async read(orgId: string, skill: Versioned): Promise<ReadSuite> {
    return suiteIn(await this.contents.files(orgId, skill));
  }

  async state(orgId: string, skill: Versioned): Promise<SuiteState> {
    const id = `${orgId}/${skill.revision.digest}`;
    const known = this.states.get(id) ?? { state: stateOf(await this.read(orgId, skill)) };
    this.states.set(id, known);
    return known.state;
  }
}
