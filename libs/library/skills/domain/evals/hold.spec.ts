import fc from 'fast-check';
import { ACTOR, forAnyHistory, scenario } from '#test/scenario.js';
import { skillRules } from '../skill.js';

const given = scenario(skillRules);
const act = (type, rest = {}) => ({ scope: 'global', key: 'tidy', type, ...rest });
const judged = (verdict, basis) => ({
  verdict,
  basis,
  warnings: verdict === 'warn' ? ['w'] : [],
  blobs: { audit: basis },
});
const upload = (digest, evals, rest = {}, verdict = 'pass') =>
  act('submit', { submitter: ACTOR, candidate: { digest, ...judged(verdict, 'old') }, evals, ...rest });
const settle = (evals, rest = {}) => act('settleEvals', { evals, ...rest });

const PASS = { isRequired: true, isWeaker: false };
const FAIL = { ...PASS, shortfall: 'It failed.' };
const WEAKER = { ...PASS, isWeaker: true };
const waitsFor = (...reasons) => ({ type: 'SkillEvalsHoldChanged', hold: { reasons } });

it('releases on a pass what only its evals held', () => {
  given(upload('a', FAIL)).when(settle(FAIL)).thenEmits();
  given(upload('a', FAIL)).when(settle(PASS)).thenEmits({ type: 'SkillInstalled', version: 1 });
});

it('leaves to a person what anything else holds', () => {
  given(upload('a', FAIL, {}, 'warn'))
    .when(settle(PASS))
    .thenEmits(waitsFor());
  given(upload('a', FAIL, { isProposal: true }))
    .when(settle(PASS))
    .thenEmits(waitsFor('proposal'));
  given(upload('a', FAIL)).when(settle(WEAKER)).thenEmits(waitsFor('weaker_evals'));
  given(upload('a', FAIL))
    .when(settle(PASS, { requireApproval: true }))
    .thenEmits(waitsFor());
});

it('holds again what fails while it waits for a reviewer', () => {
  given(upload('a', PASS, { requireApproval: true }))
    .when(settle(FAIL))
    .thenEmits(waitsFor('policy', 'evals'));
});

it('releases nothing on a failure once the policy is off', () => {
  given(upload('a', FAIL))
    .when(settle({ ...FAIL, isRequired: false }))
    .thenEmits();
});

it('records an override only where one was needed', () => {
  const override = (evals) => act('approve', { digest: 'a', evals, overrideEvals: true, reason: 'blob' });
  const approved = [{ type: 'SkillApproved' }, { type: 'SkillInstalled' }];
  given(upload('a', FAIL))
    .when(override(FAIL))
    .thenEmits({ type: 'SkillEvalsOverridden', reason: 'blob' }, ...approved);
  given(upload('a', WEAKER))
    .when(override(WEAKER))
    .thenEmits(...approved);
});

it('never releases a version without a pass, unless an owner overrides that', () => {
  const [digest, evals, flag] = [
    fc.constantFrom('a', 'b', 'c'),
    fc.constantFrom(PASS, FAIL, WEAKER),
    fc.boolean(),
  ];
  const verdict = fc.constantFrom('pass', 'warn');
  const ways = fc.record({ isRollback: flag, confirmed: flag, byAgent: flag, requireApproval: flag });
  const commands = fc.oneof(
    fc.tuple(digest, evals, ways, verdict).map((each) => upload(...each)),
    evals.map((each) => settle(each)),
    fc
      .record({ digest, evals, overrideEvals: flag })
      .map((rest) => act('approve', { ...rest, reason: 'blob' })),
    fc
      .tuple(fc.integer({ min: 1, max: 5 }), evals)
      .map(([version, each]) =>
        act('rescan', { version, evals: each, judged: judged('pass', 'new'), audit: {} }),
      ),
  );
  const releasedBy = new Set();
  const check = ({ command, events }) => {
    const types = events.map(({ type }) => type);
    if (!types.includes('SkillInstalled')) return;
    releasedBy.add(command.type);
    expect(types.includes('SkillEvalsOverridden')).toBe(command.evals === FAIL);
  };
  forAnyHistory(skillRules, commands, check, { histories: 300 });
  expect(releasedBy).toEqual(new Set(['submit', 'settleEvals', 'approve', 'rescan']));
});
