import { backoffMs, retryAfterMs } from '#libs/shared/backoff';

const BACKOFF = { firstMs: 100, longestMs: 15_000, jitter: -0.5 };
/** Those who were told the same time return over a span of this part of it. */
const SPREAD = 0.5;

/** How long to wait after the given attempt, counted from 0. Null if the server asks for too long. */
export function retryDelay(attempt: number, retryAfter: string | null): number | null {
  const askedMs = retryAfterMs(retryAfter, Date.now()) ?? 0;
  if (askedMs > BACKOFF.longestMs) return null;
  const chance = Math.random();
  return askedMs * (1 + SPREAD * chance) + backoffMs(BACKOFF, attempt, chance);
}

export function pause(milliseconds: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', wake);
      resolve();
    };
    const timer = setTimeout(wake, milliseconds);
    signal?.addEventListener('abort', wake);
  });
}

/** `crypto.randomUUID` is missing from pages served over plain HTTP. */
export function newIdempotencyKey(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}
