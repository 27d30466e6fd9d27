import { setOf } from '#libs/shared/kernel';
import type { Language } from './command.js';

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
const BY_NAME = new Map(NAMES.flatMap(([language, names]) => [...names].map((name) => [name, language])));
const SLASH_COMMENTS = setOf('javascript typescript go php rust java csharp swift groovy');

export function hasSlashComments(language: Language): boolean {
  return SLASH_COMMENTS.has(language);
}

/** The language of a fence's label, a file's extension or an interpreter's name. */
export function languageNamed(name: string): Language | undefined {
  const word = name.toLowerCase();
  return word.startsWith('python') ? 'python' : BY_NAME.get(word);
}

/** A `#!` line decides, then the extension. */
export function languageOfFile(path: string, text: string): Language | undefined {
  const own = languageNamed(/(?:\.|(?:^|\/)(?=\w+file$))(\w+)$/.exec(path)?.[1] ?? '');
  if (!text.startsWith('#!')) return own;
  const shebang = text.slice(0, 200).split('\n', 1)[0] ?? '';
  return (
    shebang
      .split(/[\s/]+/)
      .map(languageNamed)
      .find(Boolean) ?? own
  );
}
