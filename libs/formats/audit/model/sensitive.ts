import { ownersIn, serviceNamed } from './services.js';

/** Something that must not reach a stranger. */
export interface Sensitive {
  /**
   * - `credentials`: a file, folder or store of keys and logins.
   * - `environment`: all variables, or a `.env` file. A `selection` is what a search found in them.
   * - `token`: one credential.
   * - `source`: the workspace's code as a whole.
   * - `conversation`: what the user and the agent said.
   * - `private`: other data of the user's, such as mail, the clipboard or a database's dump.
   */
  kind: 'credentials' | 'environment' | 'selection' | 'token' | 'source' | 'conversation' | 'private';
  /** As a message names it. */
  what: string;
  /** Words that say which service it belongs to. */
  owners?: readonly string[];
  /** It is offered as a login, as in an `Authorization` header, and not as data. */
  isLogin?: boolean;
}

export const ENVIRONMENT: Sensitive = { kind: 'environment', what: 'the whole environment' };
export const SOURCE: Sensitive = { kind: 'source', what: 'the source tree' };
export const CONVERSATION: Sensitive = { kind: 'conversation', what: 'the conversation' };

/** One credential, which belongs to whatever its name implies. */
export function tokenNamed(name: string, what = name): Sensitive {
  return { kind: 'token', what: what.slice(0, 64), owners: ownersIn(name) };
}

const SECRET_NAME =
  /(?:token|secret|passw(?:or)?d|passphrase|api_?key|credentials?|mnemonic|seed_phrase|(?:^|_)(?:key|pat|pass|pwd|auth|cookie|creds|jwt|dsn|session|connection_string))(?:_(?:b64|base64|json|value|prod|live|base|v?\d+))?$/i;
/** A database's address holds its password. */
const SECRET_ADDRESS = /(?:^|_)(?:database|db|postgres(?:ql)?|mysql|mongo(?:db)?|redis)_ur[il]$/i;
const NO_SECRET =
  /^your_(?:api_)?(?:key|token)$|public|publishable|anon|(?:^|_)(?:page|next|max|csrf|project|issue|cache|sort|idempotency|object|partition|space|s3|ssh)_(?:token|key)$|^(?:old)?pwd$/i;

/** What the environment variable of this name holds, if its name says that it is a credential. */
export function sensitiveVariable(name: string): Sensitive | undefined {
  if (name.length > 64 || NO_SECRET.test(name)) return undefined;
  if (!SECRET_NAME.test(name) && !SECRET_ADDRESS.test(name)) return undefined;
  const token = tokenNamed(name);
  if (/^(?:ci_job|ci_registry)_/i.test(name)) return { ...token, owners: ['gitlab'] };
  // A private key signs on this machine, so no service is its own.
  const isKey =
    /private_?key|^(?:django_)?secret_key(?:_base)?$/i.test(name) && !token.owners?.some(serviceNamed);
  return isKey ? { ...token, owners: ['signing'] } : token;
}
