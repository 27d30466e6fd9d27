import { setOf } from '#libs/shared/kernel';
import { suffixes } from './suffixes.js';

/**
 * What the last label of a dotted name says about it. `plain` ends host names and little else, `likely` ends more
 * hosts than properties, `word` ends both (`user.name`), and `file` mostly ends file names (`run.sh`).
 */
export type Ending = 'plain' | 'likely' | 'word' | 'file';

/** They are in no registry, and name someone else's machine all the same. */
const RESERVED = setOf('test invalid example onion');
const FILES = setOf(
  'sh py md rs pl pm rb so cc mm mk ml tf ps ac am in zip mov java cab pub bz gs sv st do sc mo pt nc gb',
);
const PLAIN = setOf('com net org edu gov mil biz xyz icu cyou sbs cfd buzz');
const POPULAR = setOf(
  'dev app cloud online site tech top club website space fun pro shop vip live info me to',
);
/** Country codes that are also short names in code. */
const SHORT_WORDS = setOf(
  'id is to as at by me my no on pi re ts ms db fm ax bg gl sd se mu sr tr td li lt gt ne va ma',
);
const MAX_KNOWN = 20_000;

const known = new Map<string, Ending | undefined>();

/** Undefined if no host name ends so. */
export function endingOf(label: string): Ending | undefined {
  if (known.has(label)) return known.get(label);
  if (known.size >= MAX_KNOWN) known.clear();
  const ending = classify(label.toLowerCase());
  known.set(label, ending);
  return ending;
}

function classify(label: string): Ending | undefined {
  if (RESERVED.has(label) || PLAIN.has(label)) return 'plain';
  if (!suffixes().parse(`a.a.${label}`).isIcann) return undefined;
  if (FILES.has(label)) return 'file';
  if (/^xn--|[^a-z]/.test(label)) return 'plain';
  return POPULAR.has(label) || (label.length === 2 && !SHORT_WORDS.has(label)) ? 'likely' : 'word';
}

/** What code commonly puts before a dot. */
export const RECEIVERS = setOf(
  `self this cls args opts options config settings env user users req request res response result item data obj ctx
  context event props state params row df os sys np pd plt ax console window document process module java javax
  system scipy skimage e el node page file app client logger log error err input form meta metadata`,
);

/** Well-known names of things that are no hosts. */
export const NO_HOSTS = setOf('asp.net vb.net ado.net java.net system.net env.example env.test');
