import { ApiError, problemOf } from '#libs/shared/client';
import { sendInBatches } from './batches.js';

const keys = Array.from({ length: 130 }, (_, number) => `skill-${number}`);

it('sends again what the server did not begin, and keeps the order', async () => {
  const problem = { ...problemOf('queue_full', 'Send it again.', 429), reason: 'not_begun' };
  const sizes: number[] = [];
  const answered = await sendInBatches(keys, async (some) => {
    sizes.push(some.length);
    return { items: some.map((key, at) => (at < 60 ? { key, result: key } : { key, problem })) };
  });
  expect(sizes).toEqual([100, 40, 30]);
  expect(answered).toEqual(keys.map((key) => [key, key]));
});

it("gives a request's failure to its items alone, and stops when the key is refused", async () => {
  const failing = (code: string) => async (some: string[]) => {
    if (some.length === 100) throw new ApiError(problemOf(code, 'No.'));
    return { items: some.map((key) => ({ key, result: key })) };
  };
  const answered = await sendInBatches(keys, failing('internal_error'));
  expect(answered.map(([, result]) => result instanceof ApiError)).toEqual(keys.map((_, at) => at < 100));
  await expect(sendInBatches(keys, failing('unauthorized'))).rejects.toThrow('No.');
});
