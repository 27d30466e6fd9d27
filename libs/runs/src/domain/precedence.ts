import type { Confidence, ModelRecord, ModelSource } from '#libs/contracts';
import { compareText } from '#libs/kernel';

export type Choices = Partial<Record<ModelSource, string | null | undefined>>;

const CHAIN: ModelSource[] = ['explicit', 'meta', 'session', 'profile', 'history', 'default'];

/** The first step of the chain that names a model. */
export function chooseModel(choices: Choices): { model: string | null; source: ModelSource } {
  for (const source of CHAIN) {
    const model = choices[source]?.trim();
    if (model && model !== '-') return { model, source };
  }
  return { model: null, source: 'default' };
}

export function confidenceOf(successes: number, samples: number, minSamples: number): Confidence {
  if (samples < minSamples) return 'INSUFFICIENT';
  // Whole numbers, so that no rounding moves a rate across a boundary.
  if (5 * successes >= 4 * samples) return 'HIGH';
  return 2 * successes >= samples ? 'MEDIUM' : 'LOW';
}

export const isEligible = ({ confidence, successes }: ModelRecord): boolean =>
  confidence !== 'INSUFFICIENT' && successes > 0;

/** Sums each model over its providers. Those that history may choose come first, the best of them in front. */
export function rankModels(
  totals: readonly { model: string; successes: number; samples: number }[],
  minSamples: number,
): ModelRecord[] {
  const sums = new Map<string, { successes: number; samples: number }>();
  for (const { model, successes, samples } of totals) {
    const sum = sums.get(model) ?? { successes: 0, samples: 0 };
    if (model) sums.set(model, { successes: sum.successes + successes, samples: sum.samples + samples });
  }
  return [...sums]
    .map(([model, { successes, samples }]) => ({
      model,
      samples,
      successes,
      successRate: successes / samples,
      confidence: confidenceOf(successes, samples, minSamples),
    }))
    .sort(
      (a, b) =>
        Number(isEligible(b)) - Number(isEligible(a)) ||
        b.successRate - a.successRate ||
        b.samples - a.samples ||
        compareText(a.model, b.model),
    );
}
