// An MCP client's request waits in the tab while its person signs in, as it can be too long for the sign-in's `next`.
import { pathWith } from '../../api/paths.js';

export const CONSENT_PATH = '/authorize';
const STORED = 'skillhive-mcp-request';

export const heldRequest = (): string => sessionStorage.getItem(STORED) ?? '';
export const holdRequest = (query: string): void => sessionStorage.setItem(STORED, query);
export const dropRequest = (): void => sessionStorage.removeItem(STORED);

/** The sign-in page, with the org of the client's endpoint filled in. */
export function signInPathFor(query: string): string {
  const org = /\/v1\/orgs\/([\w-]+)/.exec(new URLSearchParams(query).get('resource') ?? '')?.[1];
  return pathWith('/sign-in', { org, next: CONSENT_PATH });
}
