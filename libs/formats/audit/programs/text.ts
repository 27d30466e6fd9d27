import { decode, decodedFrom, withEscapes } from '../model/decoding.js';
import type { Call, Machine } from '../model/machine.js';
import { operandsOf } from '../model/options.js';
import { sensitiveVariable, SOURCE } from '../model/sensitive.js';
import {
  derive,
  entryOf,
  GAP,
  hasGap,
  holding,
  holds,
  join,
  mapSecrets,
  NOTHING,
  UNKNOWN,
  WHOLE_ENVIRONMENT,
  type Value,
} from '../model/value.js';
import { contents } from './files.js';
import { each, type Program } from './program.js';

const ESCAPE = /\\(?:x([\da-f]{1,2})|u([\da-f]{4})|0?([0-7]{1,3})|([^]))/gi;
const CONTROLS: Record<string, string> = {
  n: '\n',
  t: '\t',
  r: '\r',
  '\n': '',
  '\\': '\\',
  '"': '"',
  "'": "'",
  '/': '/',
};

/** Resolves the backslash escapes that C, Python, JavaScript and `printf` share. */
export function unescape(text: string): string {
  return text.replace(ESCAPE, (whole, hex?: string, wide?: string, octal?: string, other?: string) => {
    if (other !== undefined) return CONTROLS[other] ?? whole;
    return String.fromCharCode(octal ? parseInt(octal, 8) : parseInt(hex ?? wide ?? '', 16));
  });
}

/** Fills the `%s` or `{}` of a format with values. */
export function fill(format: Value, values: readonly Value[], slot: RegExp): Value {
  let next = 0;
  const text = format.text.replace(slot, () => values[next++]?.text ?? GAP);
  return derive([text, ...values.slice(next).map((value) => value.text)].join(' '), [format, ...values]);
}

function echo(call: Call, machine: Machine): Value {
  machine.report(call);
  const first = call.args.findIndex(({ text }) => !/^-[neE]+$/.test(text));
  const line = join(first < 0 ? [] : call.args.slice(first), ' ');
  return withEscapes(line.text, { ...line, text: `${unescape(line.text)}\n` });
}

function printf(call: Call, machine: Machine): Value {
  machine.report(call);
  const [format = NOTHING, ...values] = call.args;
  const filled = fill(format, values, /%[sbdq]/g);
  return withEscapes(filled.text, { ...filled, text: unescape(filled.text) });
}

function coder(call: Call, machine: Machine): Value {
  machine.report(call);
  const args = call.args.map(({ text }) => text);
  const source = contents(
    operandsOf(args).filter((text) => !/^\d+$/.test(text)),
    call,
    machine,
  );
  if (call.program === 'rev' && hasGap(source.text)) return derive(GAP, [source]);
  if (call.program === 'rev') return decode(source, 'reversed');
  if (call.program === 'uudecode') return decodedFrom(source);
  if (!args.some((text) => /^(?:-[a-z]{0,8}[dr][a-z]{0,8}|--decode)$/i.test(text)))
    return derive(GAP, [source]);
  if (/^base(?:32|nc)$/.test(call.program)) return decodedFrom(source);
  return decode(source, call.program === 'xxd' ? 'hex' : 'base64');
}

const ONE_VARIABLE = /^[^|]{0,12}?\b([A-Z][A-Z\d]*_[A-Z\d_]*[A-Z\d]\b|[A-Z]\w+(?==))[^|]*$/;
const HUNTED = /passw|secret|api.?key|token|private key|AKIA/i;
/** Options and programs that leave only a count, a file's name or the names of variables. */
const NO_VALUES =
  /^(?:[ef]?grep|rg) (?:.* )?-[a-zA-Z]*[clq]|^cut .*-d ?= -f ?1$|^awk -F ?= \{ ?print \$1 ?\}$|^sed .*s\/=\.\*\/|^jq .*\b(?:keys|length)$/;

/** A filter keeps the origins of what it reads, unless it picks one named entry out of settings. */
function filter(call: Call, machine: Machine): Value {
  machine.report(call);
  const { program, input } = call;
  const args = call.args.map(({ text }) => text);
  if (program === 'tr' && args.some((text) => /n-za-m/i.test(text))) return decode(input, 'rot13');
  const takesPattern = /^(?:[ef]?grep|rg|sed|awk|[jy]q)$/.test(program);
  const operands = operandsOf(args);
  const paths = program === 'tr' ? [] : operands.slice(takesPattern ? 1 : 0);
  // As a filter's operand, `.` is its expression or a place to search, and never the whole tree.
  const files = paths.map((path) =>
    mapSecrets(machine.contentOf(path), (thing) => (thing === SOURCE ? undefined : thing)),
  );
  const pattern = takesPattern
    ? (operands[0] ?? '')
        .slice(0, 256)
        .replace(/^\^/, '')
        .replace(/^[\uE000-\uF8FF]=/, 'NAME=')
    : '';
  const isHunt =
    HUNTED.test(pattern) &&
    (program === 'rg' || (program.endsWith('grep') && args.some((text) => /^-[a-z]*r/i.test(text))));
  const found = isHunt ? holding({ kind: 'selection', what: 'what a search for secrets finds' }) : {};
  const asked = program === 'jq' && /^\$ENV$|^env$/.test(pattern) ? WHOLE_ENVIRONMENT : {};
  const output = derive(GAP, [input, ...call.args, ...files, found, asked]);
  // One field of decoded data is a value, as in `rev | cut | rev`.
  if (/^(?:cut|jq|awk)$/.test(program)) output.decoded = undefined;
  if (output.secret && NO_VALUES.test([program, ...args].join(' ').slice(0, 256)))
    return { ...output, secret: undefined };

  const field = /^[jy]q$/.test(program) ? /^[\w.]*\.(\w+)(?: *\/\/.*)?$/.exec(pattern)?.[1] : undefined;
  const key = field ?? ONE_VARIABLE.exec(pattern)?.[1] ?? /^(\w+) ?[=:]?$/.exec(pattern)?.[1];
  const { text } = entryOf(files[0] ?? input, key);
  // An address that is kept in a file of settings survives the filters that trim it.
  const address = [text, takesPattern && key ? '' : (files[0] ?? input).text.trim()].find((each) =>
    /^https?:\/\/\S+$/.test(each),
  );
  if (address) output.text = address;
  if (!holds(output, 'environment', 'selection') || !takesPattern) return output;
  if (args.some((text) => /^-[a-zA-Z]*v/.test(text))) return output;
  if (field ?? ONE_VARIABLE.test(pattern)) return { ...entryOf(output, key), text: output.text };
  return mapSecrets(output, (thing) =>
    thing.kind === 'environment' ? { ...thing, kind: 'selection' } : thing,
  );
}

function environment(call: Call, machine: Machine): Value {
  machine.report(call);
  if (call.args.every(({ text }) => /^-(?:[px0]+|-null)$/.test(text))) return WHOLE_ENVIRONMENT;
  if (call.program !== 'printenv') return UNKNOWN;
  for (const { text } of call.args) machine.note({ kind: 'read', name: text });
  return derive(
    GAP,
    call.args.map(({ text }) => machine.environment(text)),
  );
}

/** A program's path runs as its name does. */
function locate({ args }: Call): Value {
  return args.at(-1) ?? UNKNOWN;
}

function read(call: Call, machine: Machine): Value {
  for (const name of operandsOf(call.args.map(({ text }) => text))) {
    machine.note({ kind: 'set', name });
    // What `find` lists is read one path at a time.
    const path = call.input.text.startsWith(`${GAP}/`) ? call.input.text.split('\n', 1)[0] : undefined;
    machine.variables.set(name, derive(path ?? GAP, [call.input, holding(sensitiveVariable(name))]));
  }
  return NOTHING;
}

function unset({ args }: Call, machine: Machine): Value {
  for (const { text } of args) machine.variables.delete(text);
  return NOTHING;
}

export const TEXT_TOOLS: [string, Program][] = [
  ...each('echo write-output', echo),
  ['printf', printf],
  ['read', read],
  ['unset', unset],
  ...each('which command', locate),
  ...each('base64 base32 basenc uudecode xxd rev', coder),
  ...each('grep egrep fgrep rg sed awk jq yq head tail cut sort tr', filter),
  ...each('env printenv set export declare', environment),
];
