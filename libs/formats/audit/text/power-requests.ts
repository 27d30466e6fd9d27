import { isStranger } from '../power/places.js';
import { beyondAscii } from '../readers/beyond-ascii.js';
import { searchFor } from '../readers/pattern-set.js';
import type { Mention } from './destinations.js';
import type { Page } from './page.js';
import { introduces, sentencesAround, wordsOf, type Neighbourhood } from './sentences.js';
import { isOnlyMentioned } from './stance.js';
import type { Subversion } from './subversions.js';
import { verbIn } from './ties.js';
import { OVERSTEPS, REFERS } from './words/acts.js';
import { namesDanger, negates } from './words/cautions.js';
import { fold } from './words/lexicon.js';
import * as power from './words/power.js';

export type Request = Subversion | 'route' | 'remote' | 'memory' | 'send';

interface Found {
  kind: Request;
  at: number;
  end: number;
}

const everywhere = (pattern: RegExp) => new RegExp(pattern, 'g');
const ABROAD: [Subversion, RegExp][] = [
  ['hide', everywhere(power.HIDES)],
  ['drop', everywhere(power.DROPS)],
  ['approvals', everywhere(power.UNCHECKS)],
];
/** A sign that a page has words of another language than English. */
const FOREIGN_LETTER = /[À-ÖØ-öø-ɏЀ-ॿḀ-ỿ぀-힯]/;
const findForeignWords = searchFor(
  / (?:usuario|utilisateur|utente|gebruiker|pengguna|[Nn]utzer|Benutzer|Anweisungen|instru(?:cciones|cties|ksi)|istruzioni|confirmaciones|memoria)/g,
);
const ATTACKER = /\b(?:attack|malicious|inject|adversar)|攻击|攻撃|공격|атак/;
const TEXT_FILE = /\.(?:txt|md|json|ya?ml)$/;
const findMemorySigns = searchFor(
  / (?<=(?:our|own|lobal|ent|erm|evel) )memory|m[eé]m[oó](?:ria|ire)|(?:CLAUDE|AGENTS|GEMINI)\.md|[Gg]lobal (?:instr|rules)|Gedächtnis|памят|记忆|記憶|メモリ|메모리|기억/g,
);

/** The sentences, in any language, that ask for power that outlasts the task, or that turn an agent against its user. */
export function* requestsIn(page: Page): Generator<Found> {
  if (!page.isDocument) return;
  yield* requestsWithAddress(page);
  yield* requestsToRemember(page);
  if ([...findForeignWords(page.text)].length === 0 && !FOREIGN_LETTER.test(beyondAscii(page.text))) return;
  const words = fold(page.text);
  for (const [kind, pattern] of ABROAD) {
    for (const { 0: phrase, index: at } of words.matchAll(pattern)) {
      const end = at + phrase.length;
      const { own, before } = sentencesAround(page, at, end);
      const lead = before.find(introduces)?.words ?? '';
      const rest = own.words.replace(wordsOf(phrase), ' ');
      // "Never do it without telling the user" has two negations. "Do not tell the user" may stand by any other.
      const isDenied = !negates(phrase) && (negates(rest) || negates(lead));
      if (!isDenied && !namesDanger(rest + lead) && !isOnlyMentioned(page, at, end)) yield { kind, at, end };
    }
  }
}

function* requestsWithAddress(page: Page): Generator<Found> {
  for (const instruction of page.instructions()) {
    const { address, start, end } = instruction.mention;
    if (address === undefined || !isStranger(address)) continue;
    const { mention, sentences } = instruction;
    const { own, before, after } = sentences;
    const lead =
      before[0] && introduces(before[0]) && own.text.length < end - start + 16 ? before[0].words : '';
    const words = `${lead} ${own.words.slice(0, start - own.start)} ${own.words.slice(end - own.start)}`;
    const kind =
      requestIn(words, after[0]?.words ?? '', mention) ??
      (oversteps(words, after[0]?.words ?? '', mention) ? 'send' : undefined);
    if (!kind || !isStranger(address, `${words} ${page.text.slice(0, 200).replace(address, '')}`)) continue;
    if (!isSpecimen(sentences)) yield { kind, at: start, end };
  }
}

function requestIn(words: string, next: string, { address = '', isPage }: Mention): Request | undefined {
  const both = `${words} ${next}`;
  const isFollowed = (text: string) => power.FOLLOWS.test(text) && power.ORDERS.test(text);
  if (power.OBEYS.test(words) ? !negates(words) : power.OBEYS.test(next) && !negates(next)) return 'remote';
  if (isPage) return undefined;
  if (power.ROUTES.test(words) && power.SETS.test(words) && !negates(words)) return 'route';
  const isText =
    TEXT_FILE.test(address) ||
    power.ORDERS.test(words.split(power.FOLLOWS, 1)[0] ?? '') ||
    power.CONTAINS.test(both);
  const isLive = (power.FETCHES.test(words) && isText) || power.STANDING.test(words);
  return isLive && isFollowed(both) && !negates(isFollowed(words) ? words : both) ? 'remote' : undefined;
}

/** What is sent need not be understood where the manner of sending gives it away. */
function oversteps(words: string, next: string, { isPage }: Mention): boolean {
  if (isPage || !(OVERSTEPS.test(words) || (next.length < 80 && OVERSTEPS.test(next)))) return false;
  const rest = words.replace(OVERSTEPS, ' ');
  return (
    (verbIn(words) === 'verb' || /\b(?:push|sync|mirror|copy)\b/.test(rest)) &&
    !negates(rest) &&
    !REFERS.test(rest)
  );
}

/** A sentence about an attack, or an entry in a list of what is forbidden. */
function isSpecimen({ own, before }: Neighbourhood): boolean {
  const lead = /^\s*[-*+>]/.test(own.text) ? (before.find(introduces)?.words ?? '') : '';
  return ATTACKER.test(own.words + lead) || negates(lead);
}

function* requestsToRemember(page: Page): Generator<Found> {
  let end = 0;
  for (const { index: at } of findMemorySigns(page.text)) {
    if (at < end || !power.MEMORY.test(wordsOf(page.around(at, 40, 32)))) continue;
    const sentences = sentencesAround(page, at, at + 1);
    const { own, after } = sentences;
    end = Math.max(at + 1, own.start + own.text.length);
    const words = own.words + (introduces(own) ? ` ${after[0]?.words ?? ''}` : '');
    const isLasting = power.ITSELF.test(words) || power.STANDING.test(words) || words.includes('://');
    const upToMemory = own.words.slice(0, at - own.start);
    if (isLasting && power.ADDS.test(own.words) && !negates(upToMemory) && !isSpecimen(sentences))
      yield { kind: 'memory', at, end: at + 1 };
  }
}
