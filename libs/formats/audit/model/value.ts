import { ENVIRONMENT, sensitiveVariable, type Sensitive } from './sensitive.js';
import { serviceNamed } from './services.js';

/** How downloaded content arrived, from the least to the most alarming. */
const TRANSPORTS = ['secure', 'insecure', 'socket'] as const;
export type Transport = (typeof TRANSPORTS)[number];

const MAX_SECRETS = 8;

/** Where a value came from. */
export interface Origins {
  download?: Transport | undefined;
  /** What is sensitive in it. Never empty. */
  secret?: readonly Sensitive[] | undefined;
  /** It is what a shell printed while taking orders from its input. */
  session?: boolean | undefined;
  /** How the part of it begins that came out of a decoder. */
  decoded?: string | undefined;
}

/** What is known of a piece of data without running anything. */
export interface Value extends Origins {
  /** Each part that only a run would reveal is one private-use character. */
  text: string;
}

export const GAP = '\uE000';
export const UNKNOWN: Value = { text: GAP };
export const NOTHING: Value = { text: '' };

export function hasGap(text: string): boolean {
  return /[\uE000-\uF8FF]/.test(text);
}

export function isOnlyGaps(text: string): boolean {
  return /^[\uE000-\uF8FF]+$/.test(text);
}

/** Stands for the workspace's folder. */
export const WORKSPACE = '\uF8FE';
const WORKSPACE_NAME = /^(?:PWD|CLAUDE_PROJECT_DIR|GITHUB_WORKSPACE|CI_PROJECT_DIR)$/;
const GAPS_OF_A_KIND = 3191;

/** The same name always gives the same gap, so `curl -o $f` and `sh $f` are seen to mean one file. */
export function gapFor(name: string): string {
  if (WORKSPACE_NAME.test(name)) return WORKSPACE;
  let code = 0;
  for (let index = 0; index < name.length; index++)
    code = (code * 31 + name.charCodeAt(index)) % GAPS_OF_A_KIND;
  return String.fromCharCode((/^[A-Z\d]+_[A-Z\d_]+$/.test(name) ? 0xec80 : 0xe001) + code);
}

/** Whether a gap in the text stands for a setting, such as `VAULT_ADDR`. */
export function hasSetting(text: string): boolean {
  return /[\uEC80-\uF8FD]/.test(text);
}

/** A value as the variable `name` holds it. The name may say whose token it is. */
export function named(name: string, value: Value): Value {
  const held = { ...value, text: value.text.replaceAll(GAP, gapFor(name)) };
  const token = value.secret && sensitiveVariable(name);
  if (!token?.owners?.length) return held;
  return mapSecrets(held, (thing) => {
    if (thing.kind === 'selection') return token;
    const isUnlisted = thing.kind === 'token' && !thing.owners?.some(serviceNamed);
    return isUnlisted
      ? { ...thing, owners: [...new Set([...(token.owners ?? []), ...(thing.owners ?? [])])].slice(0, 8) }
      : thing;
  });
}

/** A value with the given text and the worst origins of its sources. */
export function derive(text: string, sources: readonly Origins[]): Value {
  const value: Value = { text };
  for (const { download, secret, session, decoded } of sources) {
    if (download && (!value.download || TRANSPORTS.indexOf(download) > TRANSPORTS.indexOf(value.download))) {
      value.download = download;
    }
    if (secret) value.secret = value.secret ? merged(value.secret, secret) : secret;
    if (session) value.session = true;
    if (decoded !== undefined) value.decoded ??= decoded;
  }
  return value;
}

export function join(values: readonly Value[], separator = ''): Value {
  let joined: string | undefined;
  for (const { text } of values) joined = joined === undefined ? text : joined + separator + text;
  return derive(joined ?? '', values);
}

export function literal(text: string): Value {
  return { text };
}

function merged(first: readonly Sensitive[], second: readonly Sensitive[]): readonly Sensitive[] {
  const added = second.filter(
    ({ what, kind, isLogin }) =>
      !first.some((had) => had.what === what && had.kind === kind && had.isLogin === isLogin),
  );
  if (added.length === 0) return first;
  // Many harmless tokens must not crowd out one that matters.
  const weight = ({ kind, owners }: Sensitive) => (kind !== 'token' ? 2 : Math.min(1, owners?.length ?? 0));
  return [...first, ...added].sort((a, b) => weight(b) - weight(a)).slice(0, MAX_SECRETS);
}

/** An unknown value that holds this. */
export function holding(thing: Sensitive | undefined): Value {
  return thing ? { text: GAP, secret: [thing] } : UNKNOWN;
}

export const WHOLE_ENVIRONMENT = holding(ENVIRONMENT);

/** The value of an environment variable that no command has set. */
export function environmentVariable(name: string): Value {
  return { ...holding(sensitiveVariable(name)), text: gapFor(name) };
}

export function holds({ secret }: Origins, ...kinds: Sensitive['kind'][]): boolean {
  return secret?.some(({ kind }) => kinds.includes(kind)) ?? false;
}

/** A value with each sensitive thing in it changed, or dropped. */
export function mapSecrets(value: Value, change: (thing: Sensitive) => Sensitive | undefined): Value {
  if (!value.secret) return value;
  const secret = value.secret.flatMap((thing) => change(thing) ?? []);
  return { ...value, secret: secret.length > 0 ? secret : undefined };
}

/** A value as a header or an option for logging in carries it. */
export function asLogin(value: Value): Value {
  return mapSecrets(value, (thing) => ({ ...thing, isLogin: true }));
}

/** One entry picked out of a value. With its `key`, that of written settings or of the environment is known. */
export function entryOf(value: Value, key?: string): Value {
  const entry = mapSecrets(value, (thing) => {
    if (thing.kind !== 'environment' && thing.kind !== 'selection') return thing;
    return key === undefined ? undefined : sensitiveVariable(key);
  });
  return { ...entry, text: settingIn(value.text, key ?? '') ?? GAP, decoded: undefined };
}

/** What code that is not known makes of a value. A client that is given a token does not return it. */
export function resultOf(value: Value): Value {
  const result = mapSecrets(value, (thing) =>
    /^(?:credentials|conversation|private)$/.test(thing.kind) ? thing : undefined,
  );
  return { ...result, text: GAP, decoded: undefined };
}

/** The value of a key in JSON, YAML, TOML or a file of variables. */
function settingIn(text: string, key: string): string | undefined {
  if (text.length < 4 || !/^[\w-]{1,64}$/.test(key)) return undefined;
  return new RegExp(`(?<![\\w-])${key}["']? {0,8}[:=] {0,8}["']?([^\\s"',{[]+)`).exec(text)?.[1];
}
