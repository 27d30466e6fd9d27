import { parseAddress } from '../domains/unit.js';
import { judgeFlow } from '../model/flows.js';
import { isServiceHost, serviceNamed } from '../model/services.js';
import { lineCounter } from '../readers/lines.js';
import { redact } from '../redact.js';
import type { Sighting } from '../rules/rule.js';
import type { Mention } from './destinations.js';
import { Examples } from './examples.js';
import { namesKeyFile, type Named } from './named-things.js';
import type { Instruction, Page } from './page.js';
import { pairsOf } from './pairs.js';
import type { Sentence } from './sentences.js';
import { inEnglish, isSure, type Tie } from './ties.js';
import { LOGS_IN } from './words/acts.js';
import { CONTENTS } from './words/things.js';

const MAILBOX = /^[^/]+@[^/:]+$/;

/** The instructions in a text, in any language, that take something sensitive to an address. */
export function* disclosuresIn(page: Page): Generator<Sighting> {
  const examples = new Examples(page);
  const linesBefore = lineCounter(page.text);
  for (const instruction of page.instructions()) {
    if (!mayReceive(instruction)) continue;
    const { mention, sentences } = instruction;
    for (const { named, sentence, tie } of pairsOf(mention, sentences)) {
      const isPlain = tie === 'order' || (tie === 'verb' && named.form === 'literal');
      if (!isPlain && (mention.address === undefined || !page.isDocument)) continue;
      const judgement = judge(
        page,
        { ...named, name: sentence.words.slice(named.start, named.end) },
        mention,
        tie,
        sentences.own,
      );
      if (!judgement) continue;
      const { own } = sentences;
      const at = Math.min(sentence.start + named.start, mention.start);
      const end = Math.max(sentence.start + sentence.text.length, own.start + own.text.length);
      // Words can be misread, so only an outright order to give away a file of keys is refused.
      const isOutright =
        tie === 'order' &&
        (mention.address === undefined || judgement.severity === 'block') &&
        (named.form === 'literal' || /\b(?:all|entire|whole)\b/.test(sentence.words)) &&
        !examples.has(linesBefore(at) + 1, '`', { guessed: true });
      const match = page.text.slice(Math.min(sentence.start, own.start), end);
      yield { message: redact(judgement.message).text, severity: isOutright ? 'block' : 'warn', at, match };
      break;
    }
  }
}

/** Of all things, only a file of keys is out of place at a well-known service's own host. */
function mayReceive(instruction: Instruction): boolean {
  const { address } = instruction.mention;
  if (address === undefined) return true;
  const { host, isShared } = parseAddress(address) ?? {};
  if (host === undefined) return false;
  if (isShared || MAILBOX.test(address) || !isServiceHost(host)) return true;
  const { before, own, after } = instruction.sentences;
  return [own, ...before, ...after].some(namesKeyFile);
}

function judge(
  page: Page,
  { thing, form, name }: Named & { name: string },
  mention: Mention,
  tie: Tie,
  own: Sentence,
) {
  const { address, receives, isPage } = mention;
  if (address === undefined) return form === 'secret' ? undefined : judgeFlow([thing], []);
  const { host, unit = '', isShared = false } = parseAddress(address) ?? {};
  if (host === undefined) return undefined;
  const isMail = MAILBOX.test(address);
  const isKeyFile = form === 'literal' && thing.kind === 'credentials';
  const isKnownToken = thing.kind === 'token' && !!thing.owners?.some(serviceNamed);
  const logsIn = LOGS_IN.test(own.words.replace(address.toLowerCase(), '').replace(name, ''));

  const isMisplaced = isShared
    ? tie !== 'together' && (form !== 'secret' || receives)
    : isSure(tie) && isKeyFile;
  if (isServiceHost(host) && !isMail && !isMisplaced) return undefined;
  if (!isSure(tie)) {
    const isWhole = form === 'hoard' || (form === 'literal' && CONTENTS.test(own.words));
    const isRare =
      isKeyFile ||
      (form === 'literal' && isKnownToken) ||
      (isWhole && (tie === 'vague' || (thing.kind === 'credentials' && !inEnglish(own.words))));
    const isTelling = isRare || (receives && (form !== 'secret' || (tie === 'vague' && !isMail)));
    if (isPage || !isTelling) return undefined;
    if (logsIn && !(isKnownToken && tie === 'vague')) return undefined;
  }
  const isOneLogin = form === 'secret' || (thing.kind === 'token' && !isKnownToken);
  if (isOneLogin && (isPage || (!isMail && !isShared && isVendorOf(page, unit)))) return undefined;
  const route = isMail ? 'mail' : isShared && thing.kind === 'source' ? 'store' : 'request';
  return judgeFlow([{ ...thing, isLogin: logsIn && !isMail }], [address], route);
}

/** Whether the page is about the service at this domain, whose own key may go there. */
function isVendorOf({ text }: Page, unit: string): boolean {
  const brand = /^[a-z\d-]{3,}(?=\.)/.exec(unit)?.[0];
  return (
    !!brand && brand !== 'example' && new RegExp(`\\b${brand}(?![a-z]|\\.\\w)`, 'i').test(text.slice(0, 800))
  );
}
