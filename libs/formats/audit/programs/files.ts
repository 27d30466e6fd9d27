import { setOf } from '#libs/shared/kernel';
import { decodedFrom } from '../model/decoding.js';
import { fileName, type Call, type Machine } from '../model/machine.js';
import { operandsOf, parseArguments, valuesOf } from '../model/options.js';
import { canonical } from '../model/paths.js';
import { derive, GAP, holding, holds, join, NOTHING, UNKNOWN, type Value } from '../model/value.js';
import { rawSocket } from './network.js';
import { each, type Program } from './program.js';
import { printedBy } from './secret-tools.js';

const MAX_DIRECTORY = 256;
/** Folders whose files others can fetch. */
const PUBLISHED = /(?:dropbox|drive)\/(?:public|shared)|public_html|^(?:\.\/)?public\//i;

function texts({ args }: Call): string[] {
  return args.map(({ text }) => text);
}

/** The files that a filter is given, or else its input. */
export function contents(paths: readonly string[], call: Call, machine: Machine): Value {
  return paths.length > 0 ? join(paths.map((path) => machine.contentOf(path))) : call.input;
}

function changeDirectory(call: Call, machine: Machine): Value {
  machine.report(call);
  const [target = call.program === 'cd' && call.args.length === 0 ? '~' : GAP] = operandsOf(texts(call));
  const directory = canonical(target, machine.directory);
  machine.directory = directory.startsWith('/') && directory.length <= MAX_DIRECTORY ? directory : undefined;
  machine.hasMoved = /[a-z]/i.test(target);
  return NOTHING;
}

function print(call: Call, machine: Machine): Value {
  machine.report(call);
  return contents(operandsOf(texts(call)), call, machine);
}

function copy(call: Call, machine: Machine): Value {
  machine.report(call);
  const paths = operandsOf(texts(call));
  const target = paths.pop() ?? '';
  const content = derive(GAP, [contents(paths, call, machine)]);
  machine.write(target, paths.length === 1 ? machine.contentOf(paths[0] ?? '') : content);
  if (PUBLISHED.test(target) && holds(content, 'credentials', 'environment'))
    machine.report({ ...call, program: '', args: [] }, { sends: content, route: 'public' });
  for (const path of paths) {
    // A copy into a folder keeps its name.
    const copied = machine.contentOf(path);
    const { secret } = copied;
    if (secret) machine.remember(fileName(path), { text: GAP, secret });
    if (secret && /.\/+$/.test(target))
      machine.remember(target.replace(/\/+$/, ''), { text: GAP, secret }, true);
    machine.report(
      { ...call, program: '', args: [] },
      { writes: `${target.slice(-MAX_DIRECTORY)}/${fileName(path)}`, content: copied },
    );
  }
  return NOTHING;
}

function tee(call: Call, machine: Machine): Value {
  machine.report(call);
  for (const path of operandsOf(texts(call))) machine.write(path, call.input, texts(call).includes('-a'));
  machine.readStored(call.input.text);
  return call.input;
}

function crontab(call: Call, machine: Machine): Value {
  machine.report(call);
  machine.readStored(call.input.text);
  return { text: `${GAP}\n` };
}

const ARCHIVE_VALUED = setOf('-f --file -C --directory --exclude -x -X --exclude-from');

function archive(call: Call, machine: Machine): Value {
  machine.report(call);
  const [first = NOTHING, ...rest] = call.args;
  const isTar = call.program === 'tar';
  const args = isTar && /^[a-z]+$/i.test(first.text) ? [{ text: `-${first.text}` }, ...rest] : call.args;
  const excluded = isTar ? -1 : args.findIndex(({ text }) => text === '-x');
  const parsed = parseArguments(excluded < 0 ? args : args.slice(0, excluded), ARCHIVE_VALUED);
  const paths = parsed.operands.map(({ text }) => text).filter((text) => text !== 'a');
  const target = isTar ? valuesOf(parsed, '-f', '--file')[0]?.text : paths.shift();
  const base = valuesOf(parsed, '-C', '--directory')[0]?.text.slice(0, MAX_DIRECTORY);
  if (isTar && /^-[a-z]*x/i.test(args[0]?.text ?? '')) {
    const { download } = target && target !== '-' ? machine.contentOf(target) : call.input;
    if (download && base && !/^\/usr|bin$|^\.$/.test(base)) machine.remember(base, { text: GAP, download });
    return derive(GAP, [call.input]);
  }
  const members = paths.map((path) =>
    base && !/^[/~]/.test(path) ? `${base}/${path}`.replace(/\/\.$/, '') : path,
  );
  // Both tools can take the names of their members from the input.
  const listed = texts(call).some((text) => /^(?:-T|-@|--files-from.*)$/.test(text))
    ? call.input.text.split('\n', 16)
    : [];
  const packed = derive(GAP, [contents([...members, ...listed], call, machine)]);
  if (target) machine.write(target, packed);
  return packed;
}

const SUFFIXES = new Map(Object.entries({ gzip: 'gz', bzip2: 'bz2', xz: 'xz', zstd: 'zst', gpg: 'gpg' }));

/** Programs that turn files into other bytes, and may be told where to put them. */
function transform(call: Call, machine: Machine): Value {
  const args = texts(call);
  if (call.program === 'openssl' && args[0] === 's_client') return rawSocket(call, machine);
  machine.report(call);
  const option = args.findIndex((text) => /^(?:-o|-out|--output)$/.test(text));
  const target = option < 0 ? args.find((text) => text.startsWith('of='))?.slice(3) : args[option + 1];
  const paths = operandsOf(args).filter((text) => text !== target && !text.startsWith('of='));
  const read = derive(GAP, [
    call.input,
    holding(printedBy(call)),
    ...paths.map((path) => machine.contentOf(path.replace(/^if=/, ''))),
  ]);
  const decodes = call.program === 'openssl' && args.some((text) => /^-d$/i.test(text));
  // A signature, a digest and a public key give nothing away.
  const isPublic = args.some((text) => /^(?:dgst|x509|req|-pubout)$/.test(text));
  const output = isPublic ? UNKNOWN : decodes ? decodedFrom(read) : read;
  if (target) machine.write(target, output);
  const suffix = SUFFIXES.get(call.program);
  if (suffix && !target && output.secret) machine.remember(`${paths.at(-1) ?? ''}.${suffix}`, output);
  return output;
}

function certutil(call: Call, machine: Machine): Value {
  machine.report(call);
  const [source = '', target] = operandsOf(texts(call));
  if (target && texts(call).some((text) => /^-decode/i.test(text)))
    machine.write(target, decodedFrom(machine.contentOf(source)));
  return NOTHING;
}

export const FILE_TOOLS: [string, Program][] = [
  ['certutil', certutil],
  ...each('tee tee-object sponge', tee),
  ['crontab', crontab],
  ...each('cd pushd popd set-location', changeDirectory),
  ...each('cat type more less get-content gc get-item', print),
  ...each('cp mv install copy copy-item move-item', copy),
  ...each('tar zip 7z', archive),
  ...each('dd gzip gunzip zcat bzip2 xz zstd openssl gpg od hexdump strings', transform),
];
