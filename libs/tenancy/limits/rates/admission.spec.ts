import { EventEmitter } from 'node:events';
import { jest } from '@jest/globals';
import type { FastifyReply } from 'fastify';
import { Admission } from './admission.js';

afterEach(() => jest.useRealTimers());

it('cuts off a client that falls silent after its place has expired, and then stops watching', async () => {
  jest.useFakeTimers();
  const socket = { destroyed: false };
  const raw = Object.assign(new EventEmitter(), { socket, writableLength: 0, setTimeout: jest.fn() });
  const reply = { raw, request: { socket, raw: { complete: true } } } as unknown as FastifyReply;
  const identifyAgain = () => Promise.resolve();
  await new Admission().enter({ party: 'org', weight: 'heavy', reply, isPatient: false, identifyAgain });

  await jest.advanceTimersByTimeAsync(6000);
  expect(raw.setTimeout).not.toHaveBeenCalled();
  Object.assign(raw, { headersSent: true, writableLength: 1 });
  await jest.advanceTimersByTimeAsync(1000);
  expect(raw.setTimeout.mock.calls).toEqual([[120_000]]);
  expect(jest.getTimerCount()).toBe(0);
});
