import { HOUR_MS } from '#libs/shared/kernel';
import { LIFETIMES, MINUTE_MS } from './lifetimes.js';

export type TokenKind = 'code' | 'access' | 'refresh';

/** Of all three kinds. The redactor knows it. */
export const TOKEN_PREFIX = 'sho_';

export const TOKEN_LASTS_MS: Record<TokenKind, number> = {
  code: MINUTE_MS,
  access: HOUR_MS,
  refresh: LIFETIMES.mcp.atMostMs,
};

/** The one scope. What it allows is for the person's role to say. */
export const SCOPE = 'agent';

/** A client's windows share one refresh token and may send it together, and a response can get lost. */
const REPEAT_MS = 30_000;

/** `reuse` means that two parties hold the token, and so ends its grant (RFC 9700, 4.14.2). */
export function useOf(
  { kind, spentAt }: { kind: TokenKind; spentAt: Date | null },
  now: Date,
): 'first' | 'repeat' | 'reuse' {
  if (!spentAt) return 'first';
  return kind === 'refresh' && now.getTime() - spentAt.getTime() < REPEAT_MS ? 'repeat' : 'reuse';
}
