import fc from 'fast-check';
import { Bag } from './bag.js';

it('holds what a Set would, in whatever order and however often items are taken out', () => {
  const property = fc.property(fc.array(fc.option(fc.nat(), { freq: 2 }), { maxLength: 60 }), (steps) => {
    const [bag, expected, removers] = [new Bag<number>(), new Set<number>(), []];
    for (const step of steps) {
      if (step === null || removers.length === 0) {
        expected.add(removers.length);
        removers.push(bag.add(removers.length));
      } else {
        expected.delete(step % removers.length);
        removers[step % removers.length]();
      }
      expect(bag.items().sort()).toEqual([...expected].sort());
      expect(bag.size).toBe(expected.size);
    }
  });
  fc.assert(property, { seed: 1 });
});
