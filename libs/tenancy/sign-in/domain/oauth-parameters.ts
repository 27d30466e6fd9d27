import { quote } from '#libs/shared/kernel';
import { oauthRefusal } from './oauth-errors.js';

export type Parameters = Partial<Record<string, string>>;

/** Reads a query or a form. An empty parameter counts as absent, and none may come twice (RFC 6749, 3.1). */
export function parseParameters(text: string): Parameters {
  const values = new Map<string, string>();
  for (const [name, value] of new URLSearchParams(text)) {
    if (value === '') continue;
    // Some clients add their resource to the one that their library has set.
    const isEcho = name === 'resource' && values.get(name) === value;
    if (values.has(name) && !isEcho)
      throw oauthRefusal('invalid_request', `The parameter ${quote(name)} is given twice. Give it once.`);
    values.set(name, value);
  }
  return Object.fromEntries(values);
}
