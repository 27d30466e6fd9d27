import { compare } from './compare.js';

const served = (key, digest, version = 1) => ({ key, digest, version });

it('tells what has happened to each key, by its files, with what was served then first', () => {
  const then = [served('rolled-back', 'a'), served('gone', 'b'), served('edited', 'c')];
  const now = [served('new', 'd'), served('edited', 'e', 2), served('rolled-back', 'a', 3)];
  expect(compare(then, now).map(({ key, change }) => `${key} ${change}`)).toEqual([
    'edited changed',
    'gone withdrawn',
    'rolled-back same',
    'new added',
  ]);
});
