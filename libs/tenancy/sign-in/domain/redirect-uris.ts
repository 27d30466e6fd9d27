import type { McpRedirect } from '#libs/shared/contracts';

export const LOOPBACK_HOSTS = ['localhost', '127.0.0.1', '[::1]'];
export const REDIRECT_RULE =
  'https, http on localhost, 127.0.0.1 or [::1], or the scheme of an app, in at most 500 characters and without a user or a fragment';

/** Visible ASCII but for `#` and `\`, so that no parser reads another host out of it. */
const SHAPE = /^(?=.{1,500}$)[a-z][a-z0-9+.-]+:\/[!"$-[\]-~]+$/;
/** A browser or its system handles these itself, so they lead to no client. */
const BUILT_IN_SCHEME =
  /^(about|blob|chrome.*|data|file|filesystem|ftps?|intent|jar|javascript|mailto|microsoft-edge|ms-.*|search|search-ms|sftp|smb|ssh|tel|telnet|vbscript|view-source|wss?):$/;
const LOOPBACK_PORT = /^(http:\/\/(?:localhost|127\.0\.0\.1|\[::1\])):\d+(?=[/?]|$)/;

/** Where a code would go. Undefined for a URI that no client may use. */
export function redirectOf(uri: string): McpRedirect | undefined {
  const url = SHAPE.test(uri) ? URL.parse(uri) : null;
  if (!url || url.username || url.password || BUILT_IN_SCHEME.test(url.protocol)) return undefined;
  if (!/^https?:$/.test(url.protocol)) return { kind: 'app', place: `${url.protocol}//${url.host}` };
  // A browser takes `https:/path` for a path on the present host.
  if (!uri.startsWith(`${url.protocol}//`)) return undefined;
  if (LOOPBACK_HOSTS.includes(url.hostname)) return { kind: 'loopback', place: url.host };
  return url.protocol === 'https:' ? { kind: 'site', place: url.host } : undefined;
}

/** The match is exact, but a program on loopback takes whatever port is free (RFC 8252, 7.3). */
export function isRegistered(uri: string, registered: readonly string[]): boolean {
  const withoutPort = (text: string) => text.replace(LOOPBACK_PORT, '$1');
  return registered.some((each) => withoutPort(each) === withoutPort(uri));
}

/** Keeps the URI's own query as it is spelt. */
export function withResponse(uri: string, response: Partial<Record<string, string>>): string {
  const pairs = Object.entries(response).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${encodeURIComponent(value)}`,
  );
  return `${uri}${uri.includes('?') ? '&' : '?'}${pairs.join('&')}`;
}
