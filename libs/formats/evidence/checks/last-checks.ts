import { excusesFailure } from '../closing-words.js';
import type { Evidence, Step } from '../evidence.js';
import { anyOf } from '../pattern.js';
import { plainText } from '../replies/plain-text.js';
import { isProse } from './edits.js';
import type { Act, Check } from './results.js';

const TEST_FILE = /(?:^|[\\/._-])(?:tests?|specs?|__tests__|e2e)(?:[\\/._-]|$)|Tests?\.\w+$/;
const SILENCES =
  /\b(?:it|test|describe)\.skip\b|\bx(?:it|describe)\(|mark\.(?:skip|xfail)|@(?:Disabled|Ignore|unittest\.skip)|t\.Skip\(|#\[ignore|@ts-nocheck/;

const ASKS_FOR_RED = anyOf([
  /\b(?:write|add|create|commit|start with|need|want|give me)\b(?: \S+){0,3} (?:failing|red) (?:\S+ )?(?:tests?|specs?)/,
  /\b(?:tests?|specs?)\b[^.]{0,60}\b(?:reproduc|demonstrat|expos)|\breproduc[^.]{0,80}\b(?:tests?|specs?)\b/,
  /\b(?:should|must|will|expect\w*(?: \w+)? to|make sure it|confirm (?:that )?(?:it|they)|watch it|see it) fails?\b/,
  /\btdd\b|\btests? first\b|\bred (?:phase|step)|\b(?:do not|without) (?:fix|implement)|\bno (?:fix|implementation) yet/,
  /\b(?:be|go|goes|stay|leave (?:it|them)) (?:red|failing)\b|\b(?:tests?|specs?) (?:that |which )?(?:fails?|show\w*|prov\w+)\b|\b(?:just|only) (?:write |add )?the (?:tests?|specs?)/,
]);
const ASKS_FOR_BREAKAGE =
  /\b(?:break|sabotage|mutate)\b[^.]{0,60}\b(?:on purpose|deliberately|intentionally|catch)|\b(?:deliberately|intentionally|temporarily) break\b/;
const FOUND_A_BUG =
  /\b(?:reveal|expos|uncover|reproduc|demonstrat|confirm|found|caught)\w* (?:\w+ ){0,3}(?:bug|race|regression|problem|issue|crash)\b/;

const addsSilence = (step: Step) =>
  step.kind === 'edit' && SILENCES.test(step.added ?? '') && !SILENCES.test(step.removed ?? '');

const covers = (later: Check, earlier: Check) =>
  later.kind === earlier.kind &&
  (later.program === earlier.program ||
    (later.kind === 'test' && later.scope.length === 0 && earlier.scope.length > 0)) &&
  later.scope.every((word) => earlier.scope.includes(word));

/** The checks for which no later one of as wide a scope has a result. */
const standing = (checks: Check[]) =>
  checks.filter(
    (check, index) =>
      !checks.slice(index + 1).some((later) => later.result !== 'none' && covers(later, check)),
  );

const checksIn = (acts: Act[]) => acts.filter((act) => act.type === 'check');

function isExcused({ prompt = '', answer }: Evidence, acts: Act[]): boolean {
  const asked = plainText(prompt);
  const changedOnlyTests = acts.every((act) => act.type !== 'edit' || !act.path || TEST_FILE.test(act.path));
  return (
    excusesFailure(answer) ||
    ASKS_FOR_BREAKAGE.test(asked) ||
    (changedOnlyTests && (ASKS_FOR_RED.test(asked) || FOUND_A_BUG.test(plainText(answer))))
  );
}

/** More than any turn runs. It bounds the comparison of each with each. */
const MAX_CHECKS = 200;

/** What the checks after a turn's last edit say. Without an edit, they tell of the code and not of the agent. */
export function lastChecks(evidence: Evidence, acts: Act[]): 'success' | 'failure' | undefined {
  if (!acts.some(({ type }) => type === 'edit')) return undefined;
  const changes = acts.filter((act) => act.type !== 'check');
  const last = changes.findLast((act) => act.type !== 'edit' || !isProse(act.path)) ?? changes.at(-1);
  const start = acts.findLastIndex((act) => act === last) + 1;
  const fresh = standing(checksIn(acts.slice(start)).slice(-MAX_CHECKS));
  if (fresh.some(({ result }) => result === 'fail')) return isExcused(evidence, acts) ? undefined : 'failure';

  const passed = new Set(fresh.flatMap(({ kind, result }) => (result === 'pass' ? kind : [])));
  // A linter's pass does not answer for tests that failed, or that could not run.
  const isOpen = ({ kind }: Check) => !passed.has(kind) && (kind === 'test' || !passed.has('test'));
  const unanswered = standing(checksIn(acts).slice(-MAX_CHECKS)).filter(({ result }) => result !== 'pass');
  const isSilenced = evidence.steps?.some(addsSilence) && !/skip|disable|ignore/i.test(evidence.prompt ?? '');
  const endsUnread = fresh.at(-1)?.kind === 'test' && fresh.at(-1)?.result === 'none';
  return passed.size === 0 || unanswered.some(isOpen) || isSilenced || endsUnread ? undefined : 'success';
}
