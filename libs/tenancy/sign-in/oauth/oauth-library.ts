import type OAuth2Server from '@node-oauth/oauth2-server';
import { oauthRefusal } from '../domain/oauth-errors.js';
import type { Parameters } from '../domain/oauth-parameters.js';
import { SCOPE, TOKEN_LASTS_MS } from '../domain/oauth-tokens.js';

export const GRANT_TYPES = ['authorization_code', 'refresh_token'];

/** Each endpoint calls only a part of the model, and the library checks that this part is there. */
export type Model = Partial<OAuth2Server.AuthorizationCodeModel & OAuth2Server.RefreshTokenModel>;

const OPTIONS = {
  requirePKCE: true,
  // PKCE does the work of `state`, and every client is a public one.
  allowEmptyState: true,
  requireClientAuthentication: { authorization_code: false, refresh_token: false },
  accessTokenLifetime: TOKEN_LASTS_MS.access / 1000,
};

/**
 * Runs one request through `@node-oauth/oauth2-server`, which loads at the first sign-in. A requested scope is left
 * out, as every grant gets the one that there is.
 */
export async function runOAuth(
  endpoint: 'authorize' | 'token',
  { scope, ...body }: Parameters,
  { model, user, headers = {} }: { model: Model; user?: object; headers?: object },
): Promise<unknown> {
  const { default: Server } = await import('@node-oauth/oauth2-server');
  const server = new Server({
    ...OPTIONS,
    model: { ...model, validateScope: () => Promise.resolve([SCOPE]) } as OAuth2Server.AuthorizationCodeModel,
    authenticateHandler: { handle: () => user },
  });
  const response = new Server.Response();
  try {
    await server[endpoint](new Server.Request({ method: 'POST', headers, query: {}, body }), response);
    return response.body as unknown;
  } catch (error) {
    // The library wraps whatever the model throws.
    if (error instanceof Server.ServerError) throw error.inner ?? error;
    throw error instanceof Server.OAuthError ? oauthRefusal(error.name, `${error.message}.`) : error;
  }
}
