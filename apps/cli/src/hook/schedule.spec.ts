import { mayEndPause, needsSender, type Occasion } from './schedule.js';

const NOW = 1e12;
const ago = (minutes: number) => NOW - minutes * 60_000;
const synced = (minutes: number) => ({ syncedAt: new Date(ago(minutes)).toISOString() });

const calm = {
  triedAt: ago(1),
  upkeepAt: ago(5),
  failures: 0,
  failedAt: 0,
  pauseMs: 0,
  askedMs: 0,
  isLimited: false,
};
const offline = { ...calm, upkeepAt: ago(1), failures: 6, failedAt: ago(1), pauseMs: 300_000 };

it.each<[string, Partial<Occasion>, boolean]>([
  ['a prompt', { event: { kind: 'prompt' } }, false],
  ['the end of a turn', { event: { kind: 'end' } }, true],
  ['a new session', { event: { kind: 'open' }, state: { ...calm, triedAt: NOW } }, true],
  ['any event once the sync is old', { status: synced(11) }, true],
  ['any event once the clock was put back', { status: synced(-60) }, true],
  ['any event after a sender was killed', { wasKilled: true }, true],
  ['the end of a turn while offline', { event: { kind: 'end' }, state: offline, status: synced(60) }, false],
  ['any event after the pause', { state: { ...offline, failedAt: ago(6) } }, true],
  ['a new session while offline', { event: { kind: 'open' }, state: offline }, true],
  [
    'session after session while offline',
    { event: { kind: 'open' }, state: { ...offline, triedAt: NOW } },
    true,
  ],
  ['a spool that is filling while offline', { spooled: 1500, state: offline }, true],
  ['an old sync after access has ended', { status: { ...synced(60), ended: true } }, false],
])('decides whether %s starts a sender', (_, occasion, starts) => {
  const usual = { spooled: 0, state: calm, status: synced(5), wasKilled: false, now: NOW };
  expect(needsSender({ ...usual, ...occasion })).toBe(starts);
});

it('lets a new session end a pause, but not before the time that the server asked for', () => {
  expect(mayEndPause({ ...offline, askedMs: 10_000 }, NOW)).toBe(true);
  expect(mayEndPause({ ...offline, askedMs: 120_000 }, NOW)).toBe(false);
});
