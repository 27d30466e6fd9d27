import fc from 'fast-check';
import { forAnyHistory, scenario } from '#test/scenario.js';
import { recallAlertRules } from './recall-alert.js';

const given = scenario(recallAlertRules);
const use = (deviceId: string | null, recall = 5, personId = 'ada') => ({
  type: 'raise',
  deviceId,
  recall,
  personId,
});
const raised = { type: 'SkillUsedAfterRecall' };
const dismiss = { type: 'dismiss', reason: null };

it('raises one alert for each device, and for each key', () => {
  given(use('a')).when(use('a')).thenEmits();
  given(use('a')).when(use('b')).thenEmits(raised);
  given(use('a'), use(null)).when(use(null)).thenEmits();
  given(use(null))
    .when(use(null, 5, 'ci'))
    .thenEmits(raised);
});

it('starts again with a later recall, and not with a dismissal or an earlier recall', () => {
  given(use('a')).when(use('a', 9)).thenEmits(raised);
  given(use('a'), dismiss).when(use('a')).thenEmits();
  given(use('a', 9)).when(use('b')).thenEmits();
});

it('never counts a device twice, nor more than have used the files since the recall', () => {
  const uses = fc.tuple(fc.constantFrom('a', 'b', null), fc.constantFrom(5, 9)).map((args) => use(...args));
  forAnyHistory(recallAlertRules, fc.oneof(uses, fc.constant(dismiss)), ({ after: { users, open } }) => {
    expect(new Set(users).size).toBe(users.length);
    expect(open?.users ?? 0).toBeLessThanOrEqual(users.length);
  });
});
