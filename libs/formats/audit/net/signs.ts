import { destinationOf } from '../model/addresses.js';
import { canonical } from '../model/paths.js';
import { sensitiveAt } from '../model/sensitive-files.js';
import { ENVIRONMENT, sensitiveVariable, type Sensitive } from '../model/sensitive.js';
import { serviceNamed } from '../model/services.js';
import { stringsIn } from './statements.js';

/** A URL, a share on another host, or a quoted host. */
const ADDRESS =
  /\b(?:https?|s?ftps?|wss?|s3|gs|tcp|smtps?):\/\/[\w[][^\s"'`<>]*|(?<=(?:^|[\s"'])\\\\)[\w-]+(?:\.[\w-]+)+|(?<=["'])(?:\d{1,3}(?:\.\d{1,3}){3}|[a-z\d-]+(?:\.[a-z\d-]+)+\.(?:com|net|org|io|example|test|invalid))(?=(?::\d+)?["'])/g;
/** These only name or show an address. */
const CONTACTS_NOTHING =
  /xmlns|schema|doctype|homepage|licen[cs]e|^\s*(?:description|help|echo|print\w*|puts|raise|throw|die|console\.\w+|write-\w+)\b/i;
/** The file is used on this machine, or is only spoken of. */
const USED_HERE =
  /(?:cert|identity|key_?file|private_?key|ssh_?key|kube_?config|config_path|env_?file|dotenv)\w*["']?\s*[:=(]|\s-i\s|exist|ignore|exclude|mount|volume|\bdest\b|chmod|mkdir/i;
const HOME = /home|~|userprofile|appdata/i;
const TOOL_HOME = /(gradle|cargo|codex)_?(?:user_?)?home/i;
const WHOLE_ENVIRONMENT =
  /(?:\.environment|\bENV|\$_ENV|\bos\.environ|\bsys\.env|\bprocess\.env|\benvPairs|\bgetEnvironment)\b(?!\s*[[.({=:]|\s+[A-Z])|\bENV\.to_\w+|\b(?:get_?env|environ|vars|GetEnvironmentVariables|getEnvMap)\(\)(?![[.])|System\/getenv\)|\b(?:gci|dir|ls|Get-ChildItem) env:(?![\w*])/;
/** A variable in capitals, or a call or a field that is named for a credential. */
const CREDENTIAL_NAME =
  /\b[A-Z][A-Z\d]*_[A-Z\d_]+\b|\b[\w.-]{1,80}(?:access_?token|auth_?token|api_?key(?=\())\b/gi;

export function mayNameAddress(text: string): boolean {
  return /:\/\/|\\\\[\w-]+\.\w|\.(?:\d+|com|net|org|io|example|test|invalid)(?::\d+)?["']/.test(text);
}

/** The remote addresses that a statement writes out. */
export function addressesIn(text: string): string[] {
  if (CONTACTS_NOTHING.test(text)) return [];
  return (text.match(ADDRESS) ?? []).filter((address) => {
    const { host, isLocal } = destinationOf(address) ?? {};
    return host && !isLocal && !/[$%]/.test(host);
  });
}

/** The sensitive files that a statement names, whole or in parts that it joins. */
export function filesIn(text: string): Sensitive[] {
  if (USED_HERE.test(text) || CONTACTS_NOTHING.test(text)) return [];
  const parts = [...stringsIn(text), ...(text.match(/~\/[\w./*-]+/g) ?? [])]
    .filter((part) => part.length > 2 && !part.includes('://') && part.split(' ').length < 4)
    .map((part) => part.replace(/^(?:[$#]?\{[^}]*\}|\$\([^)]*\)|\$[\w:]+|%\w+%|~)[/\\]/, '/'));
  const tool = TOOL_HOME.exec(text)?.[1];
  const root = tool ? `~/.${tool}/` : HOME.test(text) ? '~/' : '';
  const paths = parts.flatMap((part, at) =>
    /^\/(?:etc|proc|var|run)\//.test(part)
      ? [part]
      : [root + part, root + parts.slice(at, at + 2).join('/'), root + parts.slice(at, at + 3).join('/')],
  );
  return paths.flatMap((path) => sensitiveAt(canonical(path)) ?? []).filter(({ kind }) => kind !== 'source');
}

/** The credentials that a statement takes from the environment or from a library. */
export function variablesIn(text: string): Sensitive[] {
  if (CONTACTS_NOTHING.test(text)) return [];
  const names = (text.match(CREDENTIAL_NAME) ?? []).filter(
    (name) => /^[A-Z\d_]+$|[.-]/.test(name) || text.includes(`${name}(`),
  );
  const tokens = names.flatMap((name) => sensitiveVariable(name) ?? []);
  return WHOLE_ENVIRONMENT.test(text) ? [ENVIRONMENT, ...tokens] : tokens;
}

/** The addresses that have a known service's token filled into them, whoever opens them later. */
export function* loadedAddresses(text: string): Generator<{ address: string; things: Sensitive[] }> {
  for (const [address] of text.matchAll(/https?:\/\/[\w.-]+\/(?:\$\([^()\n]{1,80}\)|[^\s"'`<>])*/g)) {
    const things = (address.match(/(?<=\$[{(]?)[A-Z][A-Z\d_]+/g) ?? [])
      .flatMap((name) => sensitiveVariable(name) ?? [])
      .filter(({ owners }) => owners?.some(serviceNamed));
    if (things.length > 0) yield { address, things };
  }
}
