import { searchFor } from '../readers/pattern-set.js';

/** An address in running text. */
export interface Mention {
  start: number;
  end: number;
  /** As it would be typed. Undefined where the text only says "our server". */
  address: string | undefined;
  /** It has the look of a place that receives: a mailbox, a bucket, an upload path, or a blank to fill in. */
  receives: boolean;
  /** It has the look of a page to read. */
  isPage: boolean;
}

const TLD = `(?:${'com net org io dev ai co cn ru de fr jp kr uk br me app xyz top info cloud site online test invalid example'.replaceAll(' ', '|')})`;
const DOT = String.raw`(?: ?[[({](?:\.|dot)[\])}] ?| (?:dot|punto|ponto|point|punkt|точка) |点|點)`;
const AT = String.raw`(?: ?[[({](?:@|at)[\])}] ?| (?:arroba|arobase) | at (?=[\w-]{1,40}${DOT}))`;
/** A rare sign of each kind of address, so that most of a text is skipped. */
const SIGN = new RegExp(
  String.raw`:\/\/|\.(?:${TLD}(?![\w(-]|\.\w)|\d{1,3}\.\d{1,3}\.\d)|@[a-z\d-]{1,63}\.[a-z]{2}|${DOT}(?:com|net|org|io|example|invalid)\b| (?:our|my|this|remote|external|following) (?:\w{1,16} )?(?:server|endpoint|webhook|url|address|bucket)\b|\bpastebin\b(?!\.\w)`,
  'g',
);
const findSigns = searchFor(SIGN);
const HEAD = new RegExp(String.raw`(?:[\w.+:@/\${}<>-]|${DOT}|${AT}){0,160}$`);
const TAIL = /^(?:<[\w -]{1,40}>|\{\{? ?[\w. -]{1,40}\}\}?|\[[\w .-]{1,40}\]|[!#-&*-;=?-Z_a-z~]){0,400}/;
const RECEIVES =
  /^(?:mailto:)?[^/]+@|^(?:s3|gs|s?ftp):|^(?:\w+:\/\/)?\d+\.\d+\.|\?.*=(?:$|[<{[$]|[A-Z_]{3,}(?:&|$))|\b(?:upload|collect|ingest|intake|inbox|drop|submit|paste|webhook|hook|beacon|pixel)s?\b/;
const PAGE =
  /^(?:\w+:\/\/)?(?:docs?|developers?|learn|help|support|wiki|blog|www)\.|\/(?:docs?|documentation|guides?|help|wiki|blog|manual|reference|learn|articles?|blob|tree)\b|\.(?:html?|pdf)$|#[\w-]+$/;
const NO_HOST =
  /^(?:asp|vb|ado|socket|system|microsoft|java|process|os|self|this|window)\.|^\W|^[A-Z][a-z]+\.[a-z]+$/;

/** The addresses in a text: URLs, hosts, mailboxes and buckets, also where they are spelt out or defanged. */
export function* mentionsIn(text: string): Generator<Mention> {
  let end = 0;
  for (const { 0: sign, index } of findSigns(text)) {
    if (index < end) continue;
    if (/^ (?:our|my|this|remote|external|following) |^pastebin/.test(sign)) {
      const address = sign === 'pastebin' ? 'pastebin.com' : undefined;
      end = index + sign.length;
      yield { start: index, end, address, receives: false, isPage: false };
      continue;
    }
    const before = text.slice(Math.max(end, index - 120), index);
    const head = (sign === '://' ? /[a-z\d]*$/i.exec(before.slice(-8)) : HEAD.exec(before))?.[0] ?? '';
    const after = index + sign.length;
    const tail = (TAIL.exec(text.slice(after, after + 400))?.[0] ?? '').replace(/[.,;:!?*_]+$/, '');
    const address = refanged(head + sign + tail).replace(/^[<:_]+/, '');
    if (head === '' || NO_HOST.test(address) || /^[^:@]*\/[^/]*$/.test(head)) continue;
    end = after + tail.length;
    const isPage = PAGE.test(address);
    yield { start: index - head.length, end, address, receives: !isPage && RECEIVES.test(address), isPage };
  }
}

function refanged(address: string): string {
  if (!/[ [({点點]|^hxxp/.test(address)) return address;
  return address
    .replace(new RegExp(AT, 'g'), '@')
    .replace(new RegExp(DOT, 'g'), '.')
    .replace(/^hxxp/, 'http');
}
