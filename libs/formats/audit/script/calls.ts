import type { Call, Machine } from '../model/machine.js';
import {
  derive,
  entryOf,
  GAP,
  hasGap,
  join,
  literal,
  NOTHING,
  UNKNOWN,
  WHOLE_ENVIRONMENT,
  type Value,
} from '../model/value.js';
import { runCode } from '../programs/interpreters.js';
import { emulate, invoke } from '../programs/invoke.js';
import { download } from '../programs/network.js';
import { fill } from '../programs/text.js';
import { DECODERS } from './decoders.js';
import { variableOfEnvironment, type Term } from './term.js';
import type { Dialect } from './tokens.js';

/** A call in a script. */
export interface Site {
  /** The last two dotted names of the function. */
  name: string;
  receiver: Term;
  args: Term[];
  /** The start of the arguments as written, for flags and constants. */
  source: string;
  dialect: Dialect;
  machine: Machine;
}

/** Undefined leaves the call to the next entry that matches its name. */
export type Meaning = (site: Site) => Term | undefined;

const HTTP_CLIENT =
  /^(?:requests|httpx|aiohttp|urllib3|axios|got|ky|https?|superagent|needle|_?session|_?client|conn(?:ection)?)\.|(?:^|\.)(?:fetch|urlopen|Request|axios|got|sendBeacon)$/i;
const LOCAL_OPTION = /^(?:cert|verify|key|ca|agent|httpsAgent|ssl|context)$/;
/** Calls that hand on all of their data, in whatever form. Any other picks from it. */
const KEEPS_WHOLE =
  /(?:^|\.)(?:read\w*|\w*(?:en|de)code\w*|dumps?|stringify|dict|list|copy|items|values|entries|fromEntries|assign|to(?:String|Object)|bytes|repr|from|btoa|hex\w*|\w*compress|gzip\w*|\w*encrypt\w*|quote\w*|join|map|then|communicate|getvalue|URLSearchParams|Blob|BytesIO|StringIO)$/i;

const command = ({ machine }: Site, ...words: (string | Value)[]) => emulate(machine, words);

function asCall(program: string): Call {
  return { program, args: [], input: NOTHING };
}

/** The path that a call acts on: the `Path` before the dot, or else the first argument. */
function subject({ name, receiver, args }: Site): Term {
  const isMethod =
    /\.(?:(?:read|write)_(?:text|bytes)|symlink_to)$/.test(name) ||
    (name.startsWith('.') && /[/.~]/.test(receiver.text));
  return isMethod ? receiver : (args[0] ?? UNKNOWN);
}

/** The arguments, with the one that a keyword names as the first put first. */
function inOrder(args: Term[], first: string): Term[] {
  return args.toSorted((a, b) => Number(b.key === first) - Number(a.key === first));
}

function open(site: Site): Term | undefined {
  if (site.name === 'TCPSocket.open') return undefined;
  const path = subject(site);
  if (/^https?:/i.test(path.text))
    return /^(?:open|URI\.open|file_get_contents)$/.test(site.name) ? request(site) : UNKNOWN;
  const content = command(site, 'cat', literal(path.text));
  const writes =
    site.name.endsWith('WriteStream') ||
    site.args.some(({ text }) => /^(?:[wax][bt+]*|r[bt]?\+b?)$/.test(text));
  if (writes) site.machine.report({ ...asCall(''), redirects: [path.text] }, { writes: path.text });
  return { ...(writes ? UNKNOWN : content), file: path.text };
}

function writeFile(site: Site): Term {
  const path = subject(site);
  const content = (path === site.receiver ? site.args[0] : site.args[1]) ?? UNKNOWN;
  site.machine.report({ ...asCall('tee'), args: [path] });
  site.machine.write(path.text, content);
  return NOTHING;
}

function pour(from: Value, to: Term | undefined, { machine }: Site): Term | undefined {
  if (to?.file !== undefined) machine.write(to.file, from, true);
  else if (to?.connection) machine.report(asCall('nc'), { sends: from });
  else return undefined;
  return to;
}

function request(site: Site): Term | undefined {
  const { name, args, machine } = site;
  const given = args.flatMap((arg) => (arg.key === undefined && arg.items ? arg.items : [arg]));
  const spelledOut = args.filter(({ text }) => /^(?:https?|ftp):\/\//i.test(text));
  const isClient = HTTP_CLIENT.test(name) || site.receiver.connection === true;
  if (spelledOut.length === 0 && !isClient) return undefined;
  const sent = given.filter(({ key }) => !LOCAL_OPTION.test(key ?? ''));
  machine.report({ ...asCall('curl'), args: spelledOut }, { sends: derive(GAP, sent) });
  // `get` on a session or a client is as often a look-up in a table.
  const isDownload = spelledOut.length > 0 || !/^_?(?:session|client|conn\w*)\.get$/i.test(name);
  const body = derive(GAP, [download(spelledOut) ?? { download: args[0]?.download ?? 'secure' }]);
  return isDownload ? { ...body, connection: true } : UNKNOWN;
}

function retrieve(site: Site): Term {
  const [address = UNKNOWN, path = UNKNOWN] = site.args;
  return command(site, 'curl', address, '-o', path);
}

function connect({ machine }: Site): Term {
  machine.connected = true;
  return { text: GAP, download: 'socket', connection: true };
}

function spawn(site: Site): Term | undefined {
  const { name, machine } = site;
  const [first, second] = site.args;
  if (!first) return undefined;
  const options = site.args.flatMap((arg) => arg.items ?? [arg]);
  const input = options.find(({ key }) => key === 'input' || key === 'stdin') ?? NOTHING;
  const isList = (term?: Term) => term?.items?.every(({ key }) => key === undefined) ?? false;
  // Many things are called `run` or `exec`: only a known module's are sure to start a process.
  const isSure =
    /^(?:subprocess|os|pty|child_process|cp|shell(?:js)?)\.|(?:Sync|^system|[pP]open|check_\w+|^exec)$/.test(
      name,
    );
  if (!isSure && hasGap((first.items?.[0] ?? first).text.charAt(0))) return undefined;
  if (!isSure && /\.exec$/.test(name) && !first.text.includes(' ')) return undefined;
  if (isList(first)) return invoke(machine, first.items ?? [], input);
  if (isList(second))
    return invoke(machine, [first, ...(second?.items ?? []).slice(/\.execv/.test(name) ? 1 : 0)], input);
  if (/(?:spawn|execFile)(?:Sync)?$/.test(name) && second && !second.items && second.key === undefined) {
    return invoke(machine, [first, derive(GAP, [second])], input);
  }
  return runCode({ ...asCall('sh'), input }, machine, 'shell', first);
}

function evaluate(site: Site): Term | undefined {
  const { name, args, dialect, machine } = site;
  const code = name.endsWith('Function') ? args.at(-1) : args[0];
  if (!code || (name === 'exec' && dialect === 'javascript')) return undefined;
  runCode(asCall(dialect === 'python' ? 'python' : 'node'), machine, dialect, code);
  // In Perl, Ruby and PHP, `exec` takes a command line.
  return name === 'exec' ? undefined : UNKNOWN;
}

function load({ args: [path = UNKNOWN], machine }: Site): Term {
  const content = /^https?:/.test(path.text) ? (download([path]) ?? UNKNOWN) : machine.contentOf(path.text);
  // Node parses a local .json file, and runs none of it.
  if (/^[^:]*\.json$/.test(path.text)) return { ...content, text: GAP };
  machine.report(asCall('node'), { runs: content });
  return { text: GAP, name: path.text.slice(0, 64).replace(/^node:|\/promises$/g, '') };
}

function remove(site: Site): Term {
  const isRecursive = !/(?:^|\.)rm(?:dir)?(?:Sync)?$/.test(site.name) || /recursive|-[rR]/.test(site.source);
  return command(site, 'rm', isRecursive ? '-r' : '-f', ...site.args.filter(({ items }) => !items));
}

function changeMode(site: Site): Term {
  const octal = /\b0o?([0-7]{3,4})\b|['"]([0-7]{3,4}|[ugoa]*\+\w+)['"]/.exec(site.source);
  const symbolic = site.source.includes('S_ISUID')
    ? 'u+s'
    : /S_I(?:X|EXEC|RWX)/.test(site.source)
      ? '+x'
      : GAP;
  const path = site.args.length === 1 ? site.receiver : subject(site);
  return command(site, 'chmod', octal?.[1] ?? octal?.[2] ?? symbolic, path);
}

function joinParts({ name, receiver, args }: Site): Term | undefined {
  const [first] = args;
  if (/^(?:path|posix|File)\.|(?:^|\.)(?:\w*Path|resolve)$|^join$/.test(name) && first)
    return join(args, '/');
  if (name.endsWith('.joinpath')) return join([receiver, ...args], '/');
  const [list, separator] = receiver.items ? [receiver, first] : [first, receiver];
  return list?.items && separator && separator.text.length <= 4
    ? join(list.items, separator.text)
    : undefined;
}

function getVariable({ args, machine }: Site): Term {
  const name = args[0]?.text ?? '';
  machine.note({ kind: 'read', name });
  return variableOfEnvironment(name);
}

const MEANINGS: [RegExp, Meaning][] = [
  [
    /(?:^|\.)(?:open|read_(?:text|bytes)|read(?:Text)?File(?:Sync)?|create(?:Read|Write)Stream|file_get_contents)$|^File\.read$/,
    open,
  ],
  [/(?:^|\.)(?:write_(?:text|bytes)|(?:write|append)File(?:Sync)?)$/, writeFile],
  [/\.(?:write|end|send|sendall|sendto)$/, (site) => pour(join(site.args.slice(0, 1)), site.receiver, site)],
  [/\.pipe$/, (site) => pour(site.receiver, site.args[0], site)],
  [/(?:^|\.)(?:copyfileobj|pipeline)$/, (site) => pour(site.args[0] ?? UNKNOWN, site.args.at(-1), site)],
  [/^(?:\w+\.)?getenv$|^(?:environ|env)\.get$/, getVariable],
  [/(?:^|\.)(?:get|post|put|patch|request|Request|fetch|urlopen|axios|got|sendBeacon|post_form)$/, request],
  [/(?:^|\.)urlretrieve$/, retrieve],
  [
    /^(?:socket\.)?(?:socket|create_connection)$|^(?:net|tls)\.(?:connect|createConnection|Socket)$|^fsockopen$|^TCPSocket\./,
    connect,
  ],
  [
    /(?:^|\.)HTTPS?Connection$|^(?:requests|httpx|aiohttp)\.\w*(?:[sS]ession|Client)$|^axios\.create$/,
    () => ({ text: GAP, connection: true }),
  ],
  [
    /^(?:(?:window|global|globalThis|builtins)\.)?(?:eval|exec|Function)$|\.runIn\w+Context$|^vm\.Script$/,
    evaluate,
  ],
  [
    /(?:^|\.)(?:system|[pP]open|run(?:_?(?:cmd|command|shell))?|call|check_(?:call|output)|get(?:status)?output|exec(?:File|a|vp?|Async)?(?:Sync)?|spawn(?:Sync)?|sh|\$|shell_exec|create_subprocess_shell)$/,
    spawn,
  ],
  [/^(?:require|import|__import__|runpy\.run_path)$/, load],
  [
    /^getattr$/,
    ({ args }) => ({ text: GAP, name: `${args[0]?.name ?? ''}.${args[1]?.text.slice(0, 64) ?? ''}` }),
  ],
  [
    /(?:^|\.)(?:rmtree|rm(?:dir)?(?:Sync)?|rimraf(?:Sync)?|rm_rf?|removeSync|emptyDir(?:Sync)?)$|^rimraf\.sync$|^(?:fse?|fs-?[eE]xtra|Deno)\.remove$/,
    remove,
  ],
  [
    /(?:^|\.)symlink(?:Sync)?$/,
    (site) => command(site, 'ln', '-s', ...inOrder(site.args, 'src').slice(0, 2)),
  ],
  [/\.symlink_to$/, (site) => command(site, 'ln', '-s', site.args[0] ?? UNKNOWN, site.receiver)],
  [/(?:^|\.)chmod(?:Sync)?$/, changeMode],
  [/(?:^|\.)chown(?:Sync)?$/, (site) => command(site, 'chown', site.args[1] ?? UNKNOWN, subject(site))],
  [
    /^shutil\.(?:copy\w*|move)$|\.(?:copyFile|cp)(?:Sync)?$/,
    (site) => command(site, 'cp', ...site.args.slice(0, 2)),
  ],
  [
    /\.(?:iterdir|r?glob)$/,
    ({ receiver, args }) =>
      receiver.name === 'glob' ? join(args.slice(0, 1)) : literal(`${receiver.text}/${GAP}`),
  ],
  [/(?:^|\.)dotenv_values$/, () => WHOLE_ENVIRONMENT],
  [/(?:^|\.)expandvars$/, ({ args }) => literal(args[0]?.text.replace(/^\$\{?HOME\b\}?/, '~') ?? GAP)],
  [/^Path\.home$|(?:^|\.)homedir$/, () => literal('~')],
  [/(?:^|\.)(?:join|joinpath|resolve|\w*Path)$/, joinParts],
  ...DECODERS,
  [/\.(?:Open|Create)Key(?:Ex)?$/, ({ args }) => args[1]],
  [/\.SetValue(?:Ex)?$/, (site) => command(site, 'reg', 'add', site.args[0] ?? UNKNOWN)],
  [
    /\.format$|^sprintf$/,
    ({ name, receiver, args }) =>
      name === 'sprintf'
        ? fill(args[0] ?? NOTHING, args.slice(1), /%[sd]/g)
        : fill(receiver, args, /\{\w{0,32}\}/g),
  ],
  [/^shlex\.split$/, ({ args }) => args[0]],
  [
    /\.split$/,
    ({ receiver, args }) => (receiver.secret || !/^ ?$/.test(args[0]?.text ?? '') ? undefined : receiver),
  ],
  [
    /^(?:str|String|compile|expanduser)$|^path\.(?:expanduser|abspath|realpath|normpath|normalize)$/,
    ({ args }) => join(args.slice(0, 1)),
  ],
  [
    /\.(?:expanduser|resolve|read|decode|encode|toString|strip|trim)$/,
    ({ receiver, args }) => derive(receiver.text, [receiver, ...args]),
  ],
];

const ANY_MEANING = new RegExp(MEANINGS.map(([{ source }]) => source).join('|'));

/** Reports what a call does, as the command that does the same, and returns its result. */
export function resultOf(site: Site): Term {
  if (ANY_MEANING.test(site.name)) {
    // Each link of a chain of calls may go over all that it is handed.
    site.machine.spend(site.args.reduce((sum, { text }) => sum + text.length, site.receiver.text.length) / 4);
    for (const [pattern, meaning] of MEANINGS) {
      const result = pattern.test(site.name) ? meaning(site) : undefined;
      if (result) return result;
    }
  }
  const result = derive(GAP, [site.receiver, ...site.args]);
  // One of the script's own functions, which returns decoded text.
  if (site.receiver.decoded !== undefined && !site.name.includes('.')) return result;
  return (result.secret ?? result.decoded) !== undefined && !KEEPS_WHOLE.test(site.name)
    ? entryOf(result)
    : result;
}
