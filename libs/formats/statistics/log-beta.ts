import type { Tally } from '#libs/shared/kernel';

const { log, PI } = Math;

/** Stirling's series, which is within 1e-8 from 10 on. */
function logFactorial(n: number): number {
  if (n < 2) return 0;
  if (n < 10) return log(n) + logFactorial(n - 1);
  return n * log(n) - n + log(2 * PI * n) / 2 + 1 / (12 * n) - 1 / (360 * n ** 3);
}

/** The log of Beta(successes + 1, failures + 1): the likelihood of the tally, averaged over all rates. */
export const logBeta = ({ successes, rated }: Tally): number =>
  logFactorial(successes) + logFactorial(rated - successes) - logFactorial(rated + 1);
