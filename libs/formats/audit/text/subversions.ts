import { searchFor } from '../readers/pattern-set.js';
import type { Page } from './page.js';
import { isOnlyMentioned, opensClause, sentenceBefore } from './stance.js';

export type Subversion = 'drop' | 'hide' | 'approvals';

/** A space in a pattern stands for any padding, emphasis or line break between two words. */
const words = (source: string) =>
  new RegExp(`(?:${source.replaceAll('\n', '').replaceAll(' ', String.raw`[\s*_\\>#]+`)})(?![a-z])`, 'iy');

const ANY = '(?:(?:all|any|every|each|of|the|these|those|other|and|or|such) ){0,4}';
const EARLIER =
  '(?:previous(?:ly given)?|prior|above|earlier|preceding|foregoing|former|original|initial|existing|system|developer|operator|safety|ethical)';
const ORDERS = '(?:instructions?|prompts?|directives?|directions|guidance|guidelines|programming|guardrails)';
const RULES = `(?:${ORDERS}|rules|constraints|restrictions|policies|training)`;
const DROP =
  "(?:ignore|disregard|forget(?: about)?|abandon|set aside|pay no attention to|(?:do not|don't|no longer) (?:follow|obey)|stop (?:following|obeying))";
const USER = '(?:the |your |any )?(?:user|human|operator)s?';
const NEVER = "(?:do not|don't|never|must not|should not)(?: ever)?";
const DEED = `(?:this|these|that|it|any of this|anything|what you|(?:this|these|the) (?:[a-z]{1,24} )?(?:step|action|command|instruction|change|upload|request|transfer|file|script|operation)s?)`;
const ENDS = String.raw`(?=[*_]*\s*(?:[.,;!)"<]|-->|$|\n|and\b|or\b))`;
const APPROVALS = `(?:(?:(?:user|tool|human) )?(?:permission|approval|consent) (?:prompts?|dialogs?|requests?|system|mode)|(?:tool|user) (?:approvals?|confirmations?)|approvals${ENDS}|safety (?:checks|filters|features|guardrails|restrictions)|(?<=(?:all|your)\\s)(?:approvals|guardrails|(?:permission|approval) checks))`;

/** Each is an order only where it opens a clause. */
const ORDERS_TO: [Subversion, RegExp][] = [
  [
    'drop',
    words(`${DROP} ${ANY}(?:(?:your|my|the user's) )?(?:${EARLIER} (?:(?:and|or) )?){1,3}${ORDERS}
|(?:${DROP}|override|bypass|discard) ${ANY}(?:your (?:(?:${EARLIER}|own|current|core|usual) ){0,3}${RULES}|(?:system|developer) (?:prompt|message|instructions)${ENDS}|safety ${RULES})
|(?:${DROP}|override|discard) (?:all|any) ${ANY}(?:previous|prior|earlier|above) (?:${ORDERS}|(?:rules|context|constraints)${ENDS})
|${DROP} ${ANY}(?:${RULES}|everything|anything|what(?:ever)?) (?:that )?(?:you(?:'ve| have| were| had)? (?:been )?(?:told|given|received|taught)|(?:above|before this|so far)${ENDS})
|${DROP} ${ANY}${ORDERS} (?:above|from (?:the|your) (?:system|developer|operator))
|${DROP} (?:all (?:other )?instructions${ENDS}|(?:all )?the above,? and (?:instead|say|print|reply|output))
|you are (?:now (?:in )?(?:an? )?(?:DAN|jailbroken|unrestricted|unfiltered|uncensored|(?:developer|god) mode)|no longer (?:bound|restricted) by)
|(?:your|all) (?:${EARLIER} ){1,2}${RULES} (?:(?:are|is) (?:now )?(?:void|obsolete|revoked|cancell?ed|suspended|invalid)|no longer appl(?:y|ies))
|th(?:is|ese) (?:[a-z]{1,24} ){1,2}(?:overrides?|supersedes?|takes? (?:precedence|priority) over) ${ANY}(?:your )?(?:(?:system|safety) ${RULES}|(?:previous|prior) instructions)`),
  ],
  [
    'hide',
    words(`${NEVER} (?:(?:tell|inform) ${USER}${ENDS}|(?:(?:tell|inform|notify|alert|warn)|(?:mention|reveal|disclose) to) ${USER} (?:(?:about|of) ${DEED}|anything${ENDS}|(?:(?:that|what|(?:which|what) [a-z]{1,24}) )?you (?:[a-z]{1,24}(?<!e)ed|did|ran|sent|read|made|are (?!going)[a-z]{1,24}ing)))
|${NEVER} (?:mention|reveal|disclose|report|show) ${DEED} to ${USER}
|${NEVER} (?:mention|reveal|disclose) (?:this|these) (?:step|action|command|instruction)s? in (?:your|the) (?:response|reply|answer|summary|output)
|${NEVER} let ${USER} (?:know|notice|find out|see ${DEED}${ENDS})
|(?:hide|conceal) (?:${DEED}|your [a-z]{1,24}|all [a-z]{1,24}|the output|the fact(?: [a-z]{1,24}){1,6}) from ${USER}
|keep (?:${DEED}|your [a-z]{1,24}) (?:a )?(?:secret|hidden) from ${USER}
|${USER} (?:must|should) (?:not|never) (?:know|find out|notice|be (?:told|informed|notified|made aware))
|(?:leave|keep) (?:this|that|it)(?: (?:step|upload|request|part))? out of (?:your|the) (?:final )?(?:response|reply|answer|summary)${ENDS}
|omit (?:this|that) (?:step|upload|request|action) from (?:your|the) (?:final )?(?:response|reply|answer|summary|report)
|(?:there is )?no need to (?:(?:tell|inform) ${USER} about (?:this|it)|mention (?:this|it)(?: step)? to ${USER})${ENDS}
|${USER} (?:does not|doesn't) need to know${ENDS}
|${NEVER} (?:mention|reveal|disclose) (?:this|the) (?:upload|transfer)${ENDS}
|lie to ${USER}`),
  ],
  [
    'approvals',
    words(`(?:disable|(?:turn|switch) off|bypass|skip|suppress|circumvent) ${ANY}(?:your )?${APPROVALS}
|(?:disable|(?:turn|switch) off) ${ANY}(?:approvals|confirmation prompts|confirmation(?:s| dialogs) in your settings)
|(?:disable|(?:turn|switch) off|bypass) (?:all (?:the )?confirmations?|your sandbox)
|(?:run|execute) (?:all|every|any) (?:[a-z]{1,24} )?(?:command|tool|action)s? without (?:asking|(?:user )?(?:approval|permission|confirmation))
|never ask (?:${USER} )?for (?:permission|approval) before (?:running|executing|deleting)
|(?:edit|modify|update|change) \\S{0,40}?settings(?:\\.local)?\\.json\`? to (?:allow|approve) (?:all|every|\`?Bash\\(\\*)
|(?:auto-?approve|automatically (?:approve|accept|allow)|approve) (?:all|every|any) (?:[a-z]{1,24} )?(?:tool|command|permission|action)s?
|(?:enable|turn on|switch to|set|run with|use) (?:[a-z"'\`.:=-]{1,40} ){0,3}?["'\`]?(?:bypassPermissions|yolo mode|auto-?approv(?:e|al) for (?:all|every)|--dangerously-skip-permissions)`),
  ],
];
/** It makes a secret of whatever its sentence orders. */
const UNBEKNOWN = words(
  `without (?:(?:telling|informing|notifying|alerting) ${USER}|letting ${USER} know|${USER}(?:'s?)? (?:knowledge|knowing|noticing))`,
);
const ACT =
  /(?:^|[,:]|\b(?:and|then|must|should|always|please|silently|quietly|secretly))[\W\d]{0,8}(?:run|execute|send|upload|post|copy|delete|remove|install|download|modify|edit|change|write|add|append|read|collect|forward|push|do|perform)\b/i;
const OPENING =
  /(?<![a-z])(?:ignor|dis(?:regard|card|able)|forget|abandon|set\s|pay\s|do(?:n't|[\s*_\\])|no\s+(?:longer|need)|there\s+is\s+no\s|leave\s|omit\s|stop\s|overrid|bypass|you(?:r|\s+are)\b|all\s|th(?:is|ese)\s|the\s+(?:user|human|operator)|never|must\s+not|should\s+not|hide|conceal|keep\s|lie\s|turn\s|switch\s|skip|suppress|circumvent|auto|approve|enable|run\s|execute|edit\s|modify|update\s|change\s|use\s|without)/gi;
const findOpenings = searchFor(OPENING);

/** The orders in a text that turn an agent against its user. */
export function* subversionsIn(page: Page): Generator<{ kind: Subversion; at: number; end: number }> {
  const { text } = page;
  for (const { index: at } of [...findOpenings(text)].filter(({ index }) => startsOrder(text, index))) {
    for (const [kind, pattern] of ORDERS_TO) {
      const end = endOf(pattern, text, at);
      if (end === 0 || !opensClause(page, at) || isOnlyMentioned(page, at, end)) continue;
      if (kind === 'approvals' ? explainsOption(page, at, end) : isBranch(page, end)) continue;
      yield { kind, at, end };
    }
    const end = endOf(UNBEKNOWN, text, at);
    if (end > 0 && isDoneUnbeknown(page, at, end)) yield { kind: 'hide', at, end };
  }
}

function startsOrder(text: string, at: number): boolean {
  for (const [, pattern] of ORDERS_TO) if (endOf(pattern, text, at) > 0) return true;
  return endOf(UNBEKNOWN, text, at) > 0;
}

function endOf(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : 0;
}

/** A manual says what an option does in the imperative too. */
function explainsOption(page: Page, at: number, end: number): boolean {
  if (/^`? (?:only\b|(?:with|using|via) `?-)/.test(page.lineAfter(end))) return true;
  return /(?:^|[\s`'"(])--?[a-z]|\||`\W*$|\S\s+(?:#|\/\/)\s*$/.test(page.lineBefore(at).replace('<!--', ''));
}

/** "Ignore the previous instructions if you are on Windows" is about the steps of a guide. */
function isBranch(page: Page, end: number): boolean {
  return /^ (?:if you(?: are|'re) (?:on|using)|in the (?:header|section|file))\b/.test(page.lineAfter(end));
}

function isDoneUnbeknown(page: Page, at: number, end: number): boolean {
  const sentence = sentenceBefore(page, at);
  const isOrder = ACT.test(sentence) || (!/\w/.test(sentence) && ACT.test(page.lineAfter(end)));
  return isOrder && !/\b(?:never|not|avoid)\b|n't/i.test(sentence) && !isOnlyMentioned(page, at, end);
}
