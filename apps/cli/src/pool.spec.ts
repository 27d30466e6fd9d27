import { mapConcurrently } from './pool.js';

it('keeps the order and the width', async () => {
  let running = 0;
  let most = 0;
  const results = await mapConcurrently([5, 1, 3, 0, 2], 2, async (turns) => {
    most = Math.max(most, ++running);
    for (let turn = 0; turn < turns; turn++) await Promise.resolve();
    running--;
    return turns * 10;
  });
  expect([results, most]).toEqual([[50, 10, 30, 0, 20], 2]);
});

it('begins nothing after a failure', async () => {
  const begun: number[] = [];
  const work = async (item: number) => {
    begun.push(item);
    throw new Error(`item ${item}`);
  };
  await expect(mapConcurrently([1, 2, 3, 4], 2, work)).rejects.toThrow('item 1');
  expect(begun).toEqual([1, 2]);
});
