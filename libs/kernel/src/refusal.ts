import type { ErrorCode } from '#libs/contracts';

/** An expected "no". Its message names the cause and the mend, and is safe to show to the caller. */
export class Refusal extends Error {
  override readonly name = 'Refusal';

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details: Record<string, unknown> = {},
  ) {
    super(message);
  }
}
