import { OUTCOMES, RUNS_KEPT_FOR_DAYS, type Outcome, type RunsReceipt } from '#libs/shared/contracts';
import { quote } from '#libs/shared/kernel';
import { indent } from '../terminal/measure.js';
import type { Style } from '../terminal/style.js';
import type { ImportSummary, SkipReason } from '../transcripts/import.js';
import { count } from './words.js';

export const SKIPPED: Record<SkipReason, string> = {
  duplicate: 'already recorded',
  reported: 'reported by the agent itself',
  expired: `older than ${RUNS_KEPT_FOR_DAYS} days`,
  running: 'perhaps still running: import again later',
  no_reply: 'without a reply from a model, such as /clear',
  no_prompt: 'not begun by a prompt, such as a shell command',
  aside: 'typed while another turn ran, or to Claude Code itself',
};

export function counted(rows: [amount: number | undefined, words: string][]): string[] {
  const width = Math.max(...rows.map(([amount]) => String(amount ?? 0).length));
  return rows.flatMap(([amount, words]) => (amount ? `${String(amount).padStart(width)} ${words}` : []));
}

export function importView(summary: ImportSummary, style: Style): string[] {
  const { dryRun, files, imported, withheld, withSkills, outcomes, revised, skipped, problems } = summary;
  const skips = Object.keys(SKIPPED) as SkipReason[];
  return [
    `${dryRun ? 'Would send' : 'Imported'} ${count(imported, 'run')} from ${count(files, 'transcript')}.`,
    ...indent(
      counted([
        [withSkills, 'with a skill of the library'],
        [withheld, 'with a secret, whose text stays on this machine'],
      ]),
    ),
    ...(revised > 0 ? [`Revised the outcome of ${count(revised, 'run')}.`] : []),
    ...style.section('Outcomes', counted(OUTCOMES.map((outcome) => [outcomes[outcome], outcome]))),
    ...style.section('Skipped turns', counted(skips.map((reason) => [skipped[reason], SKIPPED[reason]]))),
    ...style.reasonsSection(
      'Not read in full',
      problems.map(({ path, reason }) => [path, reason]),
    ),
  ];
}

export function receiptView({ items }: RunsReceipt): string[] {
  return items.map(({ id, status, text }) => {
    if (status === 'revised') return `Revised the outcome of run ${id}.`;
    if (status !== 'recorded') return `Skipped run ${id}: ${SKIPPED[status]}.`;
    return `Recorded run ${id}${text === 'withheld' ? ', without its text, which held a secret' : ''}.`;
  });
}

export interface RatingResult {
  id: string;
  /** Null for a run that was named by its id. */
  prompt: string | null;
  outcome: Outcome;
  basis: 'person';
  /** `waiting`: it is in the spool. */
  status: 'sent' | 'waiting';
}

export function ratingView({ id, prompt, outcome, status }: RatingResult): string[] {
  return [
    `Rated ${prompt === null ? `run ${id}` : quote(prompt)} as ${outcome}.`,
    ...(status === 'waiting'
      ? ["The rating waits on this machine, and goes with an agent's next event."]
      : []),
  ];
}
