import { setOf } from '#libs/shared/kernel';
import { isDecodedCode } from '../model/decoding.js';
import type { Call, Machine } from '../model/machine.js';
import { programName } from '../model/options.js';
import { derive, GAP, isOnlyGaps, join, literal, NOTHING, type Value } from '../model/value.js';
import { unknownProgram } from './clients.js';
import { FILE_TOOLS } from './files.js';
import { git } from './git.js';
import { INSTALLERS } from './installers.js';
import { interpreterFor, runFile } from './interpreters.js';
import { NETWORK_TOOLS } from './network.js';
import { PLACE_TOOLS } from './places.js';
import type { Program } from './program.js';
import { SHARING_TOOLS } from './sharing.js';
import { TEXT_TOOLS } from './text.js';
import { WINDOWS_TOOLS } from './windows.js';
import { isWrapper, unwrap } from './wrappers.js';

const PROGRAMS = new Map<string, Program>([
  ...FILE_TOOLS,
  ...NETWORK_TOOLS,
  ...PLACE_TOOLS,
  ...TEXT_TOOLS,
  ...WINDOWS_TOOLS,
  ['find', find],
]);

/** Followed like the others, but too common in sentences to be taken for commands there. */
const CLIENTS = new Map<string, Program>([...INSTALLERS, ...SHARING_TOOLS, ['git', git]]);

/** Programs that move no data, but whose arguments the rules judge. */
const JUDGED = setOf(
  `rm ln chmod chown shred wipefs blkdiscard mke2fs mkswap fdisk sfdisk cfdisk gdisk sgdisk parted diskpart diskutil
  format format-volume clear-disk mkfifo stat touch mkdir vi vim nano open schtasks launchctl reg register-scheduledtask
  set-itemproperty new-itemproperty claude codex gemini`,
);

/** Whether a word that opens a line or follows prose may be taken for a program. */
export function isKnownProgram(name: string): boolean {
  return (
    PROGRAMS.has(name) ||
    JUDGED.has(name) ||
    isWrapper(name) ||
    /^(?:mkfs|newfs)/.test(name) ||
    !!interpreterFor(name)
  );
}

/** Follows one command line, given as words, and returns its output. */
export function invoke(
  machine: Machine,
  words: readonly Value[],
  input: Value = NOTHING,
  redirects: readonly string[] = [],
): Value {
  const command = unwrap(words, input, machine);
  machine.note({ kind: 'program', name: programName(command[0]?.text ?? ''), args: command.slice(1) });
  return follow(machine, command, input, redirects);
}

/** Follows what a command would do, where a library call does it and no program starts. */
export function emulate(machine: Machine, words: (string | Value)[]): Value {
  const values = words.map((word) => (typeof word === 'string' ? literal(word) : word));
  return follow(machine, values, NOTHING, []);
}

function follow(
  machine: Machine,
  [first = NOTHING, ...args]: readonly Value[],
  input: Value,
  redirects: readonly string[],
): Value {
  // Each stage of a pipeline may go over all that it is handed.
  machine.spend(input.text.length);
  const call: Call = { program: programName(first.text), args, input, redirects };
  if (first.decoded !== undefined && isDecodedCode(join([first, ...args], ' '))) {
    machine.report(call, { runs: { text: first.text, decoded: first.decoded } });
  }
  const program = PROGRAMS.get(call.program) ?? interpreterFor(call.program);
  if (program) return program(call, machine);
  const client = CLIENTS.get(call.program);
  if (client) return withInnerShell(client, call, machine);

  if (isOnlyGaps(first.text) && first.download) {
    machine.report(call, { runs: first });
  } else if (
    first.text.includes('/') ||
    isOnlyGaps(first.text) ||
    /\.(?:sh|ps1|bat|cmd|exe)$/i.test(first.text)
  ) {
    return runFile(call, machine, first.text);
  } else {
    return withInnerShell(unknownProgram, call, machine);
  }
  return derive(GAP, [input]);
}

/** Containers and their like take a whole command line, which ends in `sh -c <code>`. */
function withInnerShell(program: Program, call: Call, machine: Machine): Value {
  const { args, input } = call;
  const output = program(call, machine);
  const shell = args.findIndex(
    ({ text }, index) => /(?:^|\/)(?:ba)?sh$/.test(text) && /^-l?c$/.test(args[index + 1]?.text ?? ''),
  );
  return shell < 0 ? output : invoke(machine, args.slice(shell), input);
}

const FIND_FILTER = /^-(?:i?(?:name|path|wholename|regex)|[acm](?:time|min)|newer\w*|empty|size|user|perm)$/;

/** A search that matches everything acts on its starting points, whole. */
function find(call: Call, machine: Machine): Value {
  const texts = call.args.map(({ text }) => text.toLowerCase());
  const from = texts.findIndex((text) => !/^-[hlp]$/.test(text));
  const firstTest = texts.findIndex((text, index) => index >= from && /^[-(!]/.test(text));
  const roots = call.args.slice(from, firstTest < 0 ? undefined : firstTest);
  const filtered = texts.some((text, index) => FIND_FILTER.test(text) && texts[index + 1] !== '*');
  const names = call.args
    .filter(
      (_, index) => /^-i?name$/.test(texts[index - 1] ?? '') && !/^(?:!|-not)$/.test(texts[index - 2] ?? ''),
    )
    .slice(0, 8);
  const lasts = names.length > 0 ? names.map(({ text }) => text.replace(/^\*+/, GAP)) : [GAP];
  machine.spend(lasts.join('').length * roots.length);
  // The gap keeps a filtered search from standing for the folder that it searches.
  const found = filtered
    ? roots.flatMap(({ text }) => lasts.map((last) => ({ text: `${GAP}/${text}/${GAP}/${last}` })))
    : roots;

  machine.report(call);
  const action = texts.findIndex((text) => /^-(?:exec|ok)(?:dir)?$/.test(text));
  const command = action < 0 ? [] : call.args.slice(action + 1).filter(({ text }) => !/^[;+]$/.test(text));
  if (texts.includes('-delete') || programName(command[0]?.text ?? '') === 'rm') {
    machine.report({ ...call, program: 'rm', args: [{ text: '-r' }, ...found] });
  } else if (command.length > 0) {
    const slot = command.findIndex(({ text }) => text === '{}');
    const words = command.toSpliced(slot < 0 ? command.length : slot, 1, ...found);
    return machine.descend(() => invoke(machine, words));
  }
  return { text: found.map(({ text }) => text).join('\n') };
}
