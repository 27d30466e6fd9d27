import type { Selectable, Transaction } from 'kysely';
import { inCamelCase, type CamelCased, type Owned } from '#libs/infra/platform';
import type { SessionKind } from './domain/lifetimes.js';
import type { TokenKind } from './domain/oauth-tokens.js';

/** Whom a new session will stand for, and on what grounds. */
export interface Proof {
  orgId: string;
  actor: string;
  provenAt: string;
  /** The session that vouches for it, which must not have ended meanwhile. */
  sessionId?: string | undefined;
}

/** What the request for a token must match, to redeem a code. */
export interface CodeBinding {
  redirectUri: string;
  codeChallenge: string;
}

type Tables = CamelCased<
  Owned<
    'sessions' | 'sign_in_codes' | 'member_confirmations' | 'oauth_tokens',
    {
      sessions: { kind: SessionKind };
      sign_in_codes: { proof: Proof };
      oauth_tokens: { kind: TokenKind; binding: CodeBinding };
    }
  >
>;

export type Tx = Transaction<Tables>;
export type SessionRow = Selectable<Tables['sessions']>;
export type CodeRow = Selectable<Tables['signInCodes']>;
export type TokenRow = Selectable<Tables['oauthTokens']>;
export type ConfirmationRow = Selectable<Tables['memberConfirmations']>;

export const { inOrg, acrossOrgs, within } = inCamelCase<Tables>();
