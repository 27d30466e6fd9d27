import { nameOf, type Action } from './actions.js';
import { isDryRun, type Slot } from './alignment.js';
import { partsOf } from './grammar.js';
import { capitalized, isFiller, isThing, verbOf } from './vocabulary.js';

/** By the program and its subcommands. */
const TITLES: [RegExp, string][] = [
  [/^git (?:checkout|switch)/, 'Switch to the branch'],
  [/^git (?:pull|fetch)/, 'Get the latest commits'],
  [/^git add/, 'Stage the changes'],
  [/^git commit/, 'Commit'],
  [/^git push/, 'Push'],
  [/^git tag/, 'Tag the commit'],
  [/^gh pr create/, 'Open a pull request'],
  [
    /^(?:pytest|unittest|jest|vitest|mocha|rspec|phpunit|tox)\b| (?:t|tests?|spec)(?::\S+)?$/,
    'Run the tests',
  ],
  [/^(?:tsc|mypy|pyright)| type-?check$/, 'Check the types'],
  [/^(?:prettier|black|gofmt)| (?:fmt|format)$/, 'Format the code'],
  [/^(?:eslint|ruff|flake8|rubocop|golangci-lint)| (?:lint|vet|clippy)$/, 'Run the linter'],
  [/^(?:docker|podman) build/, 'Build the image'],
  [/^(?:docker|podman) push/, 'Push the image'],
  [/^docker[ -]compose up/, 'Start the containers'],
  [/ (?:build|compile)$/, 'Build'],
  [/^(?:npm|pip3?|bundle|poetry|uv|composer) (?:i|ci|install|sync|add)$/, 'Install the packages'],
  [/^kubectl rollout status/, 'Wait for the rollout'],
  [/^kubectl rollout restart/, 'Restart the workload'],
  [/^helm diff/, 'Preview the change'],
  [/^helm upgrade/, 'Upgrade the release'],
  [/^helm rollback/, 'Roll the release back'],
  [/^git cherry-pick/, 'Cherry-pick the commits'],
  [/smoke/, 'Run the smoke test'],
  [/ init$/, 'Initialize'],
  [/ validate$/, 'Validate the change'],
  [/^kubectl config/, 'Select the cluster'],
  [/ logs$|^journalctl/, 'Read the logs'],
  [/^(?:terraform|tofu) plan/, 'Plan the change, and read the plan'],
  [/^(?:terraform|tofu|kubectl) apply/, 'Apply the change'],
  [/^(?:psql|mysql|sqlite3)$/, 'Run the SQL'],
  [/^curl$/, 'Call the endpoint'],
  [/^cd$/, 'Go to the folder'],
  [/^go get$/, 'Get the module'],
  [/^(?:pg_dump|mysqldump)$/, 'Dump the database'],
  [/^pg_restore$/, 'Restore the dump'],
  [/^createdb$/, 'Create the database'],
  [/^dropdb$/, 'Drop the database'],
  [/^(?:aws s3|gsutil) cp$/, 'Copy the file'],
  [/^rm$/, 'Remove the files'],
  [/^cp$/, 'Copy the file'],
  [/^mkdir$/, 'Make the folder'],
  [/^(?:export|source)$/, 'Set up the shell'],
];

/** The head, with a word after it that every run had: only several runs show that to be a subcommand. */
function headIn({ head }: Action, line: string): string[] {
  const words = line.split(' ');
  const at = words.findIndex((word) => word.split('/').at(-1) === head.at(-1));
  const next = at < 0 ? '' : (words[at + 1] ?? '');
  return head.length < 3 && /^[a-z]+$/.test(next) && line.includes('<') ? [...head, next] : head;
}

export const nameIn = (action: Action, line: string): string => headIn(action, line).join(' ');

/** The shortest title that an agent gave the step, of those that hold nothing of one run: no name, value or choice. */
export function givenTitleOf(
  { variants, choices = [] }: Slot,
  line: string,
  values: string[],
): string | undefined {
  const fixed = new Set(line.split(/[ /]/).flatMap(partsOf));
  const particular = new Set(
    [...values, ...choices].flatMap((value) => value.split(/[ /.]/)).flatMap(partsOf),
  );
  const isGeneral = (word: string, at: number) =>
    partsOf(word).every(
      (part) =>
        fixed.has(part) || isFiller(part) || !(particular.has(part) || (at > 0 && /^[A-Z][a-z]/.test(word))),
    );
  const [title] = [...variants.values()]
    .flatMap((action) => action.title ?? [])
    .filter((each) => /^[A-Za-z][A-Za-z ,'-]*$/.test(each) && each.split(' ').every(isGeneral))
    .sort((left, right) => left.length - right.length);
  return title && capitalized(title);
}

/**
 * What a command does, in a few words, or undefined if its name says no more than the command. `line` has its
 * arguments. The words are letters and digits alone, so they are safe in Markdown.
 */
export function titleOf(action: Action, line: string): string | undefined {
  if (isDryRun(action)) return 'Do a dry run, and read its output';
  if (action.words.some((word) => /^["']select\b/i.test(word))) return 'Check the data';
  const known = TITLES.find(([pattern]) => pattern.test(nameOf(action)))?.[1];
  if (known) return known;
  const head = headIn(action, line);
  const [program = [], ...subcommands] = head.map(partsOf);
  const parts = subcommands.length > 0 ? subcommands.flat() : program;
  const plain = (word: string) =>
    word === 'new'
      ? 'create'
      : /^(?:get|lint|check)$/.test(word)
        ? word
        : /s$/.test(word)
          ? undefined
          : verbOf(word);
  const at = parts.includes('new') ? parts.indexOf('new') : parts.findIndex(plain);
  const nouns = parts.filter((_part, index) => index !== at).join(' ');
  if (at < 0) return /(?:status|health)$/.test(nouns) ? `Check the ${nouns}` : undefined;
  const operand = line.split(head.at(-1) ?? '')[1]?.match(/^ (?:-[\w-]+ )?[\w/]*<([a-z]+)>/)?.[1] ?? '';
  const object = nouns || (isThing(operand) && operand);
  return object ? `${capitalized(plain(parts[at] ?? '') ?? '')} the ${object}` : undefined;
}
