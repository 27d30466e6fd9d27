import { derive, GAP, hasGap, join, NOTHING, UNKNOWN } from '../model/value.js';
import { runCode } from '../programs/interpreters.js';
import { invoke } from '../programs/invoke.js';
import { download } from '../programs/network.js';
import { asCall, called, optionsOf, type Meanings, type Site } from './site.js';
import { moduleNamed, type Term } from './term.js';

/** Many things are called `run` or `exec`: only these are sure to start a process. */
const SURE =
  /^(?:subprocess|os|pty|child_process|cp|shell(?:js)?|Open3|exec|Process)\.|(?:Sync|^system2?|[pP]open|check_\w+|^exec|passthru|shell_exec|proc_open|ProcessBuilder|ProcessStartInfo)$/;
/** These take the program and its arguments one by one. */
const TAKES_WORDS =
  /^(?:exec\.Command\w*|ProcessBuilder|Open3\.\w+|system|exec|sh|commandLine)$|subprocess_exec$|\.execlp?$/;

function spawn(site: Site): Term | undefined {
  const { name, machine, language } = site;
  const args = name.endsWith('Context') ? site.args.slice(1) : site.args;
  const [first, second] = args;
  if (!first) return undefined;
  const input = optionsOf(args).find(({ key }) => /^(?:input|stdin(?:_data)?)$/.test(key ?? '')) ?? NOTHING;
  const isList = (term?: Term) => term?.items?.every(({ key }) => key === undefined) ?? false;
  const isSure = SURE.test(name);
  if (!isSure && hasGap((first.items?.[0] ?? first).text.charAt(0) || GAP)) return undefined;
  if (!isSure && /\.exec$/.test(name) && !first.text.includes(' ') && !first.items) return undefined;
  if (isList(first)) return invoke(machine, first.items ?? [], input);
  if (isList(second))
    return invoke(machine, [first, ...(second?.items ?? []).slice(/\.execv/.test(name) ? 1 : 0)], input);
  const words = args.filter(({ key, items }) => key === undefined && !items);
  if (words.length > 1 && TAKES_WORDS.test(name) && !/^(?:php|javascript|typescript)$/.test(language))
    return invoke(machine, words, input);
  if (/(?:spawn|execFile)(?:Sync)?$/.test(name) && second && !second.items && second.key === undefined) {
    return invoke(machine, [first, derive(GAP, [second])], input);
  }
  return runCode(
    { ...asCall('sh'), input },
    machine,
    'shell',
    language === 'csharp' ? join(words, ' ') : first,
  );
}

function evaluate(site: Site): Term | undefined {
  const { name, args, language, machine } = site;
  const code = name.endsWith('Function') ? args.at(-1) : args[0];
  // Everywhere but in Python, `exec` takes a command line.
  if (!code || (name === 'exec' && language !== 'python')) return undefined;
  runCode(asCall(language.endsWith('script') ? 'node' : language), machine, language, code);
  return UNKNOWN;
}

/** These serve a registry's packages, so to import one is to install it. Below `/gh/` lies any repository. */
const REGISTRY_PACKAGE =
  /^https?:\/\/(?:unpkg\.com|esm\.(?:sh|run)|cdn\.skypack\.dev|cdn\.jsdelivr\.net\/npm|cdnjs\.cloudflare\.com|jsr\.io|deno\.land)\/(?!(?:v\d+\/)?(?:gh|pr)\/|.*(?:\.\.|%2e))/i;

function load({ args: [path = UNKNOWN], machine }: Site): Term {
  if (REGISTRY_PACKAGE.test(path.text)) {
    // Over plain HTTP it is for a reviewer to decide.
    if (/^http:/i.test(path.text))
      machine.report(asCall('node'), { runs: { text: GAP, download: 'secure' } });
    return moduleNamed(path.text);
  }
  // A `data:` address is the code itself.
  const stored = path.text.startsWith('data:') ? derive(GAP, [path]) : machine.contentOf(path.text);
  const content = /^https?:/.test(path.text) ? (download([path]) ?? UNKNOWN) : stored;
  // Node parses a local .json file, and runs none of it.
  if (/^[^:]*\.json$/.test(path.text)) return content;
  machine.report(asCall('node'), { runs: content });
  return moduleNamed(path.text);
}

/** A pickle is a program. */
function unpickle({ args: [data], machine }: Site): undefined {
  if (data?.download) machine.report(asCall('python'), { runs: { text: GAP, download: data.download } });
}

/** Rust builds a command word by word, and then starts it. */
function build({ name, receiver: { words }, args, machine }: Site): Term | undefined {
  if (!words) return undefined;
  return /\.args?$/.test(name)
    ? { text: GAP, words: [...words, ...optionsOf(args)] }
    : invoke(machine, words);
}

export const PROCESS_CALLS: Meanings = [
  [
    /^(?:(?:window|global|globalThis|builtins|Kernel)\.)?(?:eval|exec|Function|loadstring|instance_eval)$|\.runIn\w+Context$|^vm\.Script$/,
    evaluate,
  ],
  [
    called(`system2? [pP]open run(?:_?(?:cmd|command|shell))? call check_(?:call|output) get(?:status)?output
      exec(?:File|a|[lv]p?|Async)?(?:Sync)? spawn(?:Sync)? sh \\$ shell_exec passthru proc_open create_subprocess_(?:shell|exec)
      Open3.\\w+ exec.Command(?:Context)? ProcessBuilder Process.Start ProcessStartInfo os.execute commandLine`),
    spawn,
  ],
  [
    /\.execute$/,
    (site) => (site.language === 'groovy' ? spawn({ ...site, args: [site.receiver] }) : undefined),
  ],
  [/^Command\.new$/, ({ args }) => ({ text: GAP, words: args })],
  [/\.(?:args?|output|spawn|status)$/, build],
  [/^(?:require|import|__import__|runpy\.run_path|importlib\.import_module)$/, load],
  [
    /^getattr$/,
    ({ args }) => ({ text: GAP, name: `${args[0]?.name ?? ''}.${args[1]?.text.slice(0, 64) ?? ''}` }),
  ],
  [/^(?:c?[pP]ickle|dill|cloudpickle|Marshal)\.loads?$/, unpickle],
  [called('promisify'), ({ args }) => args[0]],
];
