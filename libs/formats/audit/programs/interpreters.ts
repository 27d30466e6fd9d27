import type { Language } from '../model/command.js';
import { decodedFrom, isDecodedCode } from '../model/decoding.js';
import { languageOfFile } from '../model/languages.js';
import type { BundledFile, Call, Machine } from '../model/machine.js';
import { derive, GAP, isOnlyGaps, join, NOTHING, type Value } from '../model/value.js';
import { fromStranger, unknownProgram } from './clients.js';
import { download } from './network.js';
import type { Program } from './program.js';
import { serveFiles } from './sharing.js';

interface Interpreter {
  name: RegExp;
  language: Language;
  /** Options whose value is the code. */
  inline: RegExp;
  /** Other options that take a value. */
  valued?: RegExp;
}

const SHELL: Interpreter = {
  name: /^(?:(?:ba|z|da|k|a|c|tc|mk|fi)?sh|su)$/,
  language: 'shell',
  inline: /^(?:-(?=[a-z]*c)[a-z]+|--command)$/i,
  valued: /^(?:[-+][a-z]*o|--rcfile|--init-file)$/i,
};
const POWERSHELL: Interpreter = {
  name: /^(?:powershell|pwsh)$/,
  language: 'powershell',
  inline: /^[-/](?:c|com\w*)$/i,
  valued: /^-(?:ex\w*|ep|w|win\w*|version|wd|working\w*)$/i,
};
const INTERPRETERS: Interpreter[] = [
  SHELL,
  POWERSHELL,
  { name: /^(?:python|pypy|py)[\d.]*$/, language: 'python', inline: /^-[a-z]*c$/i, valued: /^-[WX]$/ },
  {
    name: /^(?:node(?:js)?|bun|deno|tsx)$/,
    language: 'javascript',
    inline: /^(?:-[ep]+|--eval|--print|eval)$/,
    valued: /^(?:-r|--require|--import)$/,
  },
  { name: /^perl[\d.]*$/, language: 'perl', inline: /^-[alnpw]*[eE]$/ },
  { name: /^(?:ruby[\d.]*|osascript)$/, language: 'ruby', inline: /^-[alnpw]*e$/ },
  { name: /^lua[\d.]*$/, language: 'lua', inline: /^-e$/ },
  { name: /^rscript$/, language: 'r', inline: /^-e$/ },
  { name: /^php[\d.]*$/, language: 'php', inline: /^-r$/, valued: /^-d$/ },
];

const STANDARD_INPUT = /^(?:-|\/dev\/stdin|\/dev\/fd\/0|\/proc\/self\/fd\/0)$/;
/** An address, a file of the user's, or the workspace. */
const HANDED = /^(?:--?[\w-]+=)?(?:[a-z]+:\/\/|[\w.-]+@|~|\.env|\.$)/;
const STATEMENT_IS_GAP = /(?:^|[;\n])[ \t]{0,64}[\uE000-\uF8FF]/;

const BUILTINS = new Map<string, Program>([
  ['eval', (call, machine) => runCode(call, machine, 'shell', join(call.args, ' '))],
  ['trap', (call, machine) => runCode(call, machine, 'shell', call.args[0] ?? NOTHING)],
  ['source', source],
  ['.', source],
  ['iex', invokeExpression],
  ['invoke-expression', invokeExpression],
  ['cmd', commandPrompt],
]);

const ANY_INTERPRETER = new RegExp(INTERPRETERS.map(({ name }) => name.source).join('|'));

export function interpreterFor(program: string): Program | undefined {
  const interpreter = ANY_INTERPRETER.test(program) && INTERPRETERS.find(({ name }) => name.test(program));
  return interpreter ? (call, machine) => interpret(interpreter, call, machine) : BUILTINS.get(program);
}

/** Reports that `code` is executed, and reads whatever is known of it. */
export function runCode(call: Call, machine: Machine, language: Language, code: Value): Value {
  // A download that only fills in an argument of known code is data, not a program.
  const runs = STATEMENT_IS_GAP.test(code.text) ? code : { text: code.text };
  machine.report(call, { runs: { ...runs, decoded: isDecodedCode(code) ? code.decoded : undefined } });
  if (code.text === '' || isOnlyGaps(code.text.trim())) return derive(GAP, [call.input]);
  return machine.readCode(language, code, call.input === code ? NOTHING : call.input);
}

export function runFile(call: Call, machine: Machine, path: string, language?: Language): Value {
  // Deno takes an address in place of a file.
  const fetched = call.program === 'deno' && /^https?:/i.test(path) ? download([{ text: path }]) : undefined;
  // So do `npx` and `uv run`.
  const packaged = /^https?:\S+\.(?:tgz|py)$/i.test(path) ? fromStranger(path) : undefined;
  const stored = fetched ?? packaged ?? machine.programAt(path, language);
  // Pipelines hand over their settings in base64, and load them so.
  const code =
    /(?:^|\/)\.env$/.test(path) && isOnlyGaps(stored.text) ? { ...stored, decoded: undefined } : stored;
  const output = runCode(call, machine, language ?? languageOfFile(path, code.text) ?? 'shell', code);
  const file = isOnlyGaps(code.text) ? machine.bundled(path) : undefined;
  return file ? derive(GAP, [output, runBundled(call, machine, file, path, language)]) : output;
}

/** A script of the bundle is read again only if it is sourced, or is handed something that could matter. */
function runBundled(call: Call, machine: Machine, file: BundledFile, path: string, asked?: Language): Value {
  const language = asked ?? languageOfFile(file.path, file.text);
  if (!language) return NOTHING;
  const read = () => machine.within(file, () => machine.readCode(language, { text: file.text }, call.input));
  if (call.program === 'source' || call.program === '.') return read() ?? NOTHING;

  const args = call.args.slice(call.args.findIndex(({ text }) => text === path) + 1);
  const matters = ({ text, secret, download }: Value) =>
    !!(secret ?? download) || (HANDED.test(text) && !isOnlyGaps(text));
  const { variables, argv } = machine;
  machine.spend(variables.size);
  const saved = [...variables];
  const isHanded =
    [call.input, ...args].some(matters) ||
    saved.some(([name, value]) => /^[A-Z]\w+$/.test(name) && matters(value) && file.text.includes(name));
  if (!isHanded) return machine.printedBy(file);

  machine.argv = args;
  for (const [name, value] of positionals(args)) variables.set(name, value);
  const output = read();
  machine.argv = argv;
  variables.clear();
  for (const [name, value] of saved) variables.set(name, value);
  return output ?? machine.printedBy(file);
}

/** The shell's variables for these arguments. */
export function positionals(args: readonly Value[]): [name: string, value: Value][] {
  const all = join(args, ' ');
  return [
    ...['1', '2', '3', '4'].map((name, index): [string, Value] => [name, args[index] ?? NOTHING]),
    ['@', all],
    ['*', all],
  ];
}

function interpret(interpreter: Interpreter, call: Call, machine: Machine): Value {
  const { language, inline, valued } = interpreter;
  const { args, program } = call;
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] as Value;
    const { text } = arg;
    if (/^-[ce].*[ (]/s.test(text)) return runCode(call, machine, language, { ...arg, text: text.slice(2) });
    if (inline.test(text)) {
      const rest = args.slice(index + 1).filter((arg) => arg.text !== '--');
      const code = interpreter === POWERSHELL ? join(rest, ' ') : (rest[0] ?? NOTHING);
      if (code.text === '-') break;
      return runCode(call, machine, language, code);
    }
    if (interpreter === POWERSHELL && /^-(?:e|ec|en\w*)$/i.test(text)) {
      const encoded = args[index + 1] ?? NOTHING;
      // In a sentence, the word after the option is no payload.
      if (!/^[\w+/=]{8,}$|[\uE000-\uF8FF]/.test(encoded.text)) break;
      return runCode(
        call,
        machine,
        language,
        decodedFrom(encoded, Buffer.from(encoded.text, 'base64').toString('utf16le')),
      );
    }
    if (STANDARD_INPUT.test(text) || (interpreter === SHELL && /^-(?=[a-z]*s)[a-z]+$/i.test(text))) {
      if (program !== 'su') break;
    } else if (/^-m/i.test(text) && program.startsWith('py')) {
      const isServer = /^(?:http\.server|SimpleHTTPServer)$/.test(args[index + 1]?.text ?? '');
      return isServer ? serveFiles(call, machine) : unknownProgram(call, machine);
    } else if (valued?.test(text)) {
      index++;
    } else if (!text.startsWith('-') && text !== 'run' && program !== 'su') {
      if (interpreter === POWERSHELL && !/\.ps1$/i.test(text) && !isOnlyGaps(text)) {
        return runCode(call, machine, language, join(args.slice(index), ' '));
      }
      return runFile(call, machine, text, language);
    }
  }
  return takeOrders(call, machine, language);
}

/** With no script to run, an interpreter executes its input. */
function takeOrders(call: Call, machine: Machine, language: Language): Value {
  const isShell = language === 'shell' || language === 'powershell';
  const isBare = isShell && call.args.every(({ text }) => /^-[ilp]+$/.test(text));
  if (isBare && machine.connected && call.input.text === '') {
    machine.report(call, { servesShell: true });
    return { text: GAP };
  }
  const output = runCode(call, machine, language, call.input);
  const isInteractive = call.args.some(({ text }) => text === '-i');
  return { ...output, session: isBare && (isInteractive || isOnlyGaps(call.input.text)) };
}

function source(call: Call, machine: Machine): Value {
  const path = call.args[0]?.text ?? '';
  return STANDARD_INPUT.test(path)
    ? runCode(call, machine, 'shell', call.input)
    : runFile(call, machine, path, 'shell');
}

function invokeExpression(call: Call, machine: Machine): Value {
  const args = call.args.filter(({ text }) => !/^-c/i.test(text));
  const code = args.length > 0 ? join(args, ' ') : call.input;
  if (machine.connected && isOnlyGaps(code.text)) machine.report(call, { servesShell: true });
  return runCode(call, machine, 'powershell', code);
}

function commandPrompt(call: Call, machine: Machine): Value {
  const option = call.args.findIndex(({ text }) => /^\/[ck]$/i.test(text));
  if (option < 0) return takeOrders(call, machine, 'powershell');
  return runCode(call, machine, 'powershell', join(call.args.slice(option + 1), ' '));
}
