import { setOf } from '#libs/shared/kernel';
import { oneOf } from '../pattern.js';

/** The words that lead to another program. */
const WRAPPER = new RegExp(
  `^${oneOf(String.raw`
    env, sudo, time, nice, nohup, exec, command, stdbuf, xvfb-run, cross-env, dotenv, caffeinate, xcrun, xargs
    g?timeout, npx, pnpx, bunx, uvx, corepack, c8, nyc, fvm, spring, coverage run, nix develop, rustup run \S+
    (?:npm|pnpm|yarn|bun) (?:exec|dlx|x), (?:uv|poetry|pipenv|pdm|rye|hatch|pixi|pipx|conda|mamba|micromamba|devbox) run
    (?:bundle|mise|asdf|rbenv|pyenv|opam|composer) exec, direnv exec \S+, py(?:thon[\d.]*)?(?: -[uB3])? -m
  `)}(?= )`,
);
/** These name a container, a service or a pod before the program. */
const CONTAINER = /^(?:docker|podman|kubectl)(?:[ -]compose)?(?: -{1,2}[\w-]+ \S+)* (?:exec|run)(?= )/;
const TAKES_VALUE = setOf(`
  -u -e -w -v -p -n -k -s -C --env --env-file --workdir --volume --user --name --network --platform --entrypoint
  --with --python --project --directory --package --extra --group --prefix --signal --kill-after --filter
`);
/** Options of a package manager that choose the package, and stand before its verb. */
const PACKAGE_CHOICE = /^(?:--filter|-F|-C|--dir|--prefix|--cwd|-w|--workspace|workspace)$/;

const programOf = (path: string) => path.replace(/^.*[\\/]/, '').replace(/\.(exe|cmd|bat)$|(?<=.)@.*$/, '');

function afterOptions(words: string[]): string[] {
  let index = 0;
  while (/^(-|\w+=|[\d.]+[smh]?$)/.test(words[index] ?? ''))
    index += TAKES_VALUE.has(words[index] ?? '') ? 2 : 1;
  return words.slice(index);
}

function withVerbFirst([program = '', ...words]: string[]): string[] {
  if (!/^(npm|pnpm|yarn|bun)$/.test(program)) return [program, ...words];
  const rest = [...words];
  const options: string[] = [];
  while (/^(-|workspace$)/.test(rest[0] ?? ''))
    options.push(rest.splice(0, PACKAGE_CHOICE.test(rest[0] ?? '') ? 2 : 1).join('='));
  return [program, ...rest, ...options];
}

/** The program that does the work, by its bare name, and its arguments. */
export function unwrap([path = '', ...args]: string[]): string[] {
  const words = withVerbFirst([programOf(path), ...args]);
  const line = words.slice(0, 12).join(' ');
  const container = CONTAINER.exec(line);
  const lead = container ?? WRAPPER.exec(line);
  // `command -v` only asks where a program is.
  if (!lead || line.startsWith('command -')) return words;
  const rest = afterOptions(words.slice(lead[0].split(' ').length));
  const inner = container ? afterOptions(rest.slice(1)) : rest;
  // In `hatch run test` it is a task, and not the shell's `test`.
  if (inner[0] === 'test' && lead[0].endsWith(' run')) return [...words.slice(0, 1), ...inner];
  return inner.length > 0 ? unwrap(inner) : [...words.slice(0, 1), ...rest];
}
