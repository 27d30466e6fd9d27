import { evenWeights, similarityOf, termsOf, wordsOf, type Compared } from '#libs/formats/search';
import { getOrInsert, sha256 } from '#libs/shared/kernel';
import { actionsOf, type Worked } from './actions.js';
import { WEIGHT } from './commands.js';
import { phrasesOf, requestOf, summaryOf } from './requests.js';
import { directionOf, isFiller, stemOf } from './vocabulary.js';

/** What tells whether two runs did one task. It holds digests, as a draft keeps it for longer than a run's text. */
export interface Signature {
  /** The weight of each trait of its steps. */
  did: Record<string, number>;
  said: string[];
  direction: number;
  /** Of its request, while the run is at hand. It is never stored, as a vector gives its text away. */
  vector?: Float32Array;
}

const digestOf = (text: string) => sha256(text).slice(0, 8);

/** The stems of the words that say what a text is about. */
export function wordsIn(text: string): string[] {
  const words = wordsOf(text.replaceAll('-', ' '), 700).filter((word) => !isFiller(word));
  return [
    ...new Set(words.flatMap((word) => (/^\w+$/.test(word) ? stemOf(word) : termsOf(word))).map(digestOf)),
  ];
}

export function signatureOf(run: Worked): Signature {
  const [request, summary] = [requestOf(run), summaryOf(run)];
  const traits = actionsOf(run.steps).flatMap((action) => action.traits);
  return {
    did: Object.fromEntries(
      traits.sort((left, right) => left[1] - right[1]).map(([trait, weight]) => [digestOf(trait), weight]),
    ),
    said: wordsIn(`${request} ${summary}`),
    direction: directionOf((phrasesOf(request)[0] ?? phrasesOf(summary)[0])?.verb),
  };
}

const compared = new WeakMap<Signature, Compared>();

const saidIn = (signature: Signature) =>
  getOrInsert(compared, signature, () => ({
    weights: evenWeights(signature.said),
    vector: signature.vector,
  }));

/** Less shared weight than this is a coincidence as easily as a task. */
const CONVINCING_WEIGHT = 1.5;

function likenessOfSteps(left: Signature['did'], right: Signature['did']): number {
  let [shared, own, others] = [0, 0, 0];
  for (const [trait, weight] of Object.entries(left)) {
    own += weight;
    shared += Math.min(weight, right[trait] ?? 0);
  }
  for (const weight of Object.values(right)) others += weight;
  return (shared / (Math.sqrt(own * others) || 1)) * Math.min(1, shared / CONVINCING_WEIGHT) ** 0.75;
}

/** Two runs this alike did one task. */
export const SAME_TASK = 0.5;

/** Steps decide. Words help where the steps are few or partly shared, and never join runs that share none. */
export function likenessOf(left: Signature, right: Signature): number {
  const steps = likenessOfSteps(left.did, right.did);
  if (steps === 0) return 0;
  const likeness = 0.8 * steps + 0.6 * similarityOf(saidIn(left), saidIn(right));
  return left.direction * right.direction < 0 ? likeness * 0.4 : likeness;
}

/** Runs that have none of these in common are not compared. */
export function landmarksOf({ did, said }: Signature): string[] {
  const telling = Object.keys(did).filter((trait) => (did[trait] ?? 0) >= WEIGHT.observing);
  return [...telling, ...said.slice(0, 6)];
}
