import { retryDelay } from './retry.js';

it('waits at least as long as the server asks', () => {
  expect(retryDelay(0, '2')).toBeGreaterThanOrEqual(2000);
});

it('spreads those who were told the same time', () => {
  const delays = Array.from({ length: 200 }, () => retryDelay(0, '10') ?? 0);
  expect(Math.max(...delays) - Math.min(...delays)).toBeGreaterThan(2500);
});

it('reads Retry-After as a date too', () => {
  expect(retryDelay(0, 'Fri, 01 Jan 2100 00:00:00 GMT')).toBeNull();
});

it.each([null, 'soon', 'Mon, 01 Jan 2001 00:00:00 GMT'])('backs off on its own given %s', (retryAfter) => {
  expect(retryDelay(0, retryAfter)).toBeLessThanOrEqual(100);
  expect(retryDelay(3, retryAfter)).toBeGreaterThanOrEqual(400);
});
