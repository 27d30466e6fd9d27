import { scheduleInWords } from './schedule-words.js';

it.each([
  ['30 7 * * 1-5', 'At 07:30, Monday through Friday'],
  ['0 6 * * *', 'At 06:00, every day'],
  ['*/15 * * * *', 'Every 15 minutes'],
  ['0 17 * * 7', 'At 17:00, only on Sunday'],
  ['0 9 1 * 1', 'At 09:00, on day 1 of the month, or on Monday'],
  ['no words', 'no words'],
])('puts %s in words', (schedule, words) => {
  expect(scheduleInWords({ schedule, timezone: 'Europe/Berlin' })).toBe(`${words} (Europe/Berlin)`);
});
