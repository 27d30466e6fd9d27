import type { Problem } from '#libs/shared/contracts';

/** Every failure of a call. Those that arise on this side of the wire have a `status` of 0. */
export class ApiError extends Error {
  override readonly name: string = 'ApiError';
  /** The pause that the response's `Retry-After` asked for, or 0. */
  retryAfterMs = 0;

  constructor(
    readonly problem: Problem,
    options?: ErrorOptions,
  ) {
    super(problem.detail, options);
  }

  get code(): string {
    return this.problem.code;
  }

  get status(): number {
    return this.problem.status;
  }
}

/** No response came. A write may still have happened: repeat it with the same idempotency key. */
export class UnreachableError extends ApiError {
  override readonly name = 'UnreachableError';

  constructor(
    readonly url: string,
    reason: string,
    options?: ErrorOptions,
  ) {
    const detail = `The server at ${url} does not answer (${reason}). Check the address, and that it is running.`;
    super({ ...problemOf('unreachable', detail), url }, options);
  }
}

/** Silence, an outage or a proxy's error: none of them tells whether a write has happened. */
export function isUnanswered({ code, status }: ApiError): boolean {
  return code === 'unreachable' || code === 'unavailable' || (code === 'unexpected_answer' && status >= 500);
}

/** A problem that no server wrote, in the shape of those that it does. */
export function problemOf(code: string, detail: string, status = 0): Problem {
  const title = code.charAt(0).toUpperCase() + code.slice(1).replaceAll('_', ' ');
  return { type: 'about:blank', title, status, code, detail };
}

export function isProblem(value: unknown): value is Problem {
  const { code, detail, status } = (value ?? {}) as Partial<Problem>;
  return typeof code === 'string' && typeof detail === 'string' && typeof status === 'number';
}
