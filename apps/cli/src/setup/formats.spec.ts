import fc from 'fast-check';
import { parse as parseJsonc } from 'jsonc-parser';
import { stringify } from 'smol-toml';
import { jsonFormat } from './json-format.js';
import { tomlFormat } from './toml-format.js';

const plain = (value: unknown): unknown => JSON.parse(JSON.stringify(value));
const key = fc.constantFrom('a', 'b', 'c d', 'e.f', '[g]');
const text = fc.constantFrom('', 'x', '// no, comment', '/* nor, this */', '\n[table]\n', '# é "\\', '}]');

describe('JSON', () => {
  const value = fc.oneof(text, fc.array(text, { maxLength: 3 }), fc.dictionary(key, text));
  const filler = fc.constantFrom('', ' ', '\n', '\r\n\t', '/* a, b */', ' // c, ] }\n');
  /** Any layout of any settings, with comments between any two tokens. */
  const file = fc
    .tuple(
      fc.dictionary(key, value),
      fc.array(text, { maxLength: 3 }),
      fc.infiniteStream(filler),
      fc.boolean(),
    )
    .map(([others, list, fillers, hasTrailingCommas]) => {
      const settings = { ...others, list };
      const tokens = JSON.stringify(settings).match(/"(?:[^"\\]|\\.)*"|./g) ?? [];
      const spaced = tokens.map((token, at) => {
        const comma = hasTrailingCommas && /^[\]}]$/.test(token) && !/^[[{]$/.test(tokens[at - 1] ?? '');
        return (comma ? ',' : '') + String(fillers.next().value) + token;
      });
      return { settings, source: spaced.join(''), hasTrailingCommas };
    });

  it('adds and removes in any layout, and keeps each comment', () => {
    fc.assert(
      fc.property(file, fc.nat(), ({ settings, source, hasTrailingCommas }, pick) => {
        const read = (edited: string) => {
          const errors: [] = [];
          const parsed: unknown = parseJsonc(edited, errors, { allowTrailingComma: hasTrailingCommas });
          expect(errors).toEqual([]);
          return parsed;
        };
        const added = jsonFormat.add(jsonFormat.append(source, ['list'], { n: 1 }), ['new', 'hive'], [2]);
        expect(read(added)).toEqual({ ...settings, list: [...settings.list, { n: 1 }], new: { hive: [2] } });
        const back = jsonFormat.remove(jsonFormat.remove(added, ['new']), ['list', settings.list.length]);
        expect(back.replace(/\s/g, '').replace(/,(?=(\/\*a,b\*\/|\/\/c,]})*[\]}])/g, '')).toBe(
          source.replace(/\s/g, '').replace(/,(?=(\/\*a,b\*\/|\/\/c,]})*[\]}])/g, ''),
        );
        const names = Object.keys(settings);
        const name = String(names[pick % names.length]);
        expect(read(jsonFormat.remove(source, [name]))).toEqual({ ...settings, [name]: undefined });
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  it("follows the file's indentation and line ends, and leaves a comment on its line", () => {
    const source = '{\r\n\t"allow": ["a"],\r\n\t"n": 1.0 // why\r\n}';
    expect(jsonFormat.add(jsonFormat.append(source, ['allow'], 'b'), ['x', 'y'], 2)).toBe(
      '{\r\n\t"allow": ["a", "b"],\r\n\t"n": 1.0, // why\r\n\t"x": {\r\n\t\t"y": 2\r\n\t}\r\n}',
    );
  });

  it.each([
    ['{\n"a": 1\n"b": 2}', 'it is not valid JSON (comma expected)', 3],
    ['[]', 'it must hold a JSON object', 1],
    ['{\n"hooks": []}', '"hooks" must be an object', 2],
    ['{"hooks": {\n\n"Stop": null}}', '"hooks.Stop" must be an array', 3],
  ])('refuses %j', (source, message, line) => {
    expect(() => jsonFormat.append(source, ['hooks', 'Stop'], 1)).toThrow(
      expect.objectContaining({ message, line }),
    );
  });
});

describe('TOML', () => {
  const PATH = ['mcp_servers', 'hive'];

  it('takes out exactly the table that it added', () => {
    const table = fc.dictionary(key, fc.oneof(text, fc.array(text), fc.dictionary(key, text)));
    fc.assert(
      fc.property(fc.dictionary(key, table), text, fc.constantFrom('\n', '\r\n'), (tables, word, eol) => {
        const source =
          `# mine\ntext = '''\n[mcp_servers.hive]\n'''\n${stringify(tables)}\n# end\n`.replaceAll('\n', eol);
        const added = tomlFormat.add(source, PATH, { args: [word], env: { word } });
        expect(plain(tomlFormat.parse(added).mcp_servers)).toEqual({ hive: { args: [word], env: { word } } });
        expect(tomlFormat.remove(added, PATH)).toBe(source);
      }),
      { seed: 1 },
    );
  });

  it.each([
    [
      '[mcp_servers]\nhive = { url = "u" }\nother = { url = "o" }\n',
      '[mcp_servers]\nother = { url = "o" }\n',
    ],
    ['mcp_servers.hive.url = "u"\nmodel = "m"\n', 'model = "m"\n'],
    [
      '[ mcp_servers."hive" ]\nargs = [\n  ["x"],\n]\n# next\n[b]\n[mcp_servers.hive.env]\nA = "1"',
      '# next\n[b]\n',
    ],
  ])('removes a table that is written as %j', (source, rest) => {
    expect(tomlFormat.remove(source, PATH)).toBe(rest);
  });

  it('refuses what it cannot change, without quoting the file', () => {
    expect(() => tomlFormat.add('mcp_servers = { a = { url = "u" } }', PATH, { a: 1 })).toThrow(
      'as a [table]',
    );
    expect(() => tomlFormat.parse('a = 1\ntoken = secret')).toThrow(
      expect.objectContaining({ line: 2, message: expect.not.stringContaining('secret') as string }),
    );
  });
});
