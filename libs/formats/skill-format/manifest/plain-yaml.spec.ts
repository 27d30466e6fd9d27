import fc from 'fast-check';
import { readPlainYaml } from './plain-yaml.js';
import { parseYaml } from './yaml.js';

const key = fc.constantFrom('name', 'description', 'user-invocable', 'tags', 'metadata', 'x', 'true', 'Null');
const PIECES = ['a', 'Word', 'no', 'true', 'null', '1.0.0', '"a: b"', "'a #b'", 'é—', '\u00a0', '\t'];
const piece = fc.oneof(
  { weight: 3, arbitrary: fc.constantFrom(...PIECES) },
  fc.constantFrom(...Array.from(' :#"\'\\-[]{},&*!|>%@`1.')),
);
const value = fc.array(piece, { minLength: 1, maxLength: 3 }).map((pieces) => pieces.join(''));
const entry = fc.tuple(key, value).map((each) => each.join(': '));
const below = fc
  .tuple(
    fc.constantFrom('  ', '  ', '    '),
    fc.oneof(
      entry,
      value.map((each) => `- ${each}`),
    ),
  )
  .map((each) => `\n${each.join('')}`);
const collection = fc
  .tuple(key, fc.array(below, { maxLength: 2 }))
  .map(([name, lines]) => `${name}:${lines.join('')}`);
const frontmatter = fc.array(fc.oneof(entry, collection), { minLength: 1, maxLength: 2 });

describe('plain frontmatter', () => {
  it('is read as the parser reads it', () => {
    const sources = fc
      .sample(frontmatter, { seed: 1, numRuns: 10_000 })
      .map((fields) => `${fields.join('\n')}\n`);
    const plain = sources.filter(readPlainYaml);
    expect(plain.length).toBeGreaterThan(500);
    for (const source of plain)
      expect([source, parseYaml(source, 2)]).toEqual([
        source,
        { values: readPlainYaml(source), advice: [], strictYaml: true },
      ]);
  });
});
