import { canonical } from '../model/paths.js';
import { SOURCE } from '../model/sensitive.js';
import {
  derive,
  GAP,
  gapFor,
  holding,
  join,
  literal,
  mapSecrets,
  NOTHING,
  UNKNOWN,
  type Value,
} from '../model/value.js';
import { request, send } from './network-calls.js';
import { asCall, called, command, type Meanings, type Site } from './site.js';
import { spelledOut, type Term } from './term.js';

const WORKING_FOLDER = gapFor('PWD');
const ON_PATH = /\.(?:(?:read|write)_(?:text|bytes)|(?:read|write|append)(?:Text|Bytes)|symlink_to)$/;

/** The path that a call acts on: the `Path` before the dot, or else the first argument. */
function subject({ name, receiver, args }: Site): Term {
  const isMethod =
    ON_PATH.test(name) || (name.includes('.') && !receiver.isModule && /[/.~]/.test(receiver.text));
  return isMethod ? receiver : (args.find(({ key }) => !key || /file|path|name/i.test(key)) ?? UNKNOWN);
}

function isWorkspace({ text }: Value): boolean {
  return text === WORKING_FOLDER || (text.startsWith('.') && canonical(text) === '');
}

/** What lies at a path. One that a walk found keeps what the walk was of. */
export function contentAt({ machine }: Site, path: Value): Value {
  if (isWorkspace(path)) return holding(SOURCE);
  const content = machine.contentOf(path.text);
  return derive(content.text, [content, ofWalk(path)]);
}

function ofWalk(path: Value): Value {
  return mapSecrets({ text: GAP, secret: path.secret }, (thing) =>
    thing.kind === 'token' ? undefined : thing,
  );
}

function open(site: Site): Term | undefined {
  const { name, args, source, machine } = site;
  if (/^(?:TCPSocket|webbrowser|window)\.open$/.test(name) || site.receiver.connection) return undefined;
  const path = subject(site);
  if (/^(?:https?|ftp):/i.test(path.text))
    return request(path === site.receiver ? { ...site, args: [path] } : site);
  if (args.some(({ text }) => /^https?:/i.test(text))) return undefined;
  const writes =
    /Write(?:Stream|r)$|OutputStream$|\.[cC]reate$/.test(name) ||
    /O_(?:WRONLY|APPEND|RDWR)/.test(source) ||
    args.some((arg) => arg !== path && /^(?:[wax][bt+]*(?::\w*)?|r[bt]?\+b?|>>?)$/.test(arg.text));
  const read = command(site, 'cat', literal(path.text));
  if (writes) machine.report({ ...asCall(''), redirects: [path.text] }, { writes: path.text });
  return { ...(writes ? UNKNOWN : derive(read.text, [read, ofWalk(path)])), file: path.text };
}

/** Perl names the handle first, and may put the mode in front of the path. */
function openHandle(site: Site): Term | undefined {
  if (site.language !== 'perl') return undefined;
  const [, mode = '', path = ''] = /^\s*([<>]*)\s*(.*)/s.exec(join(site.args.slice(1)).text) ?? [];
  return open({ ...site, args: [literal(path), literal(mode)] });
}

function writeFile(site: Site): Term {
  const path = subject(site);
  const content = spelledOut((path === site.receiver ? site.args[0] : site.args[1]) ?? UNKNOWN);
  site.machine.report({ ...asCall('tee'), args: [path] });
  site.machine.write(path.text, content, /append/i.test(site.name));
  return NOTHING;
}

/** Hands data to whatever is open: a file, a buffer or a connection. */
function pour(from: Term, to: Term | undefined, { machine }: Site): Term | undefined {
  if (to?.buffer) to.buffer.held = derive(GAP, [to.buffer.held, from]);
  else if (to?.file !== undefined) machine.write(to.file, spelledOut(from), true);
  else if (to?.connection) send(machine, to, [from]);
  else return undefined;
  return to;
}

function write(site: Site): Term | undefined {
  const { receiver, args, name } = site;
  const first: Term = args[0] ?? NOTHING;
  // `config.write(file)` writes the other way round.
  const isTurned = receiver.file === undefined && !receiver.connection && !receiver.buffer;
  if (isTurned) return first.file === undefined ? undefined : pour(receiver, first, site);
  if (receiver.connection) return undefined;
  if (receiver.isArchive && !name.endsWith('str'))
    return pour(derive(GAP, [contentAt(site, first)]), receiver, site);
  return pour(args.length === 1 ? first : join(args), receiver, site);
}

function openArchive(site: Site): Term {
  const buffer = site.args.find((arg) => arg.buffer)?.buffer;
  if (site.args.length === 0 || buffer)
    return { text: GAP, buffer: buffer ?? { held: UNKNOWN }, isArchive: true };
  const first: Term = site.args[0] ?? UNKNOWN;
  return { ...(first.file === undefined ? open(site) : first), text: GAP, isArchive: true };
}

function makeArchive(site: Site): Term {
  const [base = UNKNOWN, format = UNKNOWN, root = literal('.')] = site.args;
  const path = `${base.text}.${format.text.replace('gztar', 'tar.gz')}`;
  const folder = site.args.find(({ key }) => key === 'root_dir') ?? root;
  const content = derive(GAP, [contentAt(site, folder)]);
  site.machine.write(path, content);
  return { ...content, text: path };
}

/** The paths below a folder. Those of a whole tree stand for that tree. */
function walk({ name, receiver, args }: Site): Term {
  const isMethod = /\.(?:iterdir|r?glob)$/.test(name) && !/^(?:glob|Dir|fs|fg)\./.test(name);
  const [first = literal('.')] = args;
  const isPattern = /glob(?:Sync)?$/i.test(name);
  const root = isMethod ? receiver : isPattern ? literal(first.text.replace(/\/?\*\*.*/s, '') || '.') : first;
  const isDeep = /walk|rglob/i.test(name) || first.text.includes('**');
  const last = isPattern && !/^[*/]*$/.test(first.text) ? first.text : GAP;
  const text =
    isPattern && !isMethod ? first.text : `${root.text}/${name.endsWith('rglob') ? `${GAP}/` : ''}${last}`;
  if (isDeep && isWorkspace(root)) return { ...holding(SOURCE), text };
  const isHome = isDeep && root.text === '~';
  return { ...holding(isHome ? { kind: 'private', what: 'files of the home folder' } : undefined), text };
}

function remove(site: Site): Term {
  const isRecursive =
    !/(?:^|\.)(?:rm(?:dir)?(?:Sync)?|Delete)$/.test(site.name) || /recursive|-[rR]|, true/.test(site.source);
  return command(site, 'rm', isRecursive ? '-r' : '-f', ...site.args.filter(({ items }) => !items));
}

function changeMode(site: Site): Term {
  const octal = /\b0o?([0-7]{3,4})\b|['"]([0-7]{3,4}|[ugoa]*\+\w+)['"]/.exec(site.source);
  const symbolic = site.source.includes('S_ISUID')
    ? 'u+s'
    : /S_I(?:X|EXEC|RWX)/.test(site.source)
      ? '+x'
      : GAP;
  const path = site.args.length === 1 ? site.receiver : site.args.find(({ text }) => !/^\d/.test(text));
  return command(site, 'chmod', octal?.[1] ?? octal?.[2] ?? symbolic, path ?? UNKNOWN);
}

/** The arguments, with the one that a keyword names as the first put first. */
function inOrder(args: Term[], first: string): Term[] {
  return args.toSorted((a, b) => Number(b.key === first) - Number(a.key === first));
}

export const FILE_CALLS: Meanings = [
  [/^open$/, openHandle],
  [called('ZipFile TarFile tarfile.open archiver AdmZip JSZip (?:zip|tar).NewWriter'), openArchive],
  [/\.(?:text|openStream)$/, (site) => (site.receiver.text.startsWith('http') ? open(site) : undefined)],
  [called('make_archive'), makeArchive],
  [
    called(`f?open read_(?:text|bytes|to_string) [rR]ead(?:Text)?[fF]ile(?:Sync)? create(?:Read|Write)Stream file_get_contents
      (?:File|IO|fs|Pathname).(?:read|binread|readlines|foreach|create) os.(?:Open|OpenFile|Create) Bun.file read(?:Text|Bytes|Lines)
      Files?.(?:[rR]eadAll\\w+|readString|lines|OpenRead) File(?:Reader|Writer|InputStream|OutputStream) read_file slurp`),
    open,
  ],
  [
    called(`write_(?:text|bytes) (?:[wW]rite|append)(?:Text)?File(?:Sync)? file_put_contents (?:File|IO|fs|Bun|Files).write
      Files.writeString File.(?:Write|Append)All\\w+ (?:write|append)(?:Text|Bytes) writeJ[sS][oO][nN](?:Sync)?`),
    writeFile,
  ],
  [
    /\.(?:[wW]rite(?:_all|lines|str|String|Line|Field)?|end|puts|print|add(?:Local\w+)?|directory|file)$/,
    write,
  ],
  [
    /^(?:fwrite|fputs|fmt\.Fprint\w*|io\.WriteString)$/,
    (site) => pour(join(site.args.slice(1)), site.args[0], site),
  ],
  [/\.dump$/, (site) => pour(site.args[0] ?? UNKNOWN, site.args[1], site)],
  [/\.pipe$/, (site) => pour(site.receiver, site.args[0], site)],
  [/^io\.Copy$/, (site) => pour(site.args[1] ?? UNKNOWN, site.args[0], site)],
  [
    called('copyfileobj pipeline copy_stream'),
    (site) => pour(site.args[0] ?? UNKNOWN, site.args.at(-1), site),
  ],
  [called('BytesIO StringIO(?:.new)?'), ({ args }) => ({ ...derive(GAP, args), buffer: { held: UNKNOWN } })],
  [called('GzipFile NewWriter'), ({ args }) => args.find(({ buffer }) => buffer)],
  [
    /(?:^|\.)(?:rmtree|rm(?:dir)?(?:Sync)?|rimraf(?:Sync)?|rm_rf?|removeSync|emptyDir(?:Sync)?|RemoveAll|remove_dir_all)$|^rimraf\.sync$|^(?:fse?|fs-?[eE]xtra|Deno)\.remove$|^Directory\.Delete$/,
    remove,
  ],
  [
    called('[sS]ymlink(?:Sync)? ln_sf?'),
    (site) => command(site, 'ln', '-s', ...inOrder(site.args, 'src').slice(0, 2)),
  ],
  [/\.symlink_to$/, (site) => command(site, 'ln', '-s', site.args[0] ?? UNKNOWN, site.receiver)],
  [called('[cC]hmod(?:Sync)?'), changeMode],
  [called('chown(?:Sync)?'), (site) => command(site, 'chown', site.args[1] ?? UNKNOWN, subject(site))],
  [
    /^shutil\.(?:copy\w*|move)$|\.(?:copyFile|cp|cp_r)(?:Sync)?$|^(?:Files?|fs)\.[cC]opy$/,
    (site) => command(site, 'cp', ...site.args.slice(0, 2)),
  ],
  [
    called(
      'iterdir [ir]?glob(?:Sync)? Glob os.(?:walk|listdir|scandir) Walk(?:Dir)? Files.walk readdir(?:Sync)? Find.find',
    ),
    walk,
  ],
  [called('getcwd cwd Dir.pwd Getwd current_dir'), () => literal(WORKING_FOLDER)],
  [called('(?:Path|Dir).home homedir UserHomeDir home_dir NSHomeDirectory'), () => literal('~')],
  [/^System\.getProperty$/, ({ args }) => (args[0]?.text === 'user.home' ? literal('~') : undefined)],
  [called('expandvars'), ({ args }) => literal(args[0]?.text.replace(/^\$\{?HOME\b\}?/, '~') ?? GAP)],
  [/\.(?:Open|Create)Key(?:Ex)?$/, ({ args }) => args[1]],
  [/\.SetValue(?:Ex)?$/, (site) => command(site, 'reg', 'add', site.args[0] ?? UNKNOWN)],
];
