import { RUNS_KEPT_FOR_DAYS, type RunsReceipt } from '#libs/shared/contracts';
import { indent } from '../terminal/measure.js';
import type { Style } from '../terminal/style.js';
import type { ImportSummary, SkipReason } from '../transcripts/import.js';
import { count } from './words.js';

const SKIPPED: Record<SkipReason, string> = {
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
  const { dryRun, files, imported, withheld, withSkills, skipped, problems } = summary;
  const skips = Object.keys(SKIPPED) as SkipReason[];
  return [
    `${dryRun ? 'Would send' : 'Imported'} ${count(imported, 'run')} from ${count(files, 'transcript')}.`,
    ...indent(
      counted([
        [withSkills, 'with a skill of the library'],
        [withheld, 'with a secret, whose text stays on this machine'],
      ]),
    ),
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
