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
