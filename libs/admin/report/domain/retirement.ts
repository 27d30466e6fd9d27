import { MIN_REPORT_GROUP, type SkillFigures } from '#libs/shared/contracts';

export const NEW_FOR_DAYS = 30;
export const UNUSED_AFTER_DAYS = 60;
/** A quarter of a context of 200,000 tokens. */
export const COSTLY_TOKENS_PER_USE = 50_000;
/** Use is judged over at least so many days, and so much of the period. */
const MIN_OBSERVED = { days: 28, share: 0.8 };

/** Of the people who rated the version that is served, in the period. */
export interface Raters {
  people: number;
  /** Those for whom fewer than half of the runs succeeded. */
  failed: number;
  /** The lower end of the 95% interval of their share. */
  failedAtLeast: number;
}

/** What is known of a served skill. */
export interface Evidence {
  pinned: boolean;
  isAutomated: boolean;
  ageDays: number;
  /** Since it was last used or written, and those of them on which a use would have been recorded. */
  idleDays: number;
  unusedDays: number;
  /** Some agent has a copy, and reports nothing. */
  isUnreported: boolean;
  /** The period's days so far, those on which it existed, and those on which a use would have been recorded. */
  days: { all: number; existed: number; observed: number };
  /** In the period: its runs or its loads, whichever are more. */
  uses: number;
  listingTokens: number;
  /** The period's runs that had it in their listing, at the least. */
  listedInRuns: number;
  raters?: Raters | undefined;
}

export type Advice = Pick<SkillFigures, 'retire' | 'kept'>;
type Finding = NonNullable<Advice['retire']> & { isKnown: boolean; isNew?: boolean };

export const NO_ADVICE: Advice = { retire: null, kept: null };

/** The unit is the person, so that one heavy user cannot condemn a skill. */
function failing({ raters, isUnreported }: Evidence): Finding | undefined {
  if (!raters || raters.people < MIN_REPORT_GROUP || raters.failedAtLeast <= 0.5) return undefined;
  const detail = `Most runs of the served version did not succeed for ${raters.failed} of ${raters.people} people.`;
  return { reason: 'failing', detail, isKnown: !isUnreported };
}

function unused({ uses, idleDays, unusedDays, listingTokens }: Evidence): Finding | undefined {
  if (listingTokens === 0 || uses > 0 || idleDays < UNUSED_AFTER_DAYS) return undefined;
  const isKnown = unusedDays >= UNUSED_AFTER_DAYS;
  const idle = isKnown ? `Unused for ${unusedDays} days` : `No use was recorded for ${idleDays} days`;
  return {
    reason: 'unused',
    detail: `${idle}, at ${listingTokens} tokens in each session that lists it.`,
    isKnown,
  };
}

function costly({ uses, listingTokens, listedInRuns, days }: Evidence): Finding | undefined {
  const perUse = uses > 0 ? (listingTokens * listedInRuns) / uses : 0;
  if (perUse < COSTLY_TOKENS_PER_USE || days.all < MIN_OBSERVED.days) return undefined;
  // One digit, so that no team's runs can be worked out from it.
  const rounded = Number(perUse.toPrecision(1)).toLocaleString('en');
  return {
    reason: 'costly',
    detail: `Its ${listingTokens} tokens in the listing came to about ${rounded} for each use.`,
    isNew: days.existed < days.all * MIN_OBSERVED.share,
    isKnown: days.observed >= days.all * MIN_OBSERVED.share,
  };
}

function protectionOf(evidence: Evidence, { isKnown, isNew }: Finding): Advice['kept'] {
  if (evidence.pinned) return { reason: 'pinned', detail: 'It is pinned.' };
  if (evidence.isAutomated) return { reason: 'automation', detail: 'An automation names it.' };
  if (isNew || evidence.ageDays < NEW_FOR_DAYS) return { reason: 'new', detail: 'It is too new to judge.' };
  return isKnown ? null : { reason: 'unreported_use', detail: 'Agents may use it without reporting that.' };
}

export function adviceOn(evidence: Evidence): Advice {
  const finding = failing(evidence) ?? unused(evidence) ?? costly(evidence);
  if (!finding) return NO_ADVICE;
  const { reason, detail } = finding;
  const kept = protectionOf(evidence, finding);
  return kept
    ? { retire: null, kept: { reason: kept.reason, detail: `${detail} ${kept.detail}` } }
    : { retire: { reason, detail }, kept: null };
}
