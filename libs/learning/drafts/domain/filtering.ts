import type { Family, Outcome, RunStep, Scope, SkipReason } from '#libs/shared/contracts';
import { actionsOf, hasActions, isTelling } from './procedure/actions.js';
import { lengthOf, plainPrompt, sentencesOf } from './prose.js';

const MIN_PROMPT_LENGTH = 50;
const MIN_ANSWER_LENGTH = 100;

export interface FilterInput {
  /** Of the draft that it would make. */
  scope: Scope;
  outcome: Outcome;
  isShared: boolean;
  heldSecret: boolean;
  family: Family;
  prompt: string;
  answer: string;
  steps?: readonly RunStep[];
}

function anyOf(...phrases: string[]): RegExp {
  const choices = phrases
    .join('|')
    .replaceAll(' ', String.raw`\s+`)
    .replaceAll("'", "['’‘ʼ`´′＇]?");
  return new RegExp(String.raw`(?<![\p{L}\p{N}_])(?:${choices})(?![\p{L}\p{N}_])`, 'iu');
}

const DEFEAT = anyOf(
  "(?:doesn't|does not) (?:seem to )?work",
  'not supported',
  'unable to',
  "(?:can't|cannot) be done",
  '(?:gave|giving) up',
  'is broken',
  'no way to',
);
/** Earlier in an answer, a failure is usually the problem that the run went on to solve. */
const FINAL_FAILURE = anyOf('failed to');

type Ended = Pick<FilterInput, 'outcome' | 'steps'>;

const isProved = ({ steps = [] }: Ended) => steps.some((step) => step.kind === 'command' && step.check);

/** Most runs that edit nothing are never rated. Their steps worked, so they count until they are rated otherwise. */
export const hasWorked = (run: Ended): boolean =>
  run.outcome === 'success' || (run.outcome === 'unknown' && showsProcedure(run));

/** Where a check proved the work, "is broken" is the problem that was solved, unless the answer ends on it. */
function claimsDefeat(document: FilterInput): boolean {
  const { prompt, answer } = document;
  const ending = sentencesOf(answer).at(-1) ?? '';
  return (
    FINAL_FAILURE.test(ending) ||
    (isProved(document) ? [ending] : [prompt, answer]).some((text) => DEFEAT.test(text))
  );
}

/** Length and family only guess whether there is a procedure. Three steps show one, or two if one is more than routine. */
function showsProcedure({ steps = [] }: Ended): boolean {
  const actions = actionsOf(steps);
  return actions.length > 2 || (actions.length > 1 && actions.some(isTelling));
}

const isShort = ({ prompt, answer }: FilterInput) =>
  lengthOf(prompt) < MIN_PROMPT_LENGTH || lengthOf(answer) < MIN_ANSWER_LENGTH;

const FILTERS: [SkipReason, (document: FilterInput) => boolean][] = [
  ['outcome', (document) => !hasWorked(document)],
  ['private', ({ isShared }) => !isShared],
  ['secret', ({ heldSecret }) => heldSecret],
  ['too_short', (document) => isShort(document) && !showsProcedure(document)],
  ['negative_claim', claimsDefeat],
  ['family', (document) => ['chat', 'unknown'].includes(document.family) && !showsProcedure(document)],
];

/** For documents given oldest first: the first reason to skip each, or undefined for a candidate. */
export function skipReasonsOf(documents: readonly FilterInput[]): (SkipReason | undefined)[] {
  const newer = new Set<string>();
  const reasonOf = (document: FilterInput): SkipReason | undefined => {
    const filter = FILTERS.find(([, holds]) => holds(document));
    if (filter) return filter[0];
    // One prompt, such as "fix it", may lead to different steps.
    if (hasActions(document.steps)) return undefined;
    const prompt = `${document.scope} ${plainPrompt(document.prompt)}`;
    if (newer.has(prompt)) return 'duplicate';
    newer.add(prompt);
    return undefined;
  };
  return documents.toReversed().map(reasonOf).reverse();
}
