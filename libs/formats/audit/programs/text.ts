import { decode, decodedFrom, withEscapes } from '../model/decoding.js';
import type { Call, Machine } from '../model/machine.js';
import { operandsOf } from '../model/options.js';
import {
  derive,
  entryOf,
  GAP,
  hasGap,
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

const ONE_VARIABLE = /^[^|]{0,12}\b(?:[A-Z][A-Z\d]*_[A-Z\d_]*[A-Z\d]\b|[A-Z]\w+=)[^|]*$/;

/** A filter keeps the origins of what it reads, unless it picks one named variable out of the settings. */
function filter(call: Call, machine: Machine): Value {
  machine.report(call);
  const args = call.args.map(({ text }) => text);
  if (call.program === 'tr' && args.some((text) => /n-za-m/i.test(text))) return decode(call.input, 'rot13');
  const takesPattern = /^(?:[ef]?grep|rg|sed|awk|jq)$/.test(call.program);
  const operands = operandsOf(args);
  const files = (takesPattern ? operands.slice(1) : operands).map((path) => machine.contentOf(path));
  const output = derive(GAP, [call.input, ...call.args, ...files]);
  // One field of decoded data is a value, as in `rev | cut | rev`.
  if (/^(?:cut|jq|awk)$/.test(call.program)) output.decoded = undefined;
  const pattern = takesPattern
    ? (operands[0] ?? '')
        .slice(0, 256)
        .replace(/^\^/, '')
        .replace(/^[\uE000-\uF8FF]=/, 'NAME=')
    : '';
  if (!holds(output, 'environment', 'selection') || !takesPattern) return output;
  if (args.some((text) => /^-[a-zA-Z]*v/.test(text))) return output;
  return ONE_VARIABLE.test(pattern)
    ? entryOf(output)
    : mapSecrets(output, (thing) => (thing.kind === 'environment' ? { ...thing, kind: 'selection' } : thing));
}

function environment(call: Call, machine: Machine): Value {
  machine.report(call);
  if (call.program === 'printenv')
    for (const { text } of call.args) machine.note({ kind: 'read', name: text });
  const listsAll = call.args.every(({ text }) => /^-(?:[px0]+|-null)$/.test(text));
  return listsAll ? WHOLE_ENVIRONMENT : UNKNOWN;
}

/** A program's path runs as its name does. */
function locate({ args }: Call): Value {
  return args.at(-1) ?? UNKNOWN;
}

function read(call: Call, machine: Machine): Value {
  for (const name of operandsOf(call.args.map(({ text }) => text))) {
    machine.note({ kind: 'set', name });
    machine.variables.set(name, derive(GAP, [call.input]));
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
  ...each('grep egrep fgrep rg sed awk jq head tail cut sort tr', filter),
  ...each('env printenv set export declare', environment),
];
