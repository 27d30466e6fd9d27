const { exp, expm1, log, log1p, sqrt } = Math;

/** An estimate's uncertainty, and the size of effect that the sequence is quickest to find. */
export interface Spread {
  variance: number;
  degreesOfFreedom: number;
  scale: number;
}

/**
 * How far the truth may lie on one side of the estimate. The chance that it is ever further, at any look, is
 * at most `alpha`. This is the one-sided normal mixture boundary, widened as Student's t is for few people.
 */
export function reachOf({ variance, degreesOfFreedom, scale }: Spread, alpha: number): number {
  if (variance === 0) return 0;
  const information = scale ** 2 / variance;
  const zSquared = 2 * (1 + 1 / information) * log1p(sqrt(1 + information) / (2 * alpha));
  // Wallace's approximation of the quantile of t from the normal one.
  return sqrt(variance * degreesOfFreedom * expm1(zSquared / (degreesOfFreedom - 0.5)));
}

/** The inverse: 1 / alpha, for the alpha whose reach is `distance`. */
export function eValueOf({ variance, degreesOfFreedom, scale }: Spread, distance: number): number {
  const information = scale ** 2 / variance;
  const zSquared = (degreesOfFreedom - 0.5) * log(1 + distance ** 2 / (variance * degreesOfFreedom));
  return (2 * (exp(zSquared / (2 + 2 / information)) - 1)) / sqrt(1 + information);
}
