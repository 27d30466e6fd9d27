import { ApiError } from '#libs/shared/client';
import { MAX_BATCH_ITEMS, type Batch } from '#libs/shared/contracts';
import { chunks } from '#libs/shared/kernel';
import { concernsOneRequest } from './failure.js';

/** Each item with its result, or with the error that a request of its own would have failed with. */
export type Answered<Item, Result> = [Item, Result | ApiError][];

/** Sends items to a batch route, as many at a time as it takes, and again those that the server did not get to. */
export async function sendInBatches<Item, Result>(
  items: readonly Item[],
  send: (some: Item[]) => Promise<Batch<Result>>,
): Promise<Answered<Item, Result>> {
  const answered: Answered<Item, Result> = [];
  for (const some of chunks(items, MAX_BATCH_ITEMS)) {
    try {
      const begun = (await send(some)).items.filter(({ problem }) => problem?.reason !== 'not_begun');
      for (const [at, { result, problem }] of begun.entries())
        answered.push([some[at] as Item, problem ? new ApiError(problem) : (result as Result)]);
      answered.push(...(await sendInBatches(some.slice(begun.length), send)));
    } catch (error) {
      if (!concernsOneRequest(error)) throw error;
      for (const item of some) answered.push([item, error]);
    }
  }
  return answered;
}
