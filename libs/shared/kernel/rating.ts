/** What a person may say of a turn, and the outcome that each word stands for. */
export const RATINGS = {
  good: 'success',
  bad: 'failure',
  success: 'success',
  failure: 'failure',
  partial: 'partial',
} as const;

export type Rated = (typeof RATINGS)[keyof typeof RATINGS];

/** `/rate`, Codex's `$rate` also as its app writes it, or the command line itself. */
const RATE_COMMAND = /^(?:[/$]rate|\[\$rate\]\([^)\n]*\)|!? ?skillhive rate)(?:\s+(\S+)|$)/;

export function ratedBy(word: string): Rated | undefined {
  const name = word.toLowerCase().replace(/[.,:;!]$/, '');
  return Object.hasOwn(RATINGS, name) ? RATINGS[name as keyof typeof RATINGS] : undefined;
}

/** Undefined unless the prompt calls the command. `rated` is absent if no known word follows. */
export function rateCommandIn(prompt: string): { rated?: Rated } | undefined {
  const found = RATE_COMMAND.exec(prompt.trim());
  // With `--run` it is about another turn.
  return found && !prompt.includes(' --run') ? { rated: ratedBy(found[1] ?? '') } : undefined;
}
