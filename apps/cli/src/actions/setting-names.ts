import type { Settings, SettingsPatch } from '#libs/shared/contracts';
import { parseJson, quote } from '#libs/shared/kernel';
import { UsageError } from '../failure.js';

export interface Setting {
  section: string;
  name: string;
  value: unknown;
  /** The value that the server's environment imposes instead. */
  override?: unknown;
}

const BOOLEANS = new Map([
  ...['true', 'on', 'yes'].map((word) => [word, true] as const),
  ...['false', 'off', 'no'].map((word) => [word, false] as const),
]);

export const fullName = ({ section, name }: Setting): string => `${section}.${name}`;

const loosely = (name: string) => name.toLowerCase().replace(/[_-]/g, '');

export function listSettings({ flagOverrides, ...sections }: Settings): Setting[] {
  const overrides = new Map(Object.entries(flagOverrides).map(([name, value]) => [`flags.${name}`, value]));
  return Object.entries(sections).flatMap(([section, values]) =>
    Object.entries<unknown>({ ...values }).map(([name, value]) => ({
      section,
      name,
      value,
      override: overrides.get(`${section}.${name}`),
    })),
  );
}

/** By its full name or its last part, in camelCase, snake_case or kebab-case. */
export function findSetting(settings: Setting[], wanted: string): Setting {
  // Scripts rely on this short name, which several sections now have.
  if (loosely(wanted) === 'enabled') return findSetting(settings, 'auditLlm.enabled');
  const [setting, ...others] = settings.filter((candidate) =>
    [fullName(candidate), candidate.name].map(loosely).includes(loosely(wanted)),
  );
  if (setting && others.length === 0) return setting;
  throw new UsageError(
    `${quote(wanted)} names no single setting. There are: ${settings.map(fullName).join(', ')}.`,
  );
}

/** Any number of `name=value`, or one `name value`. */
export function splitChanges(words: string[]): [name: string, value: string][] {
  const [first = '', second] = words;
  if (words.length === 2 && second !== undefined && !first.includes('=')) return [[first, second]];
  return words.map((word) => {
    const at = word.indexOf('=');
    if (at < 1) throw new UsageError(`Write ${quote(word)} as name=value.`);
    return [word.slice(0, at), word.slice(at + 1)];
  });
}

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/** While one of these is null, its value does not show its type. */
const CLEARABLE_NUMBERS = ['policy.rolloutMinUsers'];

/** Any other text is left for the server to refuse. */
const numberIn = (text: string) => (NUMBER.test(text) && Number.isFinite(Number(text)) ? Number(text) : text);

/** Items between commas, or the JSON list that `settings get` prints, whose items may hold commas. */
function listIn(text: string, read: (item: string) => unknown): unknown {
  if (!text.startsWith('['))
    return text
      .split(',')
      .flatMap((item) => item.trim() || [])
      .map(read);
  const list = parseJson(text);
  if (!list) throw new UsageError(`${quote(text)} is no JSON list. Write a,b or '["a","b"]'.`);
  return list;
}

/** An empty text, or the `null` that `settings get` prints, clears a setting that can be cleared. */
function valueFor(setting: Setting, text: string): unknown {
  const { value: current } = setting;
  const isCleared = text === '' || text === 'null';
  if (Array.isArray(current)) return listIn(text, typeof current[0] === 'number' ? numberIn : String);
  if (CLEARABLE_NUMBERS.includes(fullName(setting))) return isCleared ? null : numberIn(text);
  if (typeof current === 'number') return numberIn(text);
  if (typeof current !== 'boolean') return isCleared ? null : text;
  const value = BOOLEANS.get(text.toLowerCase());
  if (value === undefined) throw new UsageError(`${fullName(setting)} is true or false, not ${quote(text)}.`);
  return value;
}

const FIELDS_BY_MAP = {
  providers: ['type', 'baseUrl', 'apiKey', 'accessKeyId'],
  'sources.credentials': ['username', 'token'],
};

/** Providers and credentials are named by the user, so they need not exist yet. A host has dots of its own. */
function pathInMap(name: string, mayLackField: boolean): string[] | undefined {
  const [map, fields] = Object.entries(FIELDS_BY_MAP).find(([known]) => name.startsWith(`${known}.`)) ?? [];
  if (!map || !fields) return undefined;
  const member = name.slice(map.length + 1).split('.');
  const field = member.length > 1 && fields.find((known) => loosely(known) === loosely(member.at(-1) ?? ''));
  if (field) return [...map.split('.'), member.slice(0, -1).join('.'), field];
  if (mayLackField && (map !== 'providers' || member.length === 1))
    return [...map.split('.'), member.join('.')];
  throw new UsageError(`${quote(name)} does not end in a field. End it with one of: .${fields.join(', .')}.`);
}

function withValue(tree: unknown, [step, ...rest]: string[], value: unknown): unknown {
  if (step === undefined) return value;
  const branches = new Map(Object.entries(tree ?? {}));
  return Object.fromEntries(branches.set(step, withValue(branches.get(step), rest, value)));
}

/** The setting that a change shows up in. */
export const settingChangedBy = (settings: Setting[], name: string): Setting | undefined => {
  const [section, member] = pathInMap(name, true) ?? [];
  return section
    ? settings.find((setting) => setting.section === section && setting.name === member)
    : findSetting(settings, name);
};

export function patchOf(settings: Setting[], changes: [string, string][]): SettingsPatch {
  return changes.reduce((patch: SettingsPatch, [name, text]) => {
    const path = pathInMap(name, text === '');
    if (path) return withValue(patch, path, text || null) as SettingsPatch;
    const setting = findSetting(settings, name);
    return withValue(patch, [setting.section, setting.name], valueFor(setting, text)) as SettingsPatch;
  }, {});
}
