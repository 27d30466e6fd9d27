import type { ReportedStep, Run } from '#libs/shared/contracts';
import { indent } from '../terminal/measure.js';
import type { Style } from '../terminal/style.js';
import { count } from './words.js';

export interface Sharing {
  dryRun: boolean;
  items: (Run & { id: string; docId?: string })[];
  skipped: { id: string; reason: string }[];
  /** What names them all to `--undo`. */
  name?: string;
}

const linesOf = (text: string | undefined) => (text ? text.split('\n') : []);

function stepLines({ kind, command, check, title, path, key }: ReportedStep): string[] {
  const label = kind === 'command' ? (check ? 'check' : 'run') : kind;
  return [...linesOf(command ?? path ?? key), ...linesOf(title && `# ${title}`)].map(
    (line, index) => `${(index === 0 ? label : '').padEnd(5)} ${line}`,
  );
}

/** Nothing is cut or wrapped, as the person is asked to agree to these very words. */
function runLines(run: Sharing['items'][number], style: Style): string[] {
  const part = (title: string, lines: string[]) =>
    lines.length > 0 ? [style.dim(title), ...indent(lines)] : [];
  const labels = [run.outcome, run.workspace, run.model, run.tools?.join(', ')].filter(Boolean);
  return [
    style.bold(`Run ${run.id}`),
    ...indent([
      ...part('The task began with', linesOf(run.task)),
      ...part('Prompt', linesOf(run.prompt)),
      ...part('Answer', linesOf(run.answer)),
      ...part('Steps', run.steps?.flatMap(stepLines) ?? ['None.']),
      ...part('Beside its times, tokens and skills, as for a private run', linesOf(labels.join('; '))),
    ]),
    '',
  ];
}

export function leavingView({ dryRun, items, skipped }: Sharing, style: Style): string[] {
  return [
    ...items.flatMap((run) => runLines(run, style)),
    ...skipped.map(({ id, reason }) => `Run ${id} is left out: ${reason}.`),
    ...(dryRun ? [`Would share ${count(items.length, 'run')}. Nothing was sent.`] : []),
  ];
}

export function sharedView({ items, name = '' }: Sharing): string[] {
  const [unrated] = items.filter(({ outcome }) => outcome === 'unknown');
  return [
    `Shared ${count(items.length, 'run')}. To take that back: skillhive runs share --undo ${/\s/.test(name) ? `"${name}"` : name}`,
    ...(unrated && items.length === 1
      ? [`If it went well, say so for drafts: skillhive rate good --run ${unrated.id}`]
      : []),
  ];
}

export function unsharedView({ dryRun, items }: { dryRun: boolean; items: unknown[] }): string[] {
  if (items.length === 0) return ['Nothing of this is shared.'];
  return dryRun
    ? [`Would make ${count(items.length, 'run')} private again.`]
    : [
        `Made ${count(items.length, 'run')} private again, and deleted the steps. A draft that someone has edited or published stays.`,
      ];
}
