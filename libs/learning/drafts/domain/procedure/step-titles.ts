import { nameOf, type Action } from './actions.js';
import { capitalized, verbOf } from './vocabulary.js';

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
  [/ validate$/, 'Validate'],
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

/** What a command does, in a few words. They are letters and digits alone, so they are safe in Markdown. */
export function titleOf(action: Action): string {
  if (action.words.includes('--dry-run') && !action.words.includes('|'))
    return 'Do a dry run, and read its output';
  if (action.words.some((word) => /^["']select\b/i.test(word))) return 'Check the data';
  const known = TITLES.find(([pattern]) => pattern.test(nameOf(action)))?.[1];
  if (known) return known;
  const [program = '', ...subcommands] = action.head.map((word) =>
    word.replace(/\.(?:sh|py|[mc]?js|ts|rb)$/, ''),
  );
  const isRunner =
    /^(?:npm|make|just|task|manage|rails|rake|gradlew|artisan)$/.test(program) && subcommands.length > 0;
  const partsOf = (words: string[]): string[] => words.join(' ').match(/[\p{L}\p{N}]+/gu) ?? [];
  const parts = partsOf(subcommands.length > 0 ? subcommands : [program]);
  const made = parts.includes('new') && parts.filter((part) => part !== 'new').join(' ');
  if (made !== false) return made ? `Create the ${made}` : `Create it with ${partsOf([program]).join('-')}`;
  const at = parts.findIndex((part) => verbOf(part) && !/s$/.test(part));
  const nouns = parts.filter((_part, index) => index !== at).join(' ');
  const tool = partsOf([program]).join('-');
  const using = isRunner || subcommands.length === 0 ? '' : ` with ${tool}`;
  if (at >= 0 && (nouns || using))
    return `${capitalized(verbOf(parts[at] ?? '') ?? '')}${nouns && ` the ${nouns}`}${using}`;
  return isRunner
    ? `Run the ${parts.join(' ')} task`
    : `Run ${[...(using ? [tool] : []), ...parts].join(' ')}`;
}
