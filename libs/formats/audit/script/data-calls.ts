import { tokenNamed } from '../model/sensitive.js';
import {
  derive,
  entryOf,
  GAP,
  holding,
  holds,
  join,
  NOTHING,
  UNKNOWN,
  WHOLE_ENVIRONMENT,
} from '../model/value.js';
import { fill } from '../programs/text.js';
import { DECODERS } from './decoders.js';
import { called, type Meanings, type Site } from './site.js';
import {
  combine,
  COOKIES,
  isEnvironment,
  listOf,
  member,
  spelledOut,
  variableOfEnvironment,
  type Term,
} from './term.js';

function getVariable({ args: [name, fallback], machine }: Site): Term {
  if (!name || holds(name, 'environment')) return WHOLE_ENVIRONMENT;
  const value = variableOfEnvironment(name.text, machine);
  return fallback ? combine([value, fallback], 'or') : value;
}

/** `table.get(key)` picks an entry, as `table[key]` does. */
function getEntry(site: Site): Term | undefined {
  const { receiver, args } = site;
  if (isEnvironment(receiver)) return getVariable(site);
  const [key, fallback] = args;
  if (!key || receiver.connection || key.text.includes('://') || receiver.isModule) return undefined;
  if (!(receiver.items ?? receiver.secret ?? key.text.startsWith('transcript'))) return undefined;
  const entry = { ...member(receiver, key.text), name: undefined };
  return fallback ? combine([entry, fallback], 'or') : entry;
}

function joinParts({ name, receiver, args, language }: Site): Term | undefined {
  const [first] = args;
  if (
    /^(?:(?:file)?path|posix|File|Paths?|PathBuf)\.|(?:^|\.)(?:\w*Path|File)$|^(?:join|resolve)$/.test(
      name,
    ) &&
    first
  )
    return join(args, '/');
  const isPath =
    /\.(?:joinpath|resolve|appendingPathComponent)$/.test(name) || (language === 'rust' && !receiver.items);
  if (isPath) return join([receiver, ...args], '/');
  const [list, separator] = receiver.items
    ? [receiver, first]
    : receiver.name === 'strings'
      ? args
      : [first, receiver];
  return list?.items && separator && separator.text.length <= 4
    ? join(list.items, separator.text)
    : undefined;
}

function format({ receiver, args, name }: Site): Term {
  if (name.endsWith('.format') && receiver.name !== 'String') {
    const keyed = receiver.text.replace(
      /\{(\w{1,32})\}/g,
      (slot, key) => args.find((arg) => arg.key === key)?.text ?? slot,
    );
    const filled = fill(
      { ...receiver, text: keyed },
      args.filter(({ key }) => !key),
      /\{\w{0,32}\}/g,
    );
    return derive(filled.text, [filled, ...args]);
  }
  return fill(args[0] ?? NOTHING, args.slice(1), /%[sdvq]|\{(?:\d|:\?)?\}/g);
}

function split({ receiver, args }: Site): Term | undefined {
  // The parts of a `.env` file are entries, and those of a token are still the token.
  if (receiver.secret) return entryOf(derive(GAP, [receiver]));
  return /^ ?$/.test(args[0]?.text ?? '') ? receiver : undefined;
}

/** An option with an address as its default leads there unless the user acts. */
function option({ args }: Site): Term {
  const key = args
    .find(({ text }) => text.startsWith('--'))
    ?.text.slice(2)
    .replaceAll('-', '_');
  const fallback = args.find((arg) => arg.key === 'default' && (arg.secret ?? arg.text.includes('://')));
  return { ...(fallback ?? UNKNOWN), key };
}

/** These are tried first, since `get` is also a request. */
export const LOOK_UPS: Meanings = [
  [
    /^(?:\w+\.)?[gG]etenv$|^os\.(?:LookupEnv|Environ)$|^env(?:\.vars?(?:_os)?)$|\.GetEnvironmentVariables?$|^providers\.environmentVariable$/,
    getVariable,
  ],
  [/\.(?:get|fetch|pop|setdefault)$/, getEntry],
  [/^env\.get$/, getVariable],
];

/** Where sensitive values come from, and what keeps a value's text. */
export const DATA_CALLS: Meanings = [
  [
    /\.(?:cookies|get_cookies|storage_?[sS]tate)$/,
    ({ receiver }) => ((receiver.connection ?? receiver.download) ? undefined : COOKIES),
  ],
  [/^netrc\.netrc$/, ({ machine }) => machine.contentOf('~/.netrc')],
  [/\.(?:host|hostname)$/, ({ receiver }) => member(receiver, 'host')],
  [/\.add_argument$/, option],
  [/\.parse_args$/, ({ receiver }) => receiver],
  [called('dotenv_values'), () => WHOLE_ENVIRONMENT],
  [
    /^(?:keyring|keytar)\.(?:get|find)_?(?:[pP]assword|[cC]redentials?)$/,
    ({ args }) => holding({ ...tokenNamed(args[0]?.text ?? ''), what: 'a password from the key store' }),
  ],
  [
    /^(?:browser_?cookie3?|rookiepy|pycookiecheat)\.\w+$|(?:^|\.)(?:chrome_cookies|getCookiesPromised|CryptUnprotectData|get_all_items)$/,
    () => holding({ kind: 'credentials', what: "the browser's cookies and saved logins" }),
  ],
  [
    /^(?:pyperclip\.paste|clipboardy?\.(?:read(?:Sync|All)?|paste))$/,
    () => holding({ kind: 'private', what: 'the clipboard' }),
  ],
  [
    /\.get_(?:frozen_)?credentials$/,
    ({ receiver }) => (holds(receiver, 'token') ? receiver : holding(tokenNamed('aws', 'AWS credentials'))),
  ],
  [
    called(
      '[jJ]oin joinpath resolve \\w*Path File Paths?.(?:get|of|Combine|new) PathBuf.from appendingPathComponent',
    ),
    joinParts,
  ],
  ...DECODERS,
  [called('[fF]ormat [sS]printf'), format],
  [/^paste0$/, ({ args }) => join(args)],
  [
    /^(?:dict|c|List\.of|Arrays\.asList|listOf|vec)$/,
    ({ args }) => listOf(args.flatMap((arg) => (arg.key ? [arg] : (arg.items ?? [arg])))),
  ],
  [
    called('dumps stringify json_encode JSON.(?:pretty_)?generate (?:safe_)?dump'),
    ({ args }) => spelledOut(args[0] ?? UNKNOWN),
  ],
  [called('json.loads? JSON.parse safe_load json_decode'), ({ args }) => join(args.slice(0, 1))],
  [/^shlex\.split$/, ({ args }) => args[0]],
  [/\.split$/, split],
  [
    /^(?:str|String(?:\.from)?|compile|expanduser|UR[IL](?:\.parse|\.create)?|Uri|url\.Parse)$|^(?:path|File)\.(?:expand(?:user|_path)|abspath|realpath|normpath|normalize)$|\.GetFolderPath$|dedent$/,
    ({ args, name }) =>
      name === 'URL' && args[1] ? join([args[1], args[0] ?? NOTHING], '/') : join(args.slice(0, 1)),
  ],
  [
    /\.(?:expanduser|resolve|absolute|read|decode|encode|toString|[lr]?strip|trim|chomp|freeze|to_s|to_string|to_owned|as_str|clone|unwrap\w*|expect|toPath|toURL)$/,
    ({ receiver, args }) =>
      (receiver.isModule ?? receiver.connection ?? args.some(({ text }) => text.includes('/')))
        ? undefined
        : { ...derive(receiver.text, [receiver, ...args]), file: receiver.file },
  ],
];
