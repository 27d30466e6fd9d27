import type {
  Displacement,
  NearCopy,
  QueryResult,
  TriggerEstimate,
  TriggerQuery,
  TriggerRival,
} from '#libs/shared/contracts';
import { groupBy } from '#libs/shared/kernel';
import { MIN_SIMILARITY, nearCopiesOf } from './overlaps.js';
import { cosine, similarityByMeaning, type VectorOf } from './similarity.js';
import { triggerScorerOf, type Fit, type Listed, type QueryFits } from './trigger-scorer.js';

/** Between scores this close, an agent may choose either skill. */
const TIE = 0.95;
/** Meaning alone often puts an unrelated skill just ahead, so a displacement by it takes this lead. */
const CLEAR_LEAD = 1.25;
/** A query on which the candidate comes this close to its owner is worth an agent's time. */
const CLOSE = 0.5;
const MAX_RIVALS = 30;
const MAX_RIVAL_QUERIES = 20;
const MAX_TAKERS = 3;
const MAX_QUERIES_AT_RISK = 300;

export interface Contest {
  candidate: Listed;
  /** False if only a person can invoke the candidate. */
  isOffered: boolean;
  queries: readonly TriggerQuery[];
  /** The version that the candidate would replace. */
  served: Listed | undefined;
  /** The rest of the library, each with its own should-trigger queries. */
  others: readonly (Listed & { queries: readonly string[] })[];
}

/** A version of the skill, by its place in the scorer's list. */
interface Contender {
  at: number;
  /** The keys of the skills whose descriptions it nearly copies. */
  copies: Set<string>;
  vector: Float32Array | undefined;
}

/** The skill whose query is at stake. */
interface Owner {
  at: number;
  key: string;
  vector: Float32Array | undefined;
}

interface Threat {
  key: string;
  query: string;
  isLost: boolean;
  closeness: number;
}

const keysOf = (copies: NearCopy[]) => new Set(copies.map(({ key }) => key));

const ties = (fit: Fit['byWords'], owner: Fit['byWords']) => fit.loads && fit.score >= TIE * owner.score;

/** Of two skills that say the same, neither can count on its name or its brevity. */
const takes = (fit: Fit, owner: Fit, isCopy: boolean) =>
  ties(fit, owner) || (isCopy && fit.coverage > 0 && fit.coverage >= TIE * owner.coverage);

/** A displacement fails an author's eval, so it needs more than a narrow win by meaning, unless the two overlap. */
function displaces({ at, copies, vector }: Contender, fits: QueryFits, owner: Owner): boolean {
  const [fit, theirs, isCopy] = [fits.of(at), fits.of(owner.at), copies.has(owner.key)];
  return (
    takes(fit, theirs, isCopy) &&
    (isCopy ||
      ties(fit.byWords, theirs.byWords) ||
      fit.score >= CLEAR_LEAD * theirs.score ||
      similarityByMeaning(vector, owner.vector) >= MIN_SIMILARITY)
  );
}

function displacementsOf(threats: Threat[]): Displacement[] {
  const lost = threats.filter(({ isLost }) => isLost);
  return [...groupBy(lost, ({ key }) => key)]
    .map(([key, own]) => ({ key, queries: own.map(({ query }) => query) }))
    .sort((left, right) => right.queries.length - left.queries.length);
}

/** Those that it threatens come first, then those that it copies, and then those nearest to its own queries. */
function rivalsOf(
  { others }: Contest,
  threats: Threat[],
  copies: Set<string>,
  nearness: Map<string, number>,
): TriggerRival[] {
  const worst = threats
    .toSorted((left, right) => +right.isLost - +left.isLost || right.closeness - left.closeness)
    .slice(0, MAX_RIVAL_QUERIES);
  const threatened = groupBy(worst, ({ key }) => key);
  const near = [...nearness].sort((left, right) => right[1] - left[1]).map(([key]) => key);
  const descriptions = new Map(others.map(({ key, description }) => [key, description]));
  return [...new Set([...threatened.keys(), ...copies, ...near])].slice(0, MAX_RIVALS).map((key) => ({
    key,
    description: descriptions.get(key) ?? '',
    queries: threatened.get(key)?.map(({ query }) => query) ?? [],
  }));
}

/** The queries of the skills nearest to the candidate, which are worth a vector. The rest are judged by words. */
export function* queriesAtRisk(
  { candidate, others }: Contest,
  vectorOf: VectorOf,
): Generator<void, string[]> {
  const own = vectorOf(candidate.description);
  const near: { queries: readonly string[]; closeness: number }[] = [];
  for (const { description, queries } of others) {
    const vector = own && queries.length > 0 && vectorOf(description);
    if (vector) near.push({ queries, closeness: cosine(own, vector) });
    yield;
  }
  return near
    .sort((left, right) => right.closeness - left.closeness)
    .flatMap(({ queries }) => queries)
    .slice(0, MAX_QUERIES_AT_RISK);
}

/** Which queries would load the candidate, and whose it would take. It yields after each small step. */
export function* estimateTriggers(contest: Contest, vectorOf?: VectorOf): Generator<void, TriggerEstimate> {
  const { candidate, isOffered, queries, served, others } = contest;
  const versions = served ? [candidate, served] : [candidate];
  const score = yield* triggerScorerOf([...others, ...versions], others.length, vectorOf);
  const [nearCopies = [], copiedToday = []] = yield* nearCopiesOf(versions, others, vectorOf);
  const next: Contender = {
    at: others.length,
    copies: keysOf(nearCopies),
    vector: vectorOf?.(candidate.description),
  };
  const today: Contender | undefined = served && {
    at: others.length + 1,
    copies: keysOf(copiedToday),
    vector: vectorOf?.(served.description),
  };
  const keyAt = (at: number) => (others[at] as Listed).key;

  const nearness = new Map<string, number>();
  const noteNeighbours = (fits: QueryFits) => {
    const hits = fits.best({ limit: MAX_RIVALS });
    const best = Math.max(hits[0]?.score ?? 0, fits.of(next.at).score);
    for (const hit of hits)
      nearness.set(keyAt(hit.at), Math.max(nearness.get(keyAt(hit.at)) ?? 0, hit.score / best));
  };
  noteNeighbours(score(candidate.description));

  const items: QueryResult[] = [];
  for (const { query, shouldTrigger } of queries) {
    const fits = score(query);
    noteNeighbours(fits);
    const own = fits.of(next.at);
    const loading = fits.best({ limit: MAX_TAKERS, onlyLoading: true });
    const [best] = loading;
    const triggers =
      isOffered && (best ? takes(own, fits.of(best.at), next.copies.has(keyAt(best.at))) : own.loads);
    const takers = best && !triggers ? loading.filter((hit) => hit.score >= TIE * best.score) : [];
    items.push({
      query,
      should_trigger: shouldTrigger,
      trigger_rate: +triggers,
      passed: triggers === shouldTrigger,
      takenBy: takers.map(({ at }) => keyAt(at)),
    });
    yield;
  }

  const threats: Threat[] = [];
  for (const [at, { key, description, queries: theirs }] of isOffered ? others.entries() : []) {
    const isCopy = next.copies.has(key);
    const other: Owner = { at, key, vector: vectorOf?.(description) };
    for (const query of theirs) {
      yield;
      const fits = score(query);
      const own = fits.of(next.at);
      if (!own.loads && !(isCopy && own.coverage > 0)) continue;
      const owner = fits.of(at);
      // The last test goes through the whole library, and few queries get that far.
      const isLost =
        (owner.loads || isCopy) &&
        displaces(next, fits, other) &&
        !(today && displaces(today, fits, other)) &&
        owner.score >= TIE * (fits.best({ limit: 1, onlyLoading: true })[0]?.score ?? 0);
      if (isLost || own.score >= CLOSE * owner.score)
        threats.push({ key, query, isLost, closeness: own.score / (own.score + owner.score) });
    }
  }

  return {
    triggers: {
      method: 'estimate',
      passed: items.filter(({ passed }) => passed).length,
      total: items.length,
      items,
    },
    displaces: displacementsOf(threats),
    rivals: rivalsOf(contest, threats, next.copies, nearness),
    nearCopies,
    compared: { skills: others.length, queries: others.reduce((sum, each) => sum + each.queries.length, 0) },
  };
}
