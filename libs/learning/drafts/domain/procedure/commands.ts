// Reads a command line as its author wrote it: what it runs, and how much that says about the task.
import { setOf, splitBefore } from '#libs/shared/kernel';
import { verbOf } from './vocabulary.js';

/** How much a step tells one task from another. */
export const WEIGHT = { routine: 0.1, observing: 0.4, telling: 1 } as const;

export interface Command {
  /** With their quotes, so that joined by spaces they are the command again. */
  words: string[];
  /** The program and its subcommands. */
  head: string[];
  weight: number;
}

const WORD = /\n|(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|\S)+/gs;
const COMPOUND = /<<|\$\(|`|(?:^|[\s;])(?:for|while|until|if|case|\(|\{)\s|^\(|\|\|/;
const PAGING = /(?:\s+2>&1)?(?:\s*\|\s*(?:head|tail)(?:\s+-n)?(?:\s+-?\d+)?|\s*\|\s*cat)?$/;
const BARE = /^[A-Za-z][A-Za-z\d]*(?:[-:_][A-Za-z\d]+)*$/;
const ASSIGNMENT = /^\w+=/;

const PACKAGED_TOOLS =
  'changeset|prisma|playwright|cypress|turbo|nx|lerna|knex|drizzle-kit|typeorm|sequelize|wrangler|cdk|tsc|jest|vitest|eslint|prettier';
const WRAPPER = new RegExp(
  String.raw`^(?:cd \S+ &&|sudo|time|env|npx(?: -y| --yes)?|bunx|uvx|timeout \S+|(?:bundle|pnpm|npm|yarn) (?:exec|dlx)|` +
    String.raw`(?:pnpm|yarn|bun)(?= (?:${PACKAGED_TOOLS})\b(?!:))|` +
    String.raw`(?:poetry|uv|pipenv|pdm|hatch) run|python[\d.]* -m|docker[ -]compose (?:exec|run)(?: -\S+)* [\w-]+) (?=\S)`,
);
const INTERPRETER = /^(?:python[\d.]*|node|tsx|ts-node|ruby|perl|php|(?:ba|z)?sh|pwsh|Rscript)$/;
const PACKAGE_MANAGERS = setOf('npm pnpm yarn bun');
/** Scripts whose first argument is a subcommand, whatever it is. */
const DISPATCHERS = setOf('manage.py artisan rails rake gradlew mvnw console');
const NO_SUBCOMMANDS = setOf(`
  cp mv rm mkdir touch chmod chown ln tar zip unzip gzip gunzip sed curl wget ssh scp rsync dig nslookup ping psql mysql
  sqlite3 pg_dump pg_restore mysqldump createdb dropdb pytest jest vitest mocha rspec eslint prettier tsc mypy black cd
  export source kill pkill ansible-playbook protoc journalctl echo printf cat tee
`);
/** Subcommands that have subcommands. */
const GROUPS = setOf(`
  compose run rollout config kv mod pr issue release workflow repo secret secrets state workspace dependency image
  buildx ef tool s3 s3api ec2 ecs ecr eks iam rds sqs sns ssm lambda route53 cloudfront logs sts acm secretsmanager
  compute container sql auth db migrate generate create get describe delete set stash submodule
`);
const SHORT_FORMS = new Map([
  ['npm i', 'install'],
  ['npm add', 'install'],
  ['npm t', 'test'],
  ['rails g', 'generate'],
  ['git switch', 'checkout'],
]);
const SWITCHES = /^(?:-[qvsy]|--(?:quiet|silent|verbose|no-[\w-]+|yes|rm|offline))$/;

const LOOKING =
  /^(?:ls|ll|cat|bat|head|tail|less|grep|egrep|rg|ag|find|fd|tree|wc|pwd|which|type|stat|file|echo|printf|sleep|true|date|whoami|nl|sed|awk|jq|yq|diff|env|printenv|git (?:status|diff|log|show|branch|blame|remote|grep|ls-files|rev-parse))(?: |$)/;
const WRITING =
  /(?<![\d&])>>?\s*[^\s&/]|\s(?:-i|--in-place|-delete|-exec)\b|\|\s*(?:xargs|tee|kubectl|psql|sh|bash)\b/;
const ROUTINE = new RegExp(
  String.raw`^(?:cd|export|source|\.|mkdir|touch|chmod|nvm|git (?:add|commit|push|pull|fetch|checkout|switch|stash|restore)|gh pr \S+|` +
    String.raw`pytest|unittest|jest|vitest|mocha|rspec|phpunit|tox|eslint|prettier|tsc|mypy|pyright|ruff|black|flake8|rubocop|gofmt|golangci-lint|pre-commit|` +
    String.raw`docker[ -]compose up|kubectl config|aws sso|` +
    String.raw`\S+ (?:t|ci|tests?|spec|lint|fmt|format|vet|clippy|check|type-?check|build|compile)(?::\S+)?)(?: |$)`,
);
const INSTALLING =
  /^(?:npm|pip3?|bundle|poetry|uv|composer|mix|dotnet) (?:i|install|sync|restore|deps\.get)$/;
const OBSERVING =
  /^(?:go mod \w+|curl|dig|ps|lsof|df|du|rm|cp|mv|sed|journalctl)$|(?<!^go) (?:get|describe|logs?|ps|status|list|ls|show|view|top|info|history|current)(?:[ -]|$)/;

/** A line of text with the names that heads have, such as `npm install` for `yarn add`. */
export const withUsualNames = (line: string): string =>
  line
    .replace(/\b(?:pnpm|yarn|bun)\b/g, 'npm')
    .replace(
      /\b((?:npm|rails|git) )(\w+)/g,
      (both, program: string, word: string) => program + (SHORT_FORMS.get(both) ?? word),
    );

export const unquoted = (word: string): string => word.replace(/^(["'])(.*)\1$/s, '$2');

/** Without what only starts it, such as `sudo` or `npx`. */
function unwrapped(words: string[]): string[] {
  for (let rest = words; ;) {
    const wrapper = ASSIGNMENT.test(rest[0] ?? '') ? rest[0] : WRAPPER.exec(rest.slice(0, 8).join(' '))?.[0];
    const length = wrapper === rest[0] ? 1 : (wrapper?.trim().split(' ').length ?? 0);
    if (!wrapper || length >= rest.length) return rest;
    rest = rest.slice(length);
  }
}

function headOf(words: string[]): string[] {
  const isInterpreted = INTERPRETER.test(words[0] ?? '') && /^[^-<]/.test(words[1] ?? '');
  const [path = '', ...args] = words.slice(Number(isInterpreted));
  const program = unquoted(path).replace(/^.*\//, '');
  const isScript = (isInterpreted || /[/.]/.test(path)) && !DISPATCHERS.has(program);
  const head = [PACKAGE_MANAGERS.has(program) ? 'npm' : program];
  if (NO_SUBCOMMANDS.has(program)) return head;
  for (const [at, word] of args.entries()) {
    const before = args[at - 1] ?? '';
    if (word.startsWith('-') || (/^-[^=]*$/.test(before) && !SWITCHES.test(before) && !verbOf(word))) {
      if (head.length > 1) break;
      continue;
    }
    if ((word === 'run' && head.join() === 'npm') || (head.length === 1 && ASSIGNMENT.test(word))) continue;
    const task = word.replace(/^(?::[\w-]+)*:/, '');
    const last = head.at(-1) ?? '';
    const isExpected =
      head.length === 1 ? !isScript : head.length === 2 && GROUPS.has(last) && head[0] !== 'npm';
    const isVerb = verbOf(word) === word && !verbOf(last);
    if (!(BARE.test(task) || (program === 'mix' && head.length === 1)) || !(isExpected || isVerb)) break;
    head.push(SHORT_FORMS.get(`${head.join(' ')} ${task}`) ?? task);
  }
  return head;
}

function weightOf(head: string[], words: string[]): number {
  const name = head.join(' ');
  if (name === 'curl' && words.some((word) => /^(?:-X)?(?:POST|PUT|PATCH|DELETE)$|^(?:-d|--data)/.test(word)))
    return WEIGHT.telling;
  if (INSTALLING.test(name)) {
    const named = words.slice(2).filter((word) => !/^-|^\.|\.txt$/.test(word));
    return named.length > 0 ? WEIGHT.telling : WEIGHT.routine;
  }
  if (ROUTINE.test(name) && !/^(?:docker|podman) build/.test(name)) return WEIGHT.routine;
  return OBSERVING.test(name) ? WEIGHT.observing : WEIGHT.telling;
}

/** The parts of `a && b; c`. A `cd` stays with what follows it, and anything more intricate stays whole. */
function partsOf(line: string): string[][] {
  const text = line.replace(/\s*\\\r?\n\s*/g, ' ').trim();
  if (text.includes('\n') && COMPOUND.test(text)) {
    const [first = '', ...rest] = text.split('\n');
    return [[...(first.match(WORD) ?? []), `\n${rest.join('\n')}`]];
  }
  const words = text.match(WORD) ?? [];
  if (COMPOUND.test(text)) return [words];
  const separated = words.flatMap((word) => (/[^\\];$/.test(word) ? [word.slice(0, -1), ';'] : word));
  const isBreak = (word: string, at: number) =>
    word === '\n' || word === ';' || (word === '&&' && separated[at - 2] !== 'cd');
  return splitBefore(separated, isBreak)
    .map((part) => part.slice(Number(['\n', ';', '&&'].includes(part[0] ?? ''))))
    .map(
      (part) =>
        part
          .join(' ')
          .replace(/^cd \.\/? && /, '')
          .replace(PAGING, '')
          .match(WORD) ?? [],
    );
}

const PURPOSES: [string, RegExp][] = [
  ['snapshots', /^(?:-u|--(?:update-?snapshots?|snapshot-update))$/i],
  ['repeats', /^--?(?:count|repeat(?:-each)?|reruns|flake-finder|bisect|race)(?:=(?!1$)|$)/],
  ['benchmarks', /^--?bench(?:mark)?/],
];

/** What an option turns a test run into, which then tells its task after all. */
export const purposeOf = ({ head, words, weight }: Command): string | undefined =>
  weight === WEIGHT.routine && head[0] !== 'git'
    ? PURPOSES.find(([, option]) => words.some((word) => option.test(word)))?.[0]
    : undefined;

export const lineOf = (words: string[]): string => words.join(' ').replace(' \n', '\n');

/** The commands of a line, without those that only look around, unless the line proved the work. */
export function commandsIn(line: string, isCheck = false): Command[] {
  const parts = partsOf(line);
  return parts.flatMap((words): Command | [] => {
    const own = unwrapped(words);
    const head = headOf(own);
    const text = own.join(' ');
    if (!head[0] || text.startsWith('#') || /\s(?:--help|--version|-h)$/.test(text)) return [];
    if (!LOOKING.test(head.join(' ')) || WRITING.test(text))
      return { words, head, weight: weightOf(head, own) };
    return isCheck && parts.length === 1 ? { words, head: head.slice(0, 1), weight: WEIGHT.routine } : [];
  });
}
