import type { Language } from './command.js';
import { setOf } from './options.js';

const NAMES: [Language, ReadonlySet<string>][] = [
  ['shell', setOf('sh bash zsh dash ksh fish shell shellscript console terminal shell-session command bats')],
  ['powershell', setOf('ps1 psm1 ps powershell pwsh bat batch cmd')],
  ['python', setOf('py pyw python')],
  ['javascript', setOf('js mjs cjs jsx tsx javascript node')],
  ['typescript', setOf('ts mts cts typescript deno bun')],
  ['ruby', setOf('rb ruby rake rakefile gemspec gemfile podfile fastfile vagrantfile')],
  ['go', setOf('go golang')],
  ['php', setOf('php')],
  ['rust', setOf('rs rust')],
  ['java', setOf('java')],
  ['csharp', setOf('cs csx csharp')],
  ['perl', setOf('pl pm perl')],
  ['lua', setOf('lua')],
  ['r', setOf('r rscript')],
  ['swift', setOf('swift')],
  ['groovy', setOf('groovy gradle jenkinsfile kt kts kotlin')],
];
const SLASH_COMMENTS = setOf('javascript typescript go php rust java csharp swift groovy');

export function hasSlashComments(language: Language): boolean {
  return SLASH_COMMENTS.has(language);
}

/** The language of a fence's label, a file's extension or an interpreter's name. */
export function languageNamed(name: string): Language | undefined {
  const word = name.toLowerCase();
  return NAMES.find(
    ([, names]) => names.has(word) || (word.startsWith('python') && names.has('python')),
  )?.[0];
}

/** A `#!` line decides, then the extension. */
export function languageOfFile(path: string, text: string): Language | undefined {
  const shebang = text.startsWith('#!') ? (text.slice(0, 200).split('\n', 1)[0] ?? '') : '';
  const words = [...shebang.split(/[\s/]+/), /(?:\.|(?:^|\/)(?=\w+file$))(\w+)$/.exec(path)?.[1] ?? ''];
  return words.map(languageNamed).find(Boolean);
}
