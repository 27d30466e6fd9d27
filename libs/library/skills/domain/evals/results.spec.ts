import { scenario } from '#test/scenario.js';
import { resultRules } from './results.js';
import { verdictOf } from './verdict.js';

const given = scenario(resultRules);
const address = { scope: 'global', key: 'tidy', version: 1 };
const facts = (status, model, rest = {}) => ({
  digest: 'a',
  suiteDigest: 's',
  coverage: 'all',
  agent: model && 'codex',
  model,
  status,
  displaced: 0,
  ...rest,
});
const record = (status, model, rest = {}) => ({
  ...address,
  type: 'record',
  testsServed: true,
  facts: facts(status, model, rest),
});
const dismiss = { ...address, type: 'dismiss', digest: 'a', reason: null };
const RECORDED = { type: 'SkillEvalRecorded' };
const broken = [record('passed', 'old'), record('failed', 'new')];

describe('a served version', () => {
  it('is flagged with both models when it fails after a pass', () => {
    given(broken[0])
      .when(broken[1])
      .thenEmits(RECORDED, {
        type: 'SkillEvalsRegressed',
        passed: { model: 'old' },
        failed: { model: 'new' },
      });
  });

  it('is not flagged by an estimate or an ungraded run, or after a pass of a part of its suite', () => {
    given(broken[0]).when(record('failed', null)).thenEmits(RECORDED);
    given(broken[0]).when(record('ungraded', 'new')).thenEmits(RECORDED);
    given(record('passed', 'old', { coverage: 'part' }))
      .when(broken[1])
      .thenEmits(RECORDED);
  });

  it("is cleared by an agent's pass, and not by an estimate", () => {
    given(...broken)
      .when(record('passed', null))
      .thenEmits(RECORDED);
    given(...broken)
      .when(record('passed', 'new'))
      .thenEmits(RECORDED, { type: 'SkillEvalsRecovered' });
  });

  it('is flagged again after a dismissal only once that model has passed', () => {
    given(...broken, dismiss)
      .when(broken[1])
      .thenEmits(RECORDED);
    given(...broken, dismiss, record('passed', 'new'))
      .when(broken[1])
      .thenEmits(RECORDED, { type: 'SkillEvalsRegressed' });
    given(broken[0]).when(dismiss).thenRefuses('not_found');
  });
});

describe('a suite with only queries', () => {
  const suite = { digest: 's', coverage: 'all', cases: 0, queries: 2 };
  const passes = (...results) => !verdictOf(results, suite, 'eval', new Set(['author'])).shortfall;

  it('passes by estimate, unless an agent has found otherwise', () => {
    expect(passes(facts('passed', null))).toBe(true);
    expect(passes(facts('failed', 'new'), facts('passed', null))).toBe(false);
  });

  it("counts its author's failure, and not their pass", () => {
    const own = { actor: 'author' };
    expect(passes(facts('passed', 'new'), facts('failed', 'new', own))).toBe(false);
    expect(passes(facts('failed', 'new'), facts('passed', 'new', own))).toBe(false);
    expect(passes(facts('passed', 'new'), facts('passed', 'new', own))).toBe(true);
  });
});
