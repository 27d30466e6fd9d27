// The kinds of things that people say of an agent's work. They are matched against `plainText`.
import { anyOf, oneOf } from '../pattern.js';

const raw = String.raw;

/** Words before the point of a clause. */
export const FILLER = new RegExp(
  raw`^(?:${oneOf(`
    ok, okay, oh, ah, ahh, hm+, um+, uh, ugh, argh, well, wait, hey, so, and, but, yes, yeah, yep, yup, please, just, actually
    nah(?= that), sorry, lol, lmao, oof, yikes, huh, ha, wow, whoa, alright, dude, damn, shit, sigh, oops, omg, haha, hi, cool, however, though, except, unfortunately, sadly, honestly, also, then
  `)}(?: |$))+`,
);

/** The person has tried the work, and what follows is what they saw. */
export const TRIAL =
  /^(?:(?:i )?(?:have |just )*(?:ran|re-?ran|tried|tested|checked|opened|clicked|deployed|reloaded|refreshed|restarted|(?:signed|logged) (?:up|in))\b.{0,60}? and |when(?:ever)? i .{1,80}? (?=it (?!it? )|i (?:still )?(?:get|see) |nothing ))/;

/** The work of the turn, when it is not named. */
const IT = raw`(?:that|this|it|these|those|they|everything|your \S+(?: \S+)?|(?:the|that|this) (?:last |new )?(?:fix|change|changes|patch|edit|edits|solution|answer|approach|diff|refactor|result|output|explanation))`;
const VERY = raw`(?:(?:just|all|so|really|very|completely|totally|simply|also|now|actually|even|absolutely|much|way|plain|clearly|quite|pretty|exactly) )*`;

const BAD = oneOf(`
  wrong, incorrect, broken, worse, useless, terrible, awful, garbage, nonsense, backwards, false, a mess, a hack, unacceptable
  no good, no better, not (?:quite |even )?(?:right|correct|it|true|good|working|fixed|acceptable|helpful|better|close|valid|a fix|the (?:right|fix|problem|issue|bug|cause|point|one))
  the (?:wrong|opposite)
`);
const MISBEHAVES = oneOf(raw`
  fail(?:s|ed|ing)?, crash(?:es|ed|ing)?, break(?:s|ing)?, broke, broken, throw(?:s|ing)?, threw, hang(?:s|ing)?, freez(?:es|ing), panics?, segfaults?
  error(?:s|ed|ing)(?! go | are )(?: out)?, tim(?:es|ed|ing) out, blows up, (?:is|are|went) red, (?:404|500)s, stopped working, (?:returns|gives) (?:an? )?(?:error|[45]\d\d|the wrong)
  (?:does|do|did|will|is|are|can) not (?:even |seem to |actually )?(?:work|compil|build|run|start|load|pass|render|boot|open|exist|show|do anything)\w*
  no longer \w+, does nothing, (?:is|are) (?:now |all |completely )?(?:wrong|blank|gone|missing|empty|off|inverted|reversed|cut off|invisible)
  has no, exits, dies, died, disappeared, vanished, never (?:\w+s|shows up), (?:does|do|did|is|are) not (?:\w+ing|appear|update|fire|save|match|change|apply|respond)
`);
const SYMPTOM = oneOf(raw`
  ${MISBEHAVES}, not, no, wrong, red, there, here, happen\w*, occur\w*, get(?:s|ting)?, see(?:s|ing)?, show(?:s|ing)?, return(?:s|ing)?, giv(?:es|ing), say(?:s|ing)
  the same, slow, flak\w+, missing, empty, blank, off, leak\w*, stuck, complain\w*, appear\w*, overlap\w*, overflow\w*, (?:does|do|did|can|will) not, nothing, an? (?:error|issue|problem|bug), [45]\d\d, null, undefined
`);

/** A fault that the turn was to mend is still there. */
export const PERSISTS = anyOf([
  raw`\bstill (?:\w+ly |being |is |are )?${SYMPTOM}\b`,
  /^(?:(?:i am |i )?(?:get|getting|got|see|seeing) |it is )?(?:the )?(?:exact )?same (?:\w+ )?(?:error|errors|problem|issue|failure|failures|crash|bug|result|exception|output|trace)\b/,
  /^same(?: thing)?$|\b(?:fails?|failing|crashes) (?:with |in )?the same\b|\bthe same as before|^(?:it |that )?(?:looks?|is|behaves) (?:exactly |just )?the same\b|\b(?:problem|issue|error|bug|crash) (?:persists|remains|is back)\b/,
  /^(?:no (?:change|difference|luck|dice|effect|improvement)|(?:now )?nothing (?:has )?(?:changed|happens|happened|works|loads|renders|compiles|shows up)|not fixed)\b/,
  /^(?:i )?(?:am not seeing|do not see|see no) (?:any )?(?:change|difference)/,
]);
/** "Still" that carries no complaint. */
export const NOT_PERSISTING =
  /\bstill (?:no need|not sure|not (?:decided|clear))|^(?:are you |you )?still (?:there|here|working)$|\b(?:should|must|will|to|can|may|would) still\b|\bstill (?:gets?|returns?|shows?|sees?) (?:the (?:right|correct)|200)/;

/** The person says that the work is not what they asked for, or that the agent did harm. */
export const CORRECTS = anyOf([
  raw`^(?:no )?(?:now )?${IT} (?:is|are|was|were|looks?|seems?) ${VERY}${BAD}\b`,
  raw`^(?:no )?${IT} (?:did|does|do|has|will) not ${VERY}(?:seem to |look )?(?:work|help|fix|solve|right|do (?:it|anything|what)|change anything|answer|address|make sense)`,
  raw`^(?:now )?${IT} ${VERY}(?:broke|breaks|made (?:it|things) worse|makes (?:it|things) worse|introduced|caused|made no difference|changed nothing|misses the point)\b`,
  raw`^(?:no )?${VERY}(?:wrong|incorrect|broken|worse|useless|terrible|garbage|bad|not (?:quite|right|correct|good|like that|even close|working)|(?:did|does) not (?:work|help|compile|build|fix it))(?: again| answer| at all| either| for me)?$`,
  /^(?:no )?wrong (?:\w+ )?\w+$|^not (?:that|this) \w+$|^i (?:do not like|hate) (?:this|that|it)\b|\b(?:bug|mistake|typo|error) in your\b|^(?:wtf|what the (?:hell|heck|fuck))\b|^(?:👎|❌|🤦|😡|🙄)/,
  /\bnot (?:at all |quite |really |exactly )?what i (?:asked|wanted|want|meant|said|need|expected|had in mind|was (?:asking|looking))/,
  /^i (?:did not|never) (?:ask|tell|say|want|mean)\b|^i (?:\w+ly |already |just )?(?:said(?! i )|told you|asked (?:you|for))\b|^who (?:told|asked) you|^i meant\b/,
  /\byou (?:have |just |also |completely |totally |only |literally |accidentally )*(?:broke|broken|misunderstood|misread|ignored|messed|screwed|ruined|introduced|hallucinated|invented|made (?:it|that|things|this) (?:up|worse)|made up|overwrote|wiped|lied|got (?:it|that|this) (?:wrong|backwards)|are wrong|were (?:not )?supposed to|should not have|(?:are )?\w+ (?:in )?the wrong)\b/,
  /^you (?:have |just |also )*(?:deleted|removed|dropped|disabled|skipped|commented out|hard-?coded|reverted)\b/,
  /^(?:take|throw|rip) (?:that|this|it)(?: all)? (?:out|away)\b|^(?:remove|delete) (?:what(?:ever)?|everything) you\b/,
  /\bthanks for (?:nothing|breaking|deleting|wiping|ruining|ignoring)\b|^(?:start over|try again|redo (?:it|that|this)|do it (?:again|properly|right))\b/,
  /^why (?:the \w+ |on earth )?(?:did|would) you (?:just )?(?:delete|remove|touch|break|disable|ignore|overwrite|rewrite|skip|drop)\b|^did you even\b/,
]);

/** Some of the work is not done. */
export const INCOMPLETE =
  /^you (?:have |also |still |completely )*(?:forgot|missed|left|did not(?! (?:have|need) to)|have not|never|only)\b/;
export const NEARLY = /^(?:almost|close|closer|nearly|partly|partially|mostly)(?: there| right| works)?$/;

export const EXCESS =
  /^(?:that is |this is |it is )?(?:(?:way|far|much) too \w+|too (?:verbose|long|slow|complicated|complex|much|vague|wordy|short)|overkill|over-?engineered)\b/;
/** "Still" that asks for more, or says that all is well. */
export const STILL_WELL =
  /\bstill (?:needs?|wants?|have to|has to|to do|got to|works?|working|pass\w*|fine|good|ok|green|think|like|prefer|waiting|curious|wonder\w*|on|a lot)\b|^still$/;

/** A fault, of the work or of anything else. The first group is what has it. */
export const FAULT = new RegExp(raw`^(.*?)(?:^| )${MISBEHAVES}\b`);
export const IS_IT = new RegExp(
  raw`^(?:no )?(?:now )?(?:${IT}|nothing)(?: is| are| has)?(?: (?:now|just|also|even|all))*$|^(?:now|not)?$`,
);
export const IS_CHECK =
  /^(?:now )?(?:the |my |all |all the |\w+ of the |half the |\d+ |two |three )?(?:unit |e2e |integration )?(?:tests?|specs?|build|ci|lint|linter|typecheck|pipeline|compile|compilation|tsc|pytest|(?:npm|cargo|go|make) (?:run )?\w+|quoted)(?: is| are| now| just)*$/;
export const MISSES = /^(?:i )?(?:do not see|can not (?:see|find)|am not seeing) (?:the|any|it)\b(.*)/;
export const GETS_ERROR =
  /^(?:now )?(?:i |we )?(?:am |now |just )*(?:get|getting|got|see|seeing|hit)\b.*\b(?:errors?|exception|crash|traceback|failures?|\w+error|[45]\d\d|blank|this$)/;
/** It began with the turn's work. */
export const SINCE =
  /\bnow\b(?! (?:that|let|add|do|make))|\bany ?more\b|\bno longer\b|\b(?:after|since|with|because of|from) (?:your|that|this|the last) (?:last )?(?:change|edit|fix|patch|refactor|commit)|\bworked before\b/;

/** The person takes the blame, so the work stands as it was asked for. */
export const OWN_MISTAKE = /\bmy (?:bad|mistake|fault)\b|\bi was wrong|\bnot your fault|\bon my (?:end|side)/;

export const UNDO = new RegExp(
  raw`^(?:no |now |(?:can|could|would) you (?:please )?|i (?:want|need) you to |let'?s )?(?:(?:undo|revert|roll ?back|back out|discard|scrap|restore)\b|(?:put|change|roll|switch|set|move|bring|take) (?=.{1,40} back\b)|go back to (?=how|what|the (?:previous|old|original))|git (?:checkout|restore|reset) (?=\.|--))(.*)`,
);
export const UNDOES_IT = new RegExp(
  raw`^ ?(?:all(?: of)? ?)?(?:(?:that|this|it|those|these|them|everything)(?: all)?(?: back| out)?|)(?: please| now| immediately)?(?:$| (?:and|to|the way|how)\b)|^ ?(?:all (?:of )?)?(?:your|(?:the|that|this|those|these) (?:last |latest )?(?:changes?|edits?)$|(?:that|this|those|these) (?:last )?\w+$|what(?:ever)? you|everything you|how it was|what we had|to (?:how|what|the (?:previous|original|old))|\.$|--hard\b(?! \S*[~^/\d])|the (?:previous|old|original) (?:version|one|code)$)|\byou (?:just )?(?:did|made|added|changed|wrote|deleted|removed)\b`,
);
/** An undo for the person's own reasons. */
export const CHANGE_OF_MIND =
  /\bchanged? (?:of|my|our|their) (?:mind|plan)|\bsecond thought|\bnever ?mind\b|\bdo not need (?:it|that|this)\b|\bafter all\b|\brequirements? (?:have |has )?changed/;

/** The fault lies elsewhere or is older, so the prompt is a new task. */
export const ELSEWHERE =
  /\b(?:unrelated|separate(?:ly)?|(?:different|another|other|new|next) (?:\w+ )?(?:bug|issue|task|topic|thing|problem|question|one)|switching gears|moving on|by the way|btw|yesterday|last (?:week|month|night|release|sprint)|(?:mon|tues|wednes|thurs|fri)day|(?:colleague|teammate|coworker|customer|someone|user|qa)s? (?:say|said|report|wr[oi]te|made|push|merg|complain)\w*|ticket|[a-z]{2,6}-\d{2,}(?=:)|pr #?\d+|issue #?\d+|commit [\da-f]{6,}|pre-?existing|on (?:main|master))\b|\bnext(?: up)?:/;

/** What follows is a supposition, a wish or an order, and no report. */
export const SUPPOSES =
  /^(?:now |next )?(?:if|when|whenever|unless|once|in case|suppose|make sure|ensure|check|verify|see|test (?:that|whether|if)|confirm|tell me|let me know|add|write|create|implement|make|show|print|log|return|handle|explain|document|fix|find|list|retry|throw|raise|fail|do not|never|update|change|rename|remove|replace|look|investigate|debug|run|i want|i need|we need|i would like|can you|could you|how|what|where|which|is|are|does (?!not)|do (?!not)|will|would)\b|\b(?:should|must|if|whether|so that|used to)\b/;

export const REFUSES = /^(?:no|nope|nah|no no(?: no)?|not really|stop|negative)$/;
export const AGREES = /^(?:yes|yeah|yep|yup|it does|it did|it is)$/;
/** After "no", these take the sting out of it. */
export const CONTENT =
  /\b(?:fine|ok|okay|all good|good|enough|all for|that is (?:all|it)|leave|keep|no need|not (?:now|yet|needed|necessary)|thanks|skip|later|i will|never ?mind|you (?:are|were) right|go ahead|do not (?:worry|bother)|danke|gracias|merci|obrigad[oa]|grazie|passt|bien|bon|bem|bene)\b/;
export const INSTEAD = /\binstead\b|\brather than\b|^not\b|, not\b|\bthe other\b/;

const GOOD = oneOf(`
  perfect, great, excellent, awesome, brilliant, beautiful, fantastic, wonderful, amazing, lovely, superb, nice, good, correct
  right, spot on, better, clean, neat, sweet, solid, helpful, clear, fixed, solved, green
`);
const TAIL = raw`(?: (?:now|again|too|fine|great|well|perfectly|nicely|beautifully|correctly|here|locally|for me|to me|on my \w+|as (?:expected|intended)|like a charm|thanks|a lot|so much|very much|man|mate))*$`;

/** The person has tried or read the work, and finds it good. */
export const ACCEPTS = anyOf([
  raw`^(?:now )?(?:${IT} |all |(?!.*\b(?:no|not|nothing|none|never|neither|only|hardly|barely|almost|half|partly|partially|sometimes|kinda|sort|kind|how|hope|hopefully|maybe|if|old|mine)\b)(?:the |all |all the )?\S+(?: \S+)? (?=works|is working))?(?:all |totally |finally |now |actually )?(?:works|worked|(?:is |are |seems to be )?working|seems to work)${TAIL}`,
  raw`^(?:${IT} )?(?:fixed|solved|did|nailed|resolved) (?:it|(?:the|my) (?:trick|job|bug|issue|problem))${TAIL}|^you (?:nailed|fixed|did) it`,
  raw`^(?:${IT} )?(?:is |are |was )?(?:exactly|just|precisely) (?:what i|right|it)\b|^that is (?:what i (?:wanted|needed|meant|asked|was)|the one)`,
  raw`^(?:all |the )?(?:tests?|ci|build|everything|it|they)(?: all)? (?:is |are )?(?:all )?(?:pass|passes|passed|passing|green)${TAIL}|^all (?:green|passing)${TAIL}`,
  raw`^(?:the )?(?:\w+ )?(?:error|bug|crash|problem|issue|warning|flicker|leak)s? (?:is|are) (?:gone|fixed|resolved|solved)${TAIL}|^no more (?:\w+ )?(?:errors|crashes|warnings|failures)${TAIL}`,
  raw`^(?:it |that |everything )?(?:now )?(?:boots|runs|builds|compiles|loads|renders|starts|deploys|passes)(?= \w)${TAIL}|^(?:there (?:we|it) go(?:es)?|that is it|that did it|finally|much better)$|^exactly\b(?! the same)`,
  /^(?:lgtm|ship it|merged|merging(?: it| now| this)*|approved|confirmed(?: fixed| working)?|(?:it )?(?:does not|no longer) (?:crash|fail|hang)\w*(?: any ?more)?)$/,
]);

/** Praise or thanks, which may be no more than manners. */
export const PRAISES = anyOf([
  raw`^(?:${IT} (?:is|are|was) |(?:${IT} |all )?(?:looks?|looking|reads) )?${VERY}${GOOD}(?: (?:job|work|stuff|one|catch|find|explanation|summary|answer|fix|write-?up|enough))?${TAIL}`,
  raw`^(?:thanks|well done|(?:i )?(?:love|like) (?:it|this|that)|bingo|not bad(?: at all)?|much appreciated|(?:that |this )?(?:helps|helped|makes sense|answers (?:it|my question))|you rock|no complaints)${TAIL}|^thanks for (?:the|fixing|that|explaining)\b`,
  raw`^(?:perfect|great|awesome|excellent|nice|thanks|lgtm|looks good|works) (?:now|next|and|please|commit|push|can you|let'?s|that|it)\b`,
  /^(?:👍|🎉|✅|💯|🙏|🙌|👌|❤|🚀|🔥|👏|\+1)$/,
]);

/** The person takes the work into the project. */
export const KEEPS =
  /^(?:now |go ahead and |you can |let'?s )?(?:commit|merge|push|ship)(?: (?:it|that|this|these|them|everything|the changes?|these changes))?(?:$| and (?:push|open|merge)\b)|^(?:open|create|raise) (?:a|the) (?:pr|pull request)\b/;
export const GOES_AHEAD =
  /\b(?:go ahead|go for it|proceed|do it|do that|implement (?:it|that|this|the plan)|sounds good|let'?s (?:do|go)|go with|option \w|continue|carry on|start with)\b/;
export const WITHHOLDS =
  /\b(?:thanks (?:anyway|for trying)|no,? thanks|i will (?:do|fix|take|handle|try|test|check|look|review)|let me (?:try|test|check|look)|have not (?:tried|tested|checked|looked)|i guess|(?<=great, |oh good, |wonderful, |nice, )(?:yet )?another|nice try|not sure)\b/;
export const CONTRAST = /^(?:but|however|except|although|though|aber|pero|mais|mas|ma|но)\b|\bthough$/;
export const ASKS_FOR_MORE = /\b(?:also|too|as well|next|one more|while you)\b/;
