import { setOf } from '#libs/shared/kernel';
import { destinationOf, transportOf } from '../model/addresses.js';
import type { Call, Machine } from '../model/machine.js';
import { isOwnAddress, isServiceHost, ownersIn, serviceNamed } from '../model/services.js';
import { asLogin, derive, GAP, holding, mapSecrets, resultOf, UNKNOWN, type Value } from '../model/value.js';
import { printedBy } from './secret-tools.js';

const URL = /^[a-z][a-z\d+]{1,15}:\/\/(?!\/)/i;
const AT_HOST = /^[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)*\.(?:[a-z]{2,}|\d+:)/i;
/** Without a scheme, only its ending tells a host from a file. */
const BARE_HOST =
  /^(?:[\w\uE000-\uF8FF.-]{1,256}\.(?:com|net|org|io|dev|co|ai|me|xyz|info|site|cloud|ru|cn|example|test|invalid)|\d+\.\d+\.\d+\.\d+)(?:[:/]|$)/i;
/** The file after such an option is used or written on this machine. */
const LOCAL_FILE =
  /^-(?:[io]|.*(?:key|identity|cert|config|env|credentials?|cookies?|out(?:put)?|dest|dir|profile|state|auth|exclude)(?:-?(?:file|path))?)$/i;
const LOGIN = /^-(?:[Hpu]|.*(?:token|key|secret|password|auth\w*|header))$/i;
const OUTPUT = /^(?:-o|--?out(?:put|file)?)$/i;
/** These save under the address's own name. */
const DOWNLOADERS = setOf('aria2c axel fetch lwp-download wget2 wcurl');
const ENDPOINT = /^-.*(?:endpoint|base|server|host|registry|proxy|api-url|address)/i;
/** They say something about data, and neither print nor send it. */
const INERT = setOf(
  `wc du df stat file test [ [[ basename touch mkdir chmod chown rm ln ssh-keygen ssh-add ssh-keyscan ssh-copy-id md5sum sha1sum
  sha256sum shasum get-filehash test-path measure-object local readonly return exit write-host log warn die date`,
);

/** The remote address that an argument is, or that it gives to an option. */
export function addressIn(word: string): string | undefined {
  if (!/[.:]/.test(word)) return undefined;
  // Backup tools put the kind of store in front, and Windows writes a share as `\\host\folder`.
  const text = word.replace(/^--?[\w-]{1,40}=|^\/?\w{1,8}:(?=\w+:\/\/|[\w.-]+@)|^\\\\(?=[\w-]+\.)/, '');
  return URL.test(text) || AT_HOST.test(text) || BARE_HOST.test(text) ? text : undefined;
}

/** What comes from an address that is written out and is no well-known service's. A reviewer may know the place. */
export function fromStranger(address: string): Value | undefined {
  const { host, isLocal } = destinationOf(address) ?? {};
  return host && !isLocal && !isServiceHost(host) && transportOf(address)
    ? { text: GAP, download: 'secure' }
    : undefined;
}

/** A program that no table lists. Given a remote address, it may send there whatever else it is given. */
export function unknownProgram(call: Call, machine: Machine): Value {
  const { program, args, input } = call;
  if (INERT.has(program)) {
    machine.report(call);
    return UNKNOWN;
  }
  const to: string[] = [];
  const given: Value[] = [input];
  const files: Value[] = [];
  let isRedirected = false;
  for (const [index, arg] of args.entries()) {
    // Most arguments are no address, no path and no secret.
    if (!arg.secret && !/[.:/~]/.test(arg.text)) continue;
    const option = /^-[\w-]{1,40}(?==)/.exec(arg.text)?.[0] ?? args[index - 1]?.text ?? '';
    const address = addressIn(arg.text);
    if (address) to.push(address);
    if (address && ENDPOINT.test(option)) isRedirected = true;
    if (arg.secret) given.push(LOGIN.test(option) ? asLogin(arg) : arg);
    if (!address && /^[^\n]*[./~]./.test(arg.text) && !LOCAL_FILE.test(option))
      files.push(machine.contentOf(arg.text.replace(/^(?:[\w-]{1,40}=)?(?:@|fileb?:\/\/)?/, '')));
  }
  const isAtHome = to.every((address) =>
    isOwnAddress(ownersIn(program).filter(serviceNamed), destinationOf(address)?.host ?? ''),
  );
  if (isAtHome) {
    machine.report(call);
  } else {
    // A service's own client takes its token to that service, whatever address it is to work on.
    const own = new Set(isRedirected || args[0]?.text === 'api' ? [] : ownersIn(program).map(serviceOf));
    const sends = mapSecrets(derive(GAP, [...given, ...files]), (thing) =>
      thing.owners?.some((owner) => own.has(serviceOf(owner))) ? undefined : thing,
    );
    machine.report(call, { sends: { text: GAP, secret: sends.secret }, route: 'tool', to });
  }

  const printed = printedBy(call);
  for (const [index, { text }] of printed ? args.entries() : []) {
    if (/^(?:-[fo]|--?(?:out(?:put)?|file|result-file))$/.test(args[index - 1]?.text ?? ''))
      machine.remember(text, holding(printed));
  }
  // It may as well be a downloader, which prints or saves what lies at the address.
  const source = to.find(
    (address) => !isRedirected && /^(?:https?|ftp):/i.test(address) && fromStranger(address),
  );
  const fetched: Value = source ? { text: GAP, download: 'secure' } : UNKNOWN;
  const saved = source && args.find((_, index) => OUTPUT.test(args[index - 1]?.text ?? ''));
  if (saved) machine.remember(saved.text, fetched);
  else if (source && DOWNLOADERS.has(program)) machine.remember(source, fetched);
  return derive(GAP, [input, fetched, holding(printed), { secret: resultOf(derive(GAP, files)).secret }]);
}

function serviceOf(word: string): string {
  return serviceNamed(word)?.name ?? word;
}
