import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { CpuLimit, noteStart } from './thread-cpu.js';

it('does not count the time in which the task gets no CPU', async () => {
  const limit = new CpuLimit(200);
  noteStart(limit.meter);
  await sleep(450);
  limit.end();
  expect([limit.isExceeded, limit.signal.aborted]).toEqual([false, false]);
});

it('aborts a task that has used its CPU', async () => {
  const limit = new CpuLimit(20);
  const aborted = once(limit.signal, 'abort');
  noteStart(limit.meter);
  while (!limit.signal.aborted) await new Promise(setImmediate);
  await aborted;
  expect(limit.isExceeded).toBe(true);
});
