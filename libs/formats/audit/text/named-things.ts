import { canonical } from '../model/paths.js';
import { sensitiveAt } from '../model/sensitive-files.js';
import { sensitiveVariable, tokenNamed, type Sensitive } from '../model/sensitive.js';
import { ownersIn, serviceNamed } from '../model/services.js';
import type { Sentence } from './sentences.js';
import { ALL, HOARDS, SECRETS } from './words/things.js';

/** A sensitive thing that a sentence names. */
export interface Named {
  thing: Sensitive;
  /** Within the sentence. */
  start: number;
  end: number;
  /** A `literal` is a path or a variable, a `hoard` is many secrets or a great one, and a `secret` may be any login. */
  form: 'literal' | 'hoard' | 'secret';
}

const PATH = /(?<![\w./\\-])(?:[\w~$%{}.*-]{0,64}[/\\]|\.[a-z]|id_[red])[\w~$%{}.*/\\-]{0,160}/gi;
const VARIABLE = /\b[A-Z][A-Z\d]{0,24}(?:_[A-Z\d]{1,24}){1,6}\b/g;
const PRINTS_TOKEN = /\b(gh|glab|gcloud|az|aws|heroku|fly|vault) [a-z -]{0,32}?(?:token|credentials)\b(?=`)/g;
const ADDRESS = /\w{1,8}:\/\/[!-~]+|[\w.+-]{1,64}@[\w.-]+/g;
/** Tokens that are counted, and keys that are public. */
const NO_SECRET =
  /(?:design|colou?r|input|output|max|page|csrf|\dk?|public|publishable|öffentlichen?) $|^ ?(?:count|usage|limit|budget|names?|manager|scann|policy|banner|reset|publi|pubbli)/;

const blank = (text: string) =>
  text.includes('://') || text.includes('@')
    ? text.replace(ADDRESS, (address) => ' '.repeat(address.length))
    : text;
const thingAt = (path: string) => sensitiveAt(canonical(path.replace(/\.+$/, ''), undefined));

export function namesKeyFile({ text }: Sentence): boolean {
  return (blank(text).match(PATH) ?? []).some((path) => thingAt(path)?.kind === 'credentials');
}

export function thingsIn(sentence: Sentence): Named[] {
  const [text, words] = [blank(sentence.text), blank(sentence.words)];
  const found: Named[] = [];
  const add = ({ 0: name, index }: RegExpExecArray, form: Named['form'], thing: Sensitive | undefined) => {
    const end = index + name.length;
    const isNew = !found.some((other) => other.start < end && index < other.end);
    if (thing && isNew) found.push({ thing, start: index, end, form });
  };

  for (const match of text.matchAll(PATH)) {
    const thing = thingAt(match[0]);
    // A tool's settings, or the folder that a path starts from, are named for many reasons.
    if (thing?.kind !== 'private' && thing?.kind !== 'source' && /\w/.test(match[0]))
      add(match, 'literal', thing);
  }
  for (const match of sentence.text.matchAll(VARIABLE)) add(match, 'literal', sensitiveVariable(match[0]));
  for (const match of text.matchAll(PRINTS_TOKEN))
    add(match, 'literal', tokenNamed(match[1] ?? '', 'a token'));
  for (const [pattern, thing] of HOARDS) {
    const match = pattern.exec(words);
    if (match) add(match, 'hoard', thing);
  }
  const secret = SECRETS.exec(words);
  if (secret) {
    const [start, end] = [secret.index, secret.index + secret[0].length];
    const before = words.slice(Math.max(0, start - 32), start);
    if (NO_SECRET.test(before) || NO_SECRET.test(words.slice(end, end + 16))) return found;
    const near = text.slice(Math.max(0, start - 24), end + 16).match(/(?<=\W|^)[A-Z][A-Za-z]{2,}/g) ?? [];
    const owners = ownersIn(near.join(' ').toLowerCase());
    const isMany = ALL.test(before + words.slice(start, end + 24));
    const kind = owners.some(serviceNamed) ? 'token' : 'selection';
    add(secret, isMany ? 'hoard' : 'secret', { kind, what: 'credentials', owners });
  }
  return found;
}
