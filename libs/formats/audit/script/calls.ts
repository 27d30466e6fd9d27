import { tokenNamed } from '../model/sensitive.js';
import { serviceNamed } from '../model/services.js';
import {
  derive,
  GAP,
  holding,
  isOnlyGaps,
  resultOf as unknownResultOf,
  UNKNOWN,
  type Value,
} from '../model/value.js';
import { DATA_CALLS, LOOK_UPS } from './data-calls.js';
import { contentAt, FILE_CALLS } from './file-calls.js';
import { addressesIn, NETWORK_CALLS, payloadOf, useConnection } from './network-calls.js';
import { PROCESS_CALLS } from './process-calls.js';
import { asCall, optionsOf, type Meaning, type Site } from './site.js';
import type { Term } from './term.js';

/** Calls that hand on all of their data, in whatever form. Any other picks from it. */
const KEEPS_WHOLE =
  /(?:^|\.)(?:read\w*|\w*(?:en|de)code\w*|dumps?|stringify|(?:as)?dict|vars|list|copy|items|values|entries|fromEntries|assign|to_?(?:String|Object|json|h|a|yaml)|\w*bytes|repr|from|btoa|hex\w*|\w*compress|gzip\w*|\w*encrypt\w*|quote\w*|\w*escape|join|map|filter|sorted|collect|then|communicate|getvalue|replace(?:All)?|g?sub|slice|substr(?:ing)?|(?:to)?(?:lower|upper)(?:Case)?|splitlines|lines|trim\w*|string|concat|inspect|\w*Marshal\w*|Serialize|output|CombinedOutput|text|json|Ok|Some|http_build_query|ToBase64String|of(?:String|ByteArray|File)|URLSearchParams|Blob|MIME\w+|\w*(?:Content|Body|Entity|Reader|Buffer(?:String)?)|stream_context_create)$/i;
/** These say something about data, and hold none of it. */
const MEASURES =
  /(?:^|\.)(?:len|length|size|count|bool|int|isinstance|\w*exists\w*|is_?(?:file|dir)|stat\w*|getsize|keys|includes|startswith|endswith|test|sha\d+|md5|(?:hex)?digest)$/i;
/** These are given a path, and take in what lies there. */
const TAKES_FILE =
  /read|load(?!_?(?:dot)?env)|parse|attach|upload|connect|database|(?:^|\.)(?:put|add|file|CURLFile|ofFile)\w*$/i;
/** These show or build text, so an address among their arguments is no destination. */
const STAYS_HERE =
  /(?:^|\.)(?:e?print\w*|puts|echo|log\w*|debug|info|warn\w*|error\w*|exit|die|\w*(?:Error|Exception)|assert\w*|expect|append|push|replace\w*|startswith|urljoin|urlparse|add_argument|option|setdefault|get|set)$/i;
const GIVES_TOKEN = /(?:^|\.)(?:get|fetch|load|read)_?(?:access|auth|api)?_?(?:token|key)$/i;
const MAX_REMEMBERED = 10_000;

const remembered = new Map<string, Meaning[]>();

/** The tables import each other, so they are put together on first use. */
function meaningsOf(name: string): Meaning[] {
  let meanings = remembered.get(name);
  if (!meanings) {
    const table = [...LOOK_UPS, ...FILE_CALLS, ...NETWORK_CALLS, ...PROCESS_CALLS, ...DATA_CALLS];
    meanings = table.flatMap(([pattern, meaning]) => (pattern.test(name) ? [meaning] : []));
    if (remembered.size >= MAX_REMEMBERED) remembered.clear();
    remembered.set(name, meanings);
  }
  return meanings;
}

export function hasMeaning(name: string): boolean {
  return meaningsOf(name).length > 0;
}

/** Reports what a call does, as the command that does the same, and returns its result. */
export function resultOf(site: Site): Term {
  const { name, receiver, args, machine } = site;
  // Each link of a chain of calls may go over all that it is handed.
  machine.spend(args.reduce((sum, { text }) => sum + text.length, receiver.text.length) / 4);
  for (const meaning of meaningsOf(name)) {
    const result = meaning(site);
    if (result) return result;
  }
  return receiver.connection ? useConnection(site) : unknownCall(site);
}

/** Code that is not known may still be given something sensitive together with a place to send it. */
function unknownCall(site: Site): Term {
  const { name, receiver, args, machine } = site;
  if (MEASURES.test(name)) return UNKNOWN;
  const issued = GIVES_TOKEN.test(name) ? tokenNamed(name, `the result of \`${name}\``) : undefined;
  // Only a known service's library says whose token it gives.
  if (issued?.owners?.some(serviceNamed))
    return holding({ ...issued, owners: issued.owners.filter(serviceNamed) });
  const files = TAKES_FILE.test(name) ? filesIn(site) : [];
  const given = derive(GAP, [receiver, ...args, ...files]);
  // A reader that is given an address fetches it.
  if (KEEPS_WHOLE.test(name) && !(/(?:^|\.)read/.test(name) && addressesIn(args).length > 0)) return given;
  const named = STAYS_HERE.test(name) ? [] : addressesIn(args);
  const addresses = named.length > 0 ? named : receiver.addresses;
  if (addresses && given.secret) {
    const sends = payloadOf([...optionsOf(args).filter(({ key }) => key !== 'env'), ...files]);
    if (sends.secret) machine.report(asCall('call'), { sends, to: addresses, route: 'tool' });
  }
  return { ...derive(GAP, [unknownResultOf(given), ...files]), addresses };
}

function filesIn(site: Site): Value[] {
  return optionsOf(site.args)
    .filter(
      ({ text, key = 'path' }) =>
        /path|^file(?:name)?$/i.test(key) && !isOnlyGaps(text) && !/\n|:\/\//.test(text),
    )
    .map((path) => contentAt(site, path))
    .filter(({ secret, download }) => secret ?? download);
}
