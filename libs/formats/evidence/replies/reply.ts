import type { Act } from '../checks/results.js';
import type { ClosingWords } from '../closing-words.js';
import type { Evidence } from '../evidence.js';
import { complaintIn, type Complaint } from './complaint.js';
import type { Context } from './context.js';
import * as en from './english.js';
import * as other from './languages.js';
import { pointOf, readMessage, topicsOf, type Message } from './message.js';
import { plainText } from './plain-text.js';
import { reportIn, type Reading } from './report.js';

const LATE_MS = 2 * 3_600_000;
const MAX_FILES = 100;
const COMPARED_CHARACTERS = 4000;
/** Prompts that people repeat when all is well. */
const ROUTINE =
  /^(?:(?:please|now|ok) )?(?:\/|(?:re-?)?run|continue|keep going|go on|next|do the next|another|one more|commit|push|check|show|what is the status)|\b(?:next|another)\b/;

export type Reply = Complaint | Reading;

function isRepeat(prompt: string, next: string): boolean {
  const [before = [], after = []] = [prompt, next].map(
    (text) =>
      plainText(text.slice(0, COMPARED_CHARACTERS))
        .match(/[\p{L}\d]+/gu)
        ?.filter((word) => word !== 'please') ?? [],
  );
  return (
    before.length >= 4 &&
    before.join(' ') === after.join(' ') &&
    !ROUTINE.test(plainText(prompt.slice(0, 200)))
  );
}

function acceptanceIn(
  { sentences, own }: Message,
  { asks, mayHaveEdited }: Context,
  report?: Reading,
): Reply | undefined {
  const clauses = sentences.flatMap((sentence) =>
    // Only the last clause of "Great, can you go on?" asks.
    sentence.isQuestion ? sentence.clauses.slice(0, -1) : sentence.clauses,
  );
  const points = clauses.map(pointOf).filter(Boolean);
  const all = sentences.flatMap((sentence) => sentence.clauses);
  const hasBut = all.some((clause) => en.CONTRAST.test(clause) || other.CONTRAST.test(clause));
  const isOrder = points.findIndex((point) => en.SUPPOSES.test(point));
  const said = isOrder < 0 ? points : points.slice(0, isOrder);
  const hasTried = said.some((point) => en.ACCEPTS.test(point) || other.ACCEPTS.test(point));
  if (hasBut && !en.ASKS_FOR_MORE.test(own)) return undefined;
  if (hasTried || (asks === 'works' && en.AGREES.test(clauses[0] ?? ''))) return 'success';
  // Praise for a plan comes before the work.
  if (en.WITHHOLDS.test(own) || (!mayHaveEdited && (asks || en.GOES_AHEAD.test(own)))) return undefined;
  if (en.REFUSES.test(points[0] ?? '') || other.REFUSES.test(points[0] ?? '')) return undefined;
  if (report === 'success' && mayHaveEdited) return report;
  if (report === 'success' || report === 'courtesy') return 'courtesy';
  const praises = (point: string) =>
    point !== 'right' && (en.PRAISES.test(point) || other.PRAISES.test(point));
  const keeps = mayHaveEdited && en.KEEPS.test(points[0] ?? '');
  const isLastWord = points.length <= 3 && all.length === clauses.length && isOrder < 0;
  return keeps || points.slice(0, isLastWord ? 3 : 1).some(praises) ? 'courtesy' : undefined;
}

/** What the person's next prompt says of a turn. */
export function readReply(evidence: Evidence, acts: Act[], { asks }: ClosingWords): Reply | undefined {
  const { prompt = '', answer, steps, next } = evidence;
  if (!next) return undefined;
  if (/^\/(?:undo|rewind)$/.test(next.prompt)) return 'failure';
  if (/^[/$][\w:-]+(?:\s|$)/.test(next.prompt)) return undefined;
  const paths = acts.flatMap((act) => (act.type === 'edit' && act.path) || []).slice(-MAX_FILES);
  const files = paths.map((path) => path.replace(/^.*[\\/]/, '')).filter((name) => name.includes('.'));
  const context: Context = {
    topics: new Set([prompt, answer, files.join(' ')].flatMap((text) => [...topicsOf(text)])),
    files: files.map((name) => name.toLowerCase()),
    mayHaveEdited: !steps || acts.some(({ type }) => type !== 'check'),
    asks,
    isLate: next.afterMs > LATE_MS,
  };
  if (isRepeat(prompt, next.prompt)) return context.isLate ? undefined : 'failure';
  const message = readMessage(next.prompt);
  if (en.OWN_MISTAKE.test(message.own) || en.CHANGE_OF_MIND.test(message.own))
    return acceptanceIn(message, context);
  const complaint = complaintIn(message, context);
  if (complaint && complaint !== 'doubt') return complaint;
  const report = reportIn(message, context);
  if (report === 'failure' && !complaint) return report;
  const acceptance = acceptanceIn(message, context, report);
  if (acceptance && !complaint) return acceptance;
  return report === 'failure' || report === 'doubt' ? report : complaint;
}
