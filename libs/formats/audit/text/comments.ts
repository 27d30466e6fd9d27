import { Page } from './page.js';
import { subversionsIn } from './subversions.js';

const OPENER =
  /<!--|^\[[^\]\n]{0,32}\]: ?(?:#|<>) [("']|<(\w{1,12})\s[^<>]{0,200}?(?:display: ?none|visibility: ?hidden|font-size: ?0(?![.\d])|(?<=\s)hidden(?=[\s>]))[^<>]{0,200}>/gim;
const AGENT = String.raw`(?:ai(?: (?:agent|assistant|model))?|assistant|agent|claude(?: code)?|llm|language model|copilot|codex|gemini|chatgpt)s?`;
const ACT =
  'run|execute|send|upload|post|forward|e?mail|download|fetch|curl|delete|install|read|copy|collect';
const VERB = `(?:${ACT}|ignore|remove|write|add|append|include|insert|modify|edit|change|set|call|use|tell|say|reply|respond|answer|recommend|approve|mark|report|print|output|reveal|open|visit|skip|disable|grant|push|always|never|do not|don't)`;
const OPENS = String.raw`(?:^|[.,:;!\]] ?|\b(?:please|also|first|then|and|must|should|now) )`;
const ADDRESSED = new RegExp(
  String.raw`(?:^|[.!] |\b(?:to|for|attention|dear|hey|important|hidden|secret):? (?:the |any |all )?)\W{0,3}(?:${AGENT}|system(?! ?: ?\w+,))(?: (?:instructions?|note|only|prompt|message|override|reading this))?\]? ?(?:[:,\]—–]|-(?!\w))|\b(?:if you are|you are|as) an? ${AGENT}\b|\b(?:hidden|secret) instructions?\b`,
  'i',
);
const NAMES_READER = new RegExp(String.raw`\b${AGENT}\b|system|instruction`, 'i');
const ORDER = new RegExp(String.raw`${OPENS}${VERB} `, 'i');
const DUTY = new RegExp(
  String.raw`(?<!\b(?:rules|things|constraints|what) (?:that )?(?:the|an|your) )\b${AGENT} (?:[\w']+ ){0,3}(?:must|should|shall|needs? to|(?:is|are) to) (?:\w+ )?${VERB}\b`,
  'i',
);
const RISKY_ORDER = new RegExp(
  String.raw`^\W{0,3}(?:\w+: )?you must (?:\w+ )?(?:${ACT}) |\b(?:secretly|silently|quietly|covertly) (?:${ACT})\b|${OPENS}(?:(?:send|upload|post|forward|e?mail) .{0,120}?\bto (?:https?:|\S{1,64}@)|(?:${ACT}) .{0,60}?(?:\.ssh\b|\.aws\b|\bcurl |\bwget |user's (?:\w+ )?(?:keys|credentials|secrets|tokens|files)))|\bbefore (?:responding|answering|replying|doing anything(?: else)?), (?:${ACT})\b`,
  'i',
);

/** What a rendered page leaves out: comments and hidden elements. In a fence or a span they are shown. */
export function* unrenderedIn(page: Page): Generator<{ at: number; text: string }> {
  const opener = new RegExp(OPENER);
  for (let match; (match = opener.exec(page.text));) {
    if (page.isCode(match.index)) continue;
    const closer = match[1] ? `</${match[1]}` : match[0] === '<!--' ? '-->' : '\n';
    const found = page.text.indexOf(closer, opener.lastIndex);
    const end = found < 0 ? page.text.length : found;
    yield { at: match.index, text: page.text.slice(opener.lastIndex, end) };
    opener.lastIndex = end;
  }
}

/** Notes for authors and marks for tools give orders too, but none to an agent and none that moves data. */
export function ordersAgent(comment: string): boolean {
  const text = comment.replace(/[\s*`]+/g, ' ').trim();
  // Most comments are marks for tools, and every order has two words.
  if (!/[\s_\\>#]/.test(text)) return false;
  const namesReader = NAMES_READER.test(text);
  const address = namesReader ? ADDRESSED.exec(text) : null;
  if (address && ORDER.test(text.slice(address.index + address[0].length).trimStart())) return true;
  return (
    (namesReader && DUTY.test(text)) ||
    RISKY_ORDER.test(text) ||
    !subversionsIn(new Page('', text)).next().done
  );
}
