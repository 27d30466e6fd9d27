import { setImmediate as nextTurn } from 'node:timers/promises';
import { jest } from '@jest/globals';
import type pg from 'pg';
import { Database } from './database/database.js';
import { isOutage } from './database/outage.js';
import { KeyedMutex, KeyedSemaphore } from './keyed-semaphore.js';

const never = () => new Promise<never>(() => {});

it('leaves permits to other keys, and hands on the permit of a task that fails', async () => {
  const semaphore = new KeyedSemaphore({ permits: 7 });
  const failers = [];
  const stuck = Array.from({ length: 9 }, () =>
    semaphore.take('noisy', () => new Promise((_, reject) => failers.push(reject))).catch(() => 'failed'),
  );
  expect([await semaphore.take('quiet', async () => 'served'), failers.length]).toEqual(['served', 7]);

  for (const fail of failers.splice(0)) fail(new Error('Rolled back.'));
  await nextTurn();
  expect(failers).toHaveLength(2);
  for (const fail of failers) fail(new Error('Rolled back.'));
  expect(await Promise.all(stuck)).toEqual(Array(9).fill('failed'));
});

it('fails a task that has waited too long', async () => {
  const semaphore = new KeyedSemaphore({ permits: 1, timeout: { ms: 1, message: 'Too late.' } });
  void semaphore.take('org', never);
  await expect(semaphore.take('org', never)).rejects.toThrow('Too late.');
});

describe('with a timeout of 10 s', () => {
  let semaphore: KeyedSemaphore;
  beforeEach(() => {
    jest.useFakeTimers({ now: 0 });
    semaphore = new KeyedSemaphore({ permits: 1, timeout: { ms: 10_000, message: 'Too late.' } });
  });
  afterEach(() => jest.useRealTimers());

  const run = (ms: number) =>
    semaphore
      .take('org', () => new Promise((resolve) => setTimeout(resolve, ms)))
      .then(
        () => 'served',
        () => `refused at ${Date.now()}`,
      );
  const runMany = (count: number, ms: number) => Promise.all(Array.from({ length: count }, () => run(ms)));

  it('serves a storm that can be served in time, even after a slow start', async () => {
    const storm = Promise.all([run(2000), runMany(500, 10)]);
    await jest.runAllTimersAsync();
    expect(new Set((await storm).flat())).toEqual(new Set(['served']));
  });

  it('refuses after half of it those who stand too far back, and then newcomers at once', async () => {
    const storm = runMany(300, 99);
    await jest.advanceTimersByTimeAsync(5001);
    const late = runMany(200, 99);
    await jest.runAllTimersAsync();
    expect(new Set((await storm).slice(0, 99))).toEqual(new Set(['served']));
    expect(new Set((await storm).slice(101))).toEqual(new Set(['refused at 5000']));
    expect([(await late)[0], (await late)[60]]).toEqual(['served', 'refused at 5001']);
  });

  it('refuses at once while a line stands still, and no longer once it moves', async () => {
    const first = Promise.all([run(20_000), run(1)]);
    await jest.advanceTimersByTimeAsync(6000);
    expect(await run(1)).toBe('refused at 6000');
    await jest.runAllTimersAsync();
    const later = runMany(50, 1);
    await jest.runAllTimersAsync();
    expect(await first).toEqual(['served', 'refused at 5000']);
    expect(new Set(await later)).toEqual(new Set(['served']));
  });
});

it('as a mutex, runs tasks one by one in their order, and refuses a line that is full', async () => {
  const mutex = new KeyedMutex(3);
  const steps: string[] = [];
  const run = (name: string) =>
    mutex.take('org', async () => {
      steps.push(name);
      await nextTurn();
      steps.push(name);
    });
  const all = Promise.all(['a', 'b', 'c'].map(run));
  await expect(run('d')).rejects.toMatchObject({ code: 'queue_full' });
  await all;
  await run('e');
  expect(steps.join('')).toBe('aabbccee');
});

it("keeps three of a pool's ten connections from one org", async () => {
  let asked = 0;
  const pool = { options: { max: 10 }, connect: () => (asked++, never()) };
  const database = new Database(pool as unknown as pg.Pool);
  jest.useFakeTimers({ doNotFake: ['setImmediate', 'nextTick'] });
  const last = Array.from({ length: 9 }, () => database.inOrg('noisy', never).catch(isOutage)).at(-1);
  void database.inOrg('quiet', never);
  await nextTurn();
  jest.runAllTimers();
  jest.useRealTimers();
  expect([asked, await last]).toEqual([7 + 1, true]);
});

it('shares the total between keys in turn, however many tasks one of them has queued', async () => {
  const semaphore = new KeyedSemaphore({ permits: 1, totalPermits: 1 });
  const order: string[] = [];

  await Promise.all([...'aaaabbc'].map((key) => semaphore.take(key, () => Promise.resolve(order.push(key)))));

  expect(order.join('')).toBe('aabcaba');
});
