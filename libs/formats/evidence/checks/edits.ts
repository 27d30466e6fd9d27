// Which programs change the work.
import { starts } from './programs.js';
import type { Call } from './script.js';

const EDITS_NAMED_FILES = starts(String.raw`
  g?sed(?: .*)? (?:-[a-zA-Z]*i\S*|--in-place\S*), (?:perl|ruby)(?: .*)? -[0-9a-z]*i\S*, g?awk -i, yq(?: .*)? -i, sd
  mv, cp, rm, tee, ln, truncate, git (?:mv|rm), Set-Content, Add-Content, Out-File
`);
const EDITS = starts(String.raw`
  apply_?patch, patch, git (?:apply|am|restore|revert|cherry-pick|merge|rebase|pull|reset --hard|checkout(?! -[bB])|stash(?! list| show))
  (?:npm|pnpm|yarn|bun|cargo|uv|poetry|bundle|dotnet|composer) (?:add|remove|uninstall|update|upgrade|require), go get
  (?:npm|pnpm) (?:i|install)(?: -\S+)* [^-]\S*, npm audit fix, jscodeshift, cargo fix, rails (?:g|generate)
`);
const INTERPRETERS = /^(?:python[\d.]*|node|ruby|perl|php)$/;
const WRITES_FILE =
  /\.write_(?:text|bytes)\(|open\([^)\n]{1,200},\s*['"][wa]|writeFile|File\.write|file_put_contents/;
/** Removing one of these is tidying up. */
const SCRATCH = /(?:^|[/_.-])(?:debug|scratch|repro|te?mp)(?:[_.-][\w.-]*)?$/;
/** Logs, scratch files and what a build leaves. */
const NOT_WORK =
  /^(?:\/dev\/|\/(?:private\/|var\/)?tmp\/|\$\{?TMP|nul$)|\.(?:log|out|bak|orig|tmp|pyc)$|(?:^|\/)(?:node_modules|dist|build|target|coverage|__pycache__|\.\w*cache|\.next)(?:\/|$)|\/\.claude\/(?:plans|projects)\//;

export function isWork(path: string, cwd: string | undefined): boolean {
  return !NOT_WORK.test(cwd && path.startsWith(`${cwd}/`) ? path.slice(cwd.length + 1) : path);
}

/** No check reads these, unless they are all that changed. */
export const isProse = (path: string): boolean =>
  /\.(?:md|rst|adoc)$|(?:^|[\\/])(?:README|CHANGE(?:LOG|S)|NEWS|HISTORY|NOTES|TODO|LICENSE|AUTHORS|\.gitignore)(?:\.txt)?$/.test(
    path,
  );

export const filesPatchedBy = (patch: string): string[] =>
  Array.from(patch.matchAll(/^\*\*\* (?:Add|Update|Delete) File: (.+)$/gm), ([, path = '']) => path);

/** The files that a call changes, as far as it names them. An empty name stands for any. */
export function editsOf({ words, writes, input }: Call, cwd: string | undefined): string[] {
  const [program = '', ...args] = words;
  const line = words.slice(0, 40).join(' ');
  const patched = /^apply_?patch$/.test(program) ? filesPatchedBy(args.join('\n') + input) : [];
  if (patched.length > 0) return patched.filter((path) => isWork(path, cwd));
  if (EDITS.test(line) || (INTERPRETERS.test(program) && WRITES_FILE.test(input + line))) return [''];
  const operands = args.filter((word) => !word.startsWith('-'));
  const named =
    program === 'rm'
      ? operands.filter((path) => !SCRATCH.test(path))
      : operands.length > 0
        ? operands.slice(-1)
        : [];
  return [...writes, ...(EDITS_NAMED_FILES.test(line) ? named : [])].filter((path) => isWork(path, cwd));
}
