import { setOf } from '#libs/shared/kernel';
import type { Machine } from '../model/machine.js';
import { programName } from '../model/options.js';
import { derive, type Value } from '../model/value.js';

/** Programs that run the rest of their line, with those of their options that take a value. */
const WRAPPERS = new Map(
  Object.entries({
    sudo: '-u -g -h -p -C -D -R -T -U --user --group --host --prompt --chdir',
    doas: '-u -C',
    pkexec: '--user',
    env: '-u -C --unset --chdir',
    xargs: '-a -d -E -I -L -n -P -s --max-args --max-procs --delimiter',
    timeout: '-k -s --signal --kill-after',
    nice: '-n',
    ionice: '-c -n',
    stdbuf: '-i -o -e',
    watch: '-n',
    exec: '-a',
    time: '-f -o',
    command: '',
    builtin: '',
    nohup: '',
    setsid: '',
    busybox: '',
    caffeinate: '',
    wsl: '-d -u',
    npx: '-p',
  }).map(([name, valued]) => [name, setOf(valued)]),
);

export function isWrapper(name: string): boolean {
  return WRAPPERS.has(name);
}

const RUNNERS = setOf('uv poetry pipenv');
const SETTING = /^(?:-|\w+=|[\d.]+[smhd]?$)/;

/** Strips `sudo`, `env`, `xargs` and their like, down to the command that they run. */
export function unwrap(words: readonly Value[], input: Value, machine: Machine): readonly Value[] {
  const textAt = (index: number) => words[index]?.text ?? '';
  let start = 0;
  let placeholder: string | undefined;
  let takesInput = false;

  for (;;) {
    const name = programName(textAt(start));
    const isRunner = RUNNERS.has(name) && textAt(start + 1) === 'run';
    const valued = isRunner ? setOf('--with --python') : WRAPPERS.get(name);
    if (!valued || (name === 'command' && /^-v$/i.test(textAt(start + 1)))) break;

    let next = start + (isRunner ? 2 : 1);
    let opensShell = false;
    for (; SETTING.test(textAt(next)); next++) {
      const option = textAt(next);
      if (name === 'xargs' && option.startsWith('-I')) placeholder = option.slice(2) || textAt(next + 1);
      if (name === 'sudo' && /^(?:-[A-Z]*[is]|--shell|--login)$/.test(option)) opensShell = true;
      if (name === 'env' && option === '-S') return [{ text: 'eval' }, ...words.slice(next + 1)];
      if (valued.has(option) || (/^-[A-Za-z]+$/.test(option) && valued.has(`-${option.slice(-1)}`))) next++;
    }
    if (next >= words.length) return opensShell ? [{ text: 'sh' }] : words.slice(start);
    machine.note({ kind: 'program', name, args: words.slice(next, next + 4) });
    takesInput ||= name === 'xargs';
    start = next;
  }

  const command = start === 0 ? words : words.slice(start);
  return takesInput ? withInput(command, input, placeholder, machine) : command;
}

function withInput(
  command: readonly Value[],
  input: Value,
  mark: string | undefined,
  machine: Machine,
): Value[] {
  if (!mark) {
    const isCode = /^-[a-z]*c$/.test(command.at(-1)?.text ?? '');
    const items = isCode ? [input.text] : (input.text.match(/\S+/g) ?? []);
    return [...command, ...items.map((text) => ({ ...input, text }))];
  }
  const item = input.text.trim();
  return command.map((word) => {
    const pieces = word.text.split(mark);
    machine.spend((pieces.length - 1) * item.length);
    return pieces.length > 1 ? derive(pieces.join(item), [word, input]) : word;
  });
}
