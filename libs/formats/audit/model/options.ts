import type { Value } from './value.js';

export interface Arguments {
  options: [name: string, value: Value | undefined][];
  operands: Value[];
}

/** Splits arguments as getopt does. `valued` lists the options that take a value, such as `-o` and `--output`. */
export function parseArguments(args: readonly Value[], valued: ReadonlySet<string>): Arguments {
  const parsed: Arguments = { options: [], operands: [] };
  let ended = false;
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] as Value;
    const { text } = arg;
    if (ended || !text.startsWith('-') || text === '-') {
      parsed.operands.push(arg);
    } else if (text === '--') {
      ended = true;
    } else if (text.startsWith('--')) {
      const equals = text.indexOf('=');
      const name = (equals < 0 ? text : text.slice(0, equals)).toLowerCase();
      if (equals >= 0) parsed.options.push([name, { ...arg, text: text.slice(equals + 1) }]);
      else parsed.options.push([name, valued.has(name) ? args[++index] : undefined]);
    } else {
      for (let at = 1; at < text.length; at++) {
        const name = `-${text.charAt(at)}`;
        if (valued.has(name)) {
          parsed.options.push([
            name,
            at + 1 < text.length ? { ...arg, text: text.slice(at + 1) } : args[++index],
          ]);
          break;
        }
        parsed.options.push([name, undefined]);
      }
    }
  }
  return parsed;
}

export function valuesOf({ options }: Arguments, ...names: string[]): Value[] {
  return options.flatMap(([name, value]) => (value && names.includes(name) ? [value] : []));
}

export function hasOption({ options }: Arguments, ...names: string[]): boolean {
  return options.some(([name]) => names.includes(name));
}

export function operandsOf(args: readonly string[]): string[] {
  return args.filter((arg) => !arg.startsWith('-'));
}

/** A command's first word without its folder, its `.exe` and any variable that only breaks it up. */
export function programName(word: string): string {
  if (/^[a-z\d_-]*$/.test(word)) return word;
  return word
    .slice(word.lastIndexOf('/') + 1)
    .replace(/[\uE000-\uF8FF]/g, '')
    .toLowerCase()
    .replace(/\.(?:exe|com)$/, '');
}
