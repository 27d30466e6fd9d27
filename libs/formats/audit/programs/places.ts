import { posix } from 'node:path';
import type { Call } from '../model/machine.js';
import { operandsOf } from '../model/options.js';
import { canonical } from '../model/paths.js';
import { GAP, literal, UNKNOWN, WORKSPACE } from '../model/value.js';
import { each, type Program } from './program.js';

/** A program that only prints a path or a part of one. */
function naming(name: (operands: string[], call: Call, directory?: string) => string | undefined): Program {
  return (call, machine) => {
    machine.report(call);
    const text = name(operandsOf(call.args.map((arg) => arg.text)), call, machine.directory);
    return text === undefined ? UNKNOWN : literal(text);
  };
}

function parent([path = '']: string[]): string | undefined {
  const whole = canonical(path);
  // What is unknown may hold slashes of its own.
  return /^\/[^\uE000-\uF8FF]*$/.test(whole) ? posix.dirname(whole) : undefined;
}

/** `ls` prints whole paths only where it is given them one by one. */
function listed(paths: string[], { args }: Call): string | undefined {
  const isWhole = args.some(({ text }) => text === '-d') || paths.some((path) => path.includes('*'));
  return isWhole ? paths.join('\n') : undefined;
}

export const PLACE_TOOLS: [string, Program][] = [
  ['mktemp', naming(() => `/tmp/${GAP}`)],
  ['whoami', naming(() => 'user')],
  ['pwd', naming((_paths, _call, directory) => directory ?? WORKSPACE)],
  ['dirname', naming(parent)],
  ['ls', naming(listed)],
  ['join-path', naming((paths) => paths.join('/'))],
  ...each(
    'realpath readlink resolve-path',
    naming(([path]) => path),
  ),
];
