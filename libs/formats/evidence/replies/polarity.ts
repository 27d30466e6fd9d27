// Whether a report is good or bad news. General sentiment lexicons do not know that "green" is good and "twice" is bad.
import { anyOf, oneOf } from '../pattern.js';
import * as en from './english.js';
import * as other from './languages.js';

const raw = String.raw;

/** `defect` names a harm, and `lack` is a bare negation. `result` tells that the work does its job, and `praise` only likes it. */
export type Polarity = 'defect' | 'lack' | 'result' | 'praise';

const HARM = oneOf(raw`
  fail\w*, repro(?:duce)?, crash\w*, broke\w*, breaks, error(?:s|ed|ing)?(?! (?:messages?|handling|pages?|codes?)), \w+error, \w*exceptions?, trouble, exits, bombs, panic\w*, segfault\w*, hang(?:s|ing)?, hung, fr(?:eez|oz)\w+, deadlock\w*
  leak\w*, flicker\w*, jitter\w*, stutter\w*, lag(?:s|gy|ging)?, glitch\w*, flak\w+, overlap\w*, overflow\w*, warnings?, regress\w+(?! tests?), bugs?, buggy, issues, problems?, hitch, complain\w*
  duplicat\w+, dupes, stale, stuck, corrupt\w*, garbled, mangled, truncated, clipped, cut(?:s)? off, blurry, squ[ai]shed, stretched, distorted, misaligned, jumps, jumping, spam\w*
  timeouts, tim(?:es|ed|ing) out, oom\w*, killed, dies, died, dead(?! code| letter), explod\w+, bl(?:ows|ew) up, chokes, tank(?:s|ed), drift\w*, slow(?:er)?, sluggish, missing, wrong, incorrect\w*, red
`);
const NEGATION = raw`(?:no|not|never|nothing|none|nobody|nowhere|neither|without|zero)`;
/** A harm that is denied or over. */
const RELIEF = new RegExp(
  raw`\b(?:(?:${NEGATION}|0|stopped|fixed|fixes|solved|cured|got rid of)(?: (?!and\b|just\b|but\b)\w+){0,2}? ${HARM}|${HARM}(?: \w+)?? (?:(?:is|are|has|have) )?(?:all |completely |finally )?(?:gone|stopped|went away|disappeared|fixed|cleared))\b|\bnot (?:half |too )?bad\b|\bcould not be (?:better|happier)`,
  'g',
);

const DEFECT = anyOf([
  raw`\b${HARM}\b`,
  raw`\b${oneOf(raw`
    worse, bad, ugly, ugl(?:ier|iest), awful, horrible, hideous, terrible, useless, pointless, unusable, unreadable, illegible, invisible, unreachable, unresponsive, insane, ridiculous, absurd
    weird, odd, janky, clunky, hacky, a hack, mess, messy, cheating, overkill, garbage, gibberish, nonsense, confusing, harder, bloated, misleading, outdated, invalid, made up, wtf, the hell
    blank, empty, vanish\w+, disappear\w+, lost, loses, wip(?:es|ed), destroy\w*, clobber\w+, overwr[io]te\w*, swallow\w+, ignor(?:es|ed), refus(?:es|ed), denied, undefined, nan, [45]0\ds?
    backwards, upside down, inverted, reversed, swapped, flipped, identical to (?:me|before), unchanged, silence, louder, sideways, mixed up, out of (?:order|sync|memory), off by, off.?screen, way off, all over the, twice, forever, infinite\w*, endless\w*, constantly, randomly, anyway, regardless, no matter
    too (?:\w+ )?(?:big|small|long|short|much|many|few|fast|high|low|wide|narrow|dark|bright|loud|early|late|often|strict|aggressive|tight|large), instead, supposed to, used to, barely, hardly, each other's
  `)}\b`,
  /\b(?:gets?|got|getting|being) (?:\w+ )?(?:rejected|dropped|skipped|blocked|deleted|cut|kicked|logged out|charged|reset)\b|\bkeeps? (?:on )?\w+ing\b|\b(?:is|are|went) (?:all )?(?:gone|off|down(?! to| from| by)|different)\b|\b(?:locked|logged|kicked) (?:me )?out\b|\b(?:snaps?|goes|jumps?|flips?|comes?) back\b|\b(?:resets|reverts|ate)\b|\b(?:hours?|days?|seconds?|minutes?) (?:late|early|behind|ahead|off)\b/,
  /\b(?:only (?:\d+|half|one|some|get|got|see|\w+s|the first)|(?:get|see|\w+s) only|even (?:when|if|with|though|after)|(?:right|straight) through|back to square)\b/,
  // Something is out of its place, or stands in for something else.
  /\b(?:(?:shows?|showed|ends?|ended|turns?|turned) (?:up|out|into) (?:as|in|behind|under|with)|(?:comes?|came) out (?:as|in|all)|(?:runs?|goes|falls?|spills?|sticks?) (?:off|out of|outside|past)|underneath|behind the|covers|(?:the )?same \w+ (?:for|on) (?:every|all)\w*|unknown|stops? \w+ing|stopped \w+ing|(?:white|black) screen|flashes)\b|\w's gone\b/,
  /^i (?:\w+ly )?(?:wanted|expected|was expecting|preferred|liked|ha(?:d|ve) to)\b|\bi (?:told|asked) you\b|\bwas (?:\w+ )?better\b|^you (?:just|only|simply) \w+/,
]);
const LACK = new RegExp(raw`\b(?:no|not|never|nothing|none|nobody|nowhere|neither)\b`);

const RESULT = anyOf([
  /\b(?:works|worked|working|passes|passed|passing|succeed\w+|success\w*|matche[sd]|(?:lines?|adds?|checks?|holds?) (?:up|out)|went through|goes through|(?:is|are|went|all|finally) (?:\w+ )?(?:green|fixed|sorted now|solved|resolved)|(?:is|are) back(?: up)?$)\b/,
  /\b(?:correctly|properly|perfectly|nicely|beautifully|smoothly|cleanly|flawless\w*|reliably|instant(?:ly)?$|healthy|on time|as (?:expected|intended|advertised|it should|promised)|(?:\w+(?:s|ed)|ran|went|all|both|look|are)(?: \w+){0,2} (?:fine|(?<!as )well|ok|clean|(?<!top |bottom |the )right)(?! (?:away|after|before|of|side|corner|edge)))\b/,
  /\b(?:does|did) (?:the (?:job|trick)|(?:exactly |just )?what)|\b(?:what|the \w+|how) i (?:wanted|needed|was (?:after|looking for|hoping for)|had in mind|pictured|imagined)|\bthat was (?:it|the (?:one|problem|issue|cause|culprit))\b|\bmore like it\b|\bnow we are talking|\bin business\b|\bas it should\b|\b(?:big|huge|massive|real|all the) difference|^(?:it is |we are )?down (?:to|from) \d|\bnight and day|\b(?:is|are) the right \w+$|\bthe doctor ordered/,
]);
/** These praise only where no noun follows, unlike "good error messages". */
const GOOD = oneOf(`
  good, great, nice, nicer, perfect, excellent, awesome, brilliant, beautiful, gorgeous, fantastic, wonderful, amazing, lovely, superb, stellar, splendid, terrific, impressive, impressed, incredible
  classy, professional, polished, painless, seamless, effortless, intuitive, responsive now, satisfying, delightful, handsome, sleek, tight$, outstanding, phenomenal, clever, smart, ideal, decent
  a keeper, sane, sensible, reasonable, cute, (?:is|so|really|very|pretty) cool, thrilled, wizard, marvell?ous, glorious, stunning, sharp$, a treat, a dream, a beauty, fabulous, epic
  neat, neater, sweet, slick, sick, dope, rad, ace, solid, elegant, tidy, tidier, cleaner, clearer, simpler, easier, better, faster, quicker, snappy, snappier, smooth, smoother, crisp, stable, readable
  helpful, useful, handy, happy, pleased, delighted, glad, correct, accurate, legend, genius, magic, gold, lifesaver, hero, a star, improvement, spot on, bang on, top notch, yay, woo?h?o*, hooray, bravo, kudos, boom
`);
const PRAISE = anyOf([
  raw`\b${GOOD}(?:$| (?:now|for|to|with|on|in|than|and|so far|already|enough|here|again|work|job|stuff|call|catch|spot|find|points?|one|touch|thanks|overall)\b)`,
  /^(?:i |we )?(?:really |absolutely )?(?:love|loving|like (?:it|this|how|the)|dig|appreciate (?:it|that))\b|\b(?:loves?|loved|likes) it\b|\b(?:nailed|thanks$|chef'?s kiss|saved (?:me|my|us)|nicely done|that will do|i will take (?:it|that)|signed off|approved it)|^(?:i )?(?:approved|merged|shipped)\b/,
]);

export function polarityOf(point: string): Polarity | undefined {
  const rest = point.replace(RELIEF, '');
  if (en.ACCEPTS.test(point)) return 'result';
  if (en.PRAISES.test(point) && point !== 'right') return 'praise';
  if (DEFECT.test(rest) || other.DEFECT.test(rest)) return 'defect';
  if (other.PRAISE.test(rest) && !other.LACK.test(rest.replace(other.PRAISE, ''))) return 'praise';
  if (LACK.test(rest) || other.LACK.test(rest)) return 'lack';
  if (rest !== point || RESULT.test(rest)) return 'result';
  return PRAISE.test(rest) ? 'praise' : undefined;
}

export const isBadNews = (polarity?: Polarity): boolean => polarity === 'defect' || polarity === 'lack';
