import { voicesIn, type Asker } from './people.js';
import { likenessOf, type Request } from './request.js';

const LEAN = 0.7;
/** The most for a shared run that nobody agrees with: enough to answer, too little to displace a skill that fits. */
const ONE_VOICE = 0.45;
/** Agreement counts in so many steps, so that a score does not trace one person's vector. */
const STEPS = 4;

export interface Taught extends Asker {
  request: Request;
  isShared: boolean;
}

export const matchOf = (asked: Request, taught: Request): number => likenessOf(asked, taught, LEAN);

const bestOf = (asked: Request, lessons: readonly Taught[]) =>
  lessons.reduce((best, { request }) => Math.max(best, matchOf(asked, request)), 0);

/** The likeness that so many voices all reach, by the words that as many wrote. */
function agreedBy(asked: Request, lessons: readonly Taught[], voices: number): number {
  if (voicesIn(lessons) < voices) return 0;
  const isCommon = (term: string) =>
    voicesIn(lessons.filter(({ request }) => request.terms.has(term))) >= voices;
  const common = { ...asked, terms: new Map([...asked.terms].filter(([term]) => isCommon(term))) };
  const likenesses = lessons.map(({ request }) => Math.round(STEPS * matchOf(common, request)));
  for (let step = STEPS; step > 0; step--)
    if (voicesIn(lessons.filter((_, at) => (likenesses[at] ?? 0) >= step)) >= voices) return step / STEPS;
  return 0;
}

/**
 * How far one skill's lessons lift it for this holder, from 0 to 1. Others' private requests count only by what
 * `minPeople` of them agree on, and the holder is not one of those.
 */
export function boostOf(
  asked: Request,
  lessons: readonly Taught[],
  holder: string,
  minPeople: number,
): number {
  const own = lessons.filter((lesson) => lesson.holder === holder);
  const others = lessons.filter((lesson) => lesson.holder !== holder);
  const shared = others.filter(({ isShared }) => isShared);
  return Math.max(
    bestOf(asked, own),
    agreedBy(asked, others, minPeople),
    Math.min(ONE_VOICE, bestOf(asked, shared)),
  );
}
