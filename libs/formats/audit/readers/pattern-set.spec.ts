import fc from 'fast-check';
import { PatternSet } from './pattern-set.js';

const joined = (parts: fc.Arbitrary<string>, maxLength: number, between = '') =>
  fc.array(parts, { minLength: 1, maxLength }).map((each) => each.join(between));

const ATOMS = String.raw`a b k S ab _ 1 é 记 ─ \. \n \s \S \d \w \x61 [ab] [a-c] [^a] [\s.] [\d_-] .`.split(
  ' ',
);
const quantified = (item: fc.Arbitrary<string>) =>
  fc.tuple(item, fc.constantFrom('', '', '', '?', '*', '+?', '{2}', '{0,2}')).map((each) => each.join(''));
const atom = quantified(fc.constantFrom(...ATOMS));
const choiceOf = (item: fc.Arbitrary<string>) => joined(joined(item, 4), 3, '|');
const plain = choiceOf(fc.constantFrom(...ATOMS, '\\b'));
const source = choiceOf(
  fc.oneof(
    atom,
    atom,
    fc.constantFrom('\\b', '\\B', '^', '$'),
    plain.chain((inner) => fc.constantFrom(`(${inner})`, `(?:${inner})?`, `(?!${inner})`, `(?<=${inner})`)),
  ),
);
const pattern = fc.tuple(source, fc.constantFrom('g', 'gi', 'gm', 'giu')).map((each) => new RegExp(...each));
const text = joined(
  fc.constantFrom(...Array.from('aabbABkKsSc_17.- \n\t\u00a0\u3000记忆─éÉ\u212a\u017f'), 'ab'),
  16,
);
const places = (matches: Iterable<RegExpExecArray>) =>
  Array.from(matches, (match) => [match.index, ...match]);

describe('a set of patterns', () => {
  it('finds what each pattern finds by itself', () => {
    const property = fc.property(fc.array(pattern, { maxLength: 3 }), fc.array(text), (patterns, texts) => {
      const set = new PatternSet();
      const searches = patterns.map((each) => set.add(each));
      for (const each of texts) {
        expect(searches.map((find) => places(find(each)))).toEqual(
          patterns.map((own) => places(each.matchAll(own))),
        );
        const first = patterns.map((own) => each.search(own)).filter((at) => at >= 0);
        expect(set.placesIn(each)).toEqual(expect.arrayContaining(first));
        expect(set.test(each)).toBe(patterns.some((own) => each.search(own) >= 0));
      }
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it('finds a match wherever it stands in a long text', () => {
    const find = new PatternSet().add(/\bneedle/g);
    for (let at = 4076; at < 4098; at++)
      expect(places(find(`${' '.repeat(at)}needle aneedle`))).toEqual([[at, 'needle']]);
  });
});
