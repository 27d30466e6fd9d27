// Takes out what was done and then taken back, with the command that took it back.
import { resolved, type Action, type Ran } from './actions.js';

const MANAGER = String.raw`(?:npm|pnpm|yarn|bun|pip3?|uv pip|uv|poetry|cargo|bundle|composer|brew|apt(?:-get)?|gem|helm)`;

/** A command, and the one that takes it back if it names the same thing. */
const OPPOSITES: [does: RegExp, undoes: RegExp][] = [
  [
    new RegExp(`^${MANAGER} (?:add|install|i|require) (.+)`),
    new RegExp(`^${MANAGER} (?:remove|uninstall|rm|un) (.+)`),
  ],
  [/^git (?:checkout -b|switch -c|branch) (?!-)(\S+)/, /^git branch -D (.+)/],
  [/^git tag (?:-[as] )?(?!-)(\S+)/, /^git tag (?:-d|--delete) (.+)/],
  [/^kubectl (?:apply|create) .*-f (\S+)/, /^kubectl delete .*-f (\S+)/],
  [/^git checkout -b (\S+)/, /^git checkout -B (\S+)/],
  [/^cp .* (\S+)$/, /^rm (.+)/],
  [/^(?:mkdir|touch) (.+)/, /^(?:rm|rmdir) (.+)/],
];
/** The same, for those that take back the last of their kind. */
const REVERSALS: [does: RegExp, undoes: RegExp][] = [
  [/^git commit/, /^git (?:reset(?: --\w+)? HEAD[~^]1?$|revert(?: --no-edit)? HEAD(?: |$))/],
  [/^git (?:merge|rebase|cherry-pick) (?!--)/, /^git reset --hard ORIG_HEAD/],
  [
    /^alembic upgrade|db:migrate(?: |$)|migrate:latest|^migrate .*\bup\b/,
    /^alembic downgrade|(?:db|migrate):rollback|^migrate .*\bdown\b/,
  ],
  [
    new RegExp(`^${MANAGER} (?:version|add|update|upgrade|(?:i|install) .*\\b(?<!-)\\w)`),
    /^git (?:restore|checkout) .*\b(?:package\.json|pyproject\.toml|Cargo\.toml|Gemfile)/,
  ],
  [/^helm upgrade/, /^helm rollback/],
  [/^kubectl (?:set image|apply)/, /^kubectl rollout undo/],
];
const RESTORES =
  /^git (?:restore(?!.* --staged)|checkout(?: HEAD)?(?= --| \.$| \S+\.[a-z]\w+$))(?: --(?= ))? (.+)/;
const RESETS = /^git reset --hard(?: HEAD)?$/;
const STASHES = /^git stash(?:$| push| save| -)/;

const namesIn = (words = '') =>
  words.split(' ').flatMap((word) => (word.startsWith('-') ? [] : word.replace(/(?<=.)(?:@|[=<>~]=).*/, '')));
const isCommand = (action: Action): action is Ran => action.kind === 'command';
const isWithin = (path: string, folder: string) => path === folder || path.startsWith(`${folder}/`);

function opposedBy({ line }: Ran, done: Action[]): Action[] {
  const commands = done.filter(isCommand);
  const opposed = OPPOSITES.flatMap(([does, undoes]) => {
    const names = namesIn(undoes.exec(line)?.[1]).filter(Boolean);
    if (names.length === 0) return [];
    return commands.filter((each) => {
      const own = namesIn(does.exec(each.line)?.[1]);
      return own.length > 0 && own.every((name) => names.includes(name));
    });
  });
  const reversed = REVERSALS.flatMap(([does, undoes]) =>
    undoes.test(line) ? (commands.findLast((each) => does.test(each.line)) ?? []) : [],
  );
  return [...opposed, ...reversed];
}

/** The edits since the last commit that a command throws away, and the commands that ran such a file. */
function discardedBy({ line, folder }: Ran, done: Action[], isStashKept: boolean): Action[] {
  const isAll = RESETS.test(line) || (STASHES.test(line) && !isStashKept);
  const removed = /^rm (.+)/.exec(line)?.[1];
  const named = namesIn(RESTORES.exec(line)?.[1] ?? removed).filter(Boolean);
  const paths = named.map((name) => resolved(folder, name));
  const since = done.slice(
    done.findLastIndex((each) => isCommand(each) && each.line.startsWith('git commit')) + 1,
  );
  const edits = since.filter(
    (each) => each.kind === 'edit' && (isAll || paths.some((path) => isWithin(each.path, path))),
  );
  if (!removed || edits.length === 0) return edits;
  const uses = ({ text, folder: own }: Ran) =>
    text.split(' ').some((word) => paths.includes(resolved(own, word)));
  return [...edits, ...since.filter((each) => isCommand(each) && uses(each))];
}

function undoneBy(action: Action, done: Action[], later: Action[]): Action[] {
  if (action.kind === 'load') return [];
  if (action.kind === 'edit') {
    const { path, added, removed } = action;
    const last = done.findLast((each) => each.kind === 'edit' && each.path === path);
    return last?.kind === 'edit' && added !== removed && last.added === removed && last.removed === added
      ? [last]
      : [];
  }
  const isStashKept =
    STASHES.test(action.line) &&
    later.some((each) => isCommand(each) && /^git stash (?:pop|apply)/.test(each.line));
  return [...opposedBy(action, done), ...discardedBy(action, done, isStashKept)];
}

/** Restoring a file only ever takes something back, though what changed it may not show. */
const onlyUndoes = (action: Action) =>
  isCommand(action) && (RESTORES.test(action.line) || /^git (?:\S+ --abort|stash drop)/.test(action.line));

export function withoutUndone(actions: Action[]): Action[] {
  let done: Action[] = [];
  for (const [index, action] of actions.entries()) {
    const undone = undoneBy(action, done, actions.slice(index + 1));
    if (undone.length > 0) done = done.filter((each) => !undone.includes(each));
    // Making a branch anew is a step, and the one that it replaces is not.
    const replaces = isCommand(action) && action.line.startsWith('git checkout -B');
    if (replaces || (undone.length === 0 && !onlyUndoes(action))) done.push(action);
  }
  return done;
}
