import { isObject, oneLine, parseJson, quote, storable, truncate } from '#libs/shared/kernel';
import { oauthRefusal } from './oauth-errors.js';
import { REDIRECT_RULE, redirectOf } from './redirect-uris.js';

export interface ClientMetadata {
  name: string;
  redirectUris: string[];
}

const REGISTERED_PREFIX = 'mcp.';
const MAX_NAME_LENGTH = 80;
const MAX_ID_LENGTH = 2000;

export function clientNameOf(name: unknown): string {
  const text = typeof name === 'string' ? oneLine(storable(name).replace(/\p{Cf}/gu, '')) : '';
  return truncate(text, MAX_NAME_LENGTH) || 'Unnamed client';
}

const isTextList = (value: unknown): value is string[] =>
  Array.isArray(value) && value.length > 0 && value.every((item) => typeof item === 'string');

/** Reads a registration (RFC 7591). Members that Skillhive has no use for are ignored. */
export function parseRegistration(body: unknown): ClientMetadata {
  if (!isObject(body))
    throw oauthRefusal('invalid_client_metadata', "Send the client's metadata as a JSON object.");
  const { redirect_uris: redirectUris, client_name: name } = body;
  if (!isTextList(redirectUris))
    throw oauthRefusal('invalid_redirect_uri', 'redirect_uris must be a list of at least one URI.');
  const unusable = redirectUris.find((uri) => !redirectOf(uri));
  if (unusable !== undefined)
    throw oauthRefusal('invalid_redirect_uri', `${quote(unusable)} cannot be used. Give ${REDIRECT_RULE}.`);
  return { name: clientNameOf(name), redirectUris };
}

/**
 * The id holds the registration, so strangers have no table to fill. It needs no signature: anyone may register
 * whatever an id can hold, and a changed id is another client, which has none of this one's codes or tokens.
 */
export function registeredIdOf({ name, redirectUris }: ClientMetadata, nonce: string): string {
  const id =
    REGISTERED_PREFIX + Buffer.from(JSON.stringify([nonce, name, ...redirectUris])).toString('base64url');
  if (id.length <= MAX_ID_LENGTH) return id;
  throw oauthRefusal(
    'invalid_client_metadata',
    'The name and the redirect URIs take over 1,400 bytes together. Register fewer.',
  );
}

export function parseRegisteredId(id: string): ClientMetadata | undefined {
  if (id.length > MAX_ID_LENGTH || !/^[\w.-]+$/.test(id) || !id.startsWith(REGISTERED_PREFIX))
    return undefined;
  const parts = parseJson(Buffer.from(id.slice(REGISTERED_PREFIX.length), 'base64url').toString());
  if (!isTextList(parts)) return undefined;
  const [, name, ...redirectUris] = parts;
  return { name: clientNameOf(name), redirectUris };
}

/** Whether the id is the address of a Client ID Metadata Document. Its normal form has no dot segments. */
export function isDocumentId(id: string): boolean {
  const url = id.length <= MAX_ID_LENGTH && !id.includes('#') ? URL.parse(id) : null;
  return (
    url?.protocol === 'https:' && url.href === id && url.pathname !== '/' && !url.username && !url.password
  );
}

export const badDocument = (fault: string) =>
  oauthRefusal('invalid_client', `The client's metadata document ${fault}. Tell the client's makers.`);

export function parseClientDocument(id: string, text: string): ClientMetadata {
  const document = parseJson(text.replace(/^\uFEFF/, ''));
  if (!isObject(document)) throw badDocument('is not a JSON object');
  if (document.client_id !== id) throw badDocument('has another client_id than its own address');
  const { client_name: name, redirect_uris: redirectUris } = document;
  if (typeof name !== 'string' || !isTextList(redirectUris))
    throw badDocument('lacks client_name or redirect_uris');
  const methods = [
    document.token_endpoint_auth_method ?? 'none',
    document.token_endpoint_auth_methods_supported,
  ];
  if (!methods.flat().includes('none'))
    throw badDocument('does not offer the token_endpoint_auth_method none, which is the only one here');
  return { name: clientNameOf(name), redirectUris };
}
