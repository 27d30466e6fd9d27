import { partsOf, singular } from './grammar.js';
import { clausesOf } from './requests.js';
import { commonest, ENVIRONMENT, isFiller, isThing, verbOf } from './vocabulary.js';

/** Where a value stands in a command or a path. */
export interface Place {
  program: string;
  /** The word before its own. */
  previous: string;
  /** What its own word has before it. */
  prefix: string;
  suffix: string;
}

export const TICKET = /^[A-Z]{2,}-\d+$/;

const SHAPES: [string, RegExp][] = [
  ['environment', ENVIRONMENT],
  ['version', /^[v^~]?\d+\.\d+(?:\.[\dx]+)?(?:-[\w.]+)?$/],
  ['date', /^\d{4}-?\d\d-?\d\d$/],
  ['timestamp', /^\d{10,14}$/],
  ['commit', /^(?=.*\d)(?=.*[a-f])[\da-f]{7,40}$/],
  ['query', /^(?:select|update|insert|delete|alter|create) /i],
  ['url', /^https?:\/\//],
  ['email', /^[\w.+-]+@[a-z][\w-]*\.[a-z.]+$/i],
  ['ticket', TICKET],
  ['region', /^[a-z]{2}-[a-z]+-\d$/],
  ['host', /^(?:[\w-]+\.)+(?:com|net|org|io|dev|internal|local|test|example)$/],
];
const AFTER: [RegExp, string][] = [
  [/^(?:kubectl|helm) -n$/, 'namespace'],
  [/^git (?:-[bc]|checkout|switch|origin)$/, 'branch'],
  [/^(?:psql|pg_\w+) -d$|^(?:createdb|dropdb) /, 'database'],
  [/^(?:psql|mysql|sqlite3) -[ce]$/, 'query'],
  [/^docker (?:-t|push|pull)$/, 'image'],
  [/^cargo -p$/, 'crate'],
  [/^helm (?:upgrade|rollback|history|status|--install)$/, 'release'],
  [
    /^(?:npm|pip3?|poetry|uv|cargo|go|bundle|composer) (?:add|i|install|get|update|why|ls|require|remove)$/,
    'package',
  ],
  [/^(?:pytest|jest|vitest|rspec|mocha) | test$/, 'test'],
  [/ -h$/, 'host'],
  [/ -[uU]$/, 'user'],
  [/ -f$/, 'file'],
  [/ (?:-o|>)$/, 'output'],
  [/ cd$/, 'folder'],
];

const slug = (text: string) =>
  text
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '-')
    .replace(/^-|-$/g, '');

function namesAt({ program, previous, prefix, suffix }: Place): [string, number][] {
  const key = /([A-Za-z][\w-]*)=["']?$/.exec(prefix)?.[1];
  const folder = (/([A-Za-z]{3,}s)\/(?:[\w-]+\/)?$/.exec(prefix) ?? /([A-Za-z]{3,})\/$/.exec(prefix))?.[1];
  const isWhole = /^["']?$/.test(prefix);
  const known = isWhole && AFTER.find(([pattern]) => pattern.test(`${program} ${previous}`))?.[1];
  const names: [string | false | undefined, number][] = [
    [key, /^["']?$/.test(suffix) ? 4 : 1],
    [/^\.[a-z]{1,4}$/.test(suffix) && 'file', 1.5],
    [program === 'helm' && /^[a-z][\w-]*$/.test(previous) && 'revision', 0.5],
    [isWhole && /^--(?!no-)\w[\w-]+$|^-[A-Z][a-z]\w+$/.test(previous) && partsOf(previous).join('-'), 4],
    [known, 4.2],
    [
      folder && !/^(?:src|lib|tmp|com)$/.test(folder) && singular(folder.replace(/^deploy$/, 'deployment')),
      folder?.endsWith('s') ? 4.1 : 3,
    ],
    [isWhole && /^[a-z]{3,}$/.test(previous) && isThing(previous) && singular(previous), 2],
  ];
  return names.flatMap(([name, score]) => (name && slug(name) ? [[slug(name), score]] : []));
}

/** The noun that several prompts put beside the value, as in "the billing service". */
function nameInPrompts(values: Map<number, string>, requests: string[]): string | undefined {
  const nouns = [...values].flatMap(([run, value]) =>
    clausesOf((requests[run] ?? '').replaceAll('`', '').replaceAll(value, 'thevalue')).flatMap((words) => {
      const at = words.indexOf('thevalue');
      return at < 0 ? [] : [words[at + 1] ?? '', words[at - 1] ?? ''];
    }),
  );
  const [noun, count = 0] =
    commonest(
      nouns.filter(
        (word) => /^[a-z]+$/.test(word) && !isFiller(word) && !verbOf(word) && !ENVIRONMENT.test(word),
      ),
    ) ?? [];
  return count > 1 ? noun : undefined;
}

/** The names that fit a value, best first: by its shape, its flag, its position and the prompts. */
export function namesFor(values: Map<number, string>, places: Place[], requests: string[]): string[] {
  const all = [...values.values()];
  const most = (pattern: RegExp) => all.filter((value) => pattern.test(value)).length * 2 > all.length;
  const names = places.flatMap(namesAt);
  const shape = SHAPES.find(([, pattern]) => most(pattern))?.[0];
  const said = nameInPrompts(values, requests);
  if (shape) names.push([shape, shape === 'environment' || shape === 'ticket' ? 4.3 : 3.9]);
  if (said) names.push([said, 2.5]);
  // As a last resort, a value is named after the program that takes it.
  const taker = partsOf(places[0]?.program ?? '').find((word) => !verbOf(word) && !isFiller(word));
  if (taker && most(/^\d+$/)) names.push([`${taker}-id`, 0.4]);
  names.push([most(/^\d+$/) ? 'number' : most(/\/|\.[a-z]{1,4}$/) ? 'path' : 'name', 0]);
  return [...new Set(names.sort((left, right) => right[1] - left[1]).map(([name]) => name))];
}
