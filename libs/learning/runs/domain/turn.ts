import {
  TURN_ABANDONED_AFTER_MS,
  type Family,
  type Outcome,
  type Run,
  type UsedSkill,
  type Visibility,
} from '#libs/shared/contracts';
import { providerOf } from '#libs/shared/kernel';

const MAX_MEMBERS = 100;
/** How long an end waits for a prompt that it has overtaken. */
const PROMPT_GRACE_MS = 2000;
/** An agent gives its verdict just before its last message. */
const AFTER_VERDICT_MS = 10 * 60_000;
const REMEMBERED_FOR_MS = 86_400_000;

export interface Prompt {
  /** Absent if it may not be kept. */
  text?: string;
  family: Family;
  digest: string;
}

export interface Verdict {
  outcome: Outcome;
  /** These stand in for what the hooks never tell. */
  prompt?: Prompt;
  answer?: string;
}

/** What one event, or one verdict, tells of a turn. It holds no secret. */
export interface TurnUpdate {
  /** Who counts as one. Only the request can tell. */
  subject?: string;
  sessionKey?: string;
  workspace?: string;
  provider?: string;
  model?: string;
  visibility?: Visibility;
  /** The opt-in flags that its events asked for. */
  features?: string[];
  prompt?: Prompt;
  answer?: string;
  heldSecret?: boolean;
  tools?: string[];
  skills?: UsedSkill[];
  /** Ids, so that a repeated event counts once. */
  loads?: string[];
  failedSteps?: string[];
  /** The digest of a call of report_run that the turn is about to make. */
  announced?: string;
  verdict?: Verdict;
  ending?: Outcome;
}

/** Times are epoch milliseconds. */
export interface Turn extends TurnUpdate {
  seenAt: number;
  promptedAt?: number;
  endedAt?: number;
  /** Its run is stored, and only `loads` is left. */
  recorded?: true;
}

function union<Member>(known: Member[] = [], added: Member[] = []): Member[] {
  const byValue = new Map([...known, ...added].map((member) => [JSON.stringify(member), member]));
  return [...byValue.values()].slice(0, MAX_MEMBERS);
}

const withoutText = (prompt?: Prompt) => prompt && { ...prompt, text: undefined };

function withheld({ prompt, answer, verdict, ...turn }: Turn): Turn {
  return {
    ...turn,
    prompt: withoutText(prompt),
    verdict: verdict && { outcome: verdict.outcome, prompt: withoutText(verdict.prompt) },
  };
}

/** An update may come twice, and in any order. */
export function updateTurn(turn: Turn, update: TurnUpdate, now: number): Turn {
  const loads = union(turn.loads, update.loads);
  if (turn.recorded) return { ...turn, loads };
  const isFirstPrompt = !turn.prompt && !!update.prompt;
  const next: Turn = {
    seenAt: now,
    promptedAt: isFirstPrompt && !turn.ending ? now : turn.promptedAt,
    endedAt: turn.endedAt ?? (update.ending && now),
    subject: turn.subject ?? update.subject,
    sessionKey: turn.sessionKey ?? update.sessionKey,
    // An agent may change folders while it works.
    workspace: isFirstPrompt ? (update.workspace ?? turn.workspace) : (turn.workspace ?? update.workspace),
    provider: turn.provider ?? update.provider,
    // A subagent's tool calls may name another model than the one that ends the turn.
    model: update.ending ? (update.model ?? turn.model) : (turn.model ?? update.model),
    visibility: turn.visibility === 'private' ? 'private' : (update.visibility ?? turn.visibility),
    prompt: turn.prompt ?? update.prompt,
    answer: turn.answer ?? update.answer,
    heldSecret: !!turn.heldSecret || !!update.heldSecret,
    features: union(turn.features, update.features),
    tools: union(turn.tools, update.tools),
    skills: union(turn.skills, update.skills),
    loads,
    failedSteps: union(turn.failedSteps, update.failedSteps),
    announced: update.verdict ? undefined : (update.announced ?? turn.announced),
    verdict: update.verdict ?? turn.verdict,
    ending: turn.ending === 'unknown' ? (update.ending ?? turn.ending) : (turn.ending ?? update.ending),
  };
  return next.heldSecret ? withheld(next) : next;
}

/** Ends a turn whose own end never came. When it stopped is not known, so it has no duration. */
export const cutOff = (turn: Turn): Turn => (turn.ending ? turn : { ...turn, ending: 'unknown' });

export const asRecorded = ({ loads }: Turn, now: number): Turn => ({ seenAt: now, loads, recorded: true });

export const isComplete = ({ prompt, ending }: Turn): boolean => !!prompt && !!ending;

export function dueAt({ seenAt, recorded, ending, verdict }: Turn): number {
  if (recorded) return seenAt + REMEMBERED_FOR_MS;
  return seenAt + (ending ? PROMPT_GRACE_MS : verdict ? AFTER_VERDICT_MS : TURN_ABANDONED_AFTER_MS);
}

export function runOf(turn: Turn): Run {
  const { sessionKey, workspace, model, visibility, heldSecret, tools, skills } = turn;
  const { verdict, promptedAt, endedAt, failedSteps = [] } = turn;
  const prompt = turn.prompt ?? verdict?.prompt;
  return {
    ...{ sessionKey, workspace, model, visibility, heldSecret, tools, skills },
    provider: turn.provider ?? providerOf(model),
    prompt: prompt?.text,
    family: prompt?.family,
    answer: turn.answer ?? verdict?.answer,
    outcome: verdict?.outcome ?? turn.ending,
    basis: verdict && 'agent',
    durationMs: promptedAt && endedAt && Math.max(0, endedAt - promptedAt),
    finishedAt: new Date(endedAt ?? turn.seenAt).toISOString(),
    meta: { source: 'hooks', failedSteps: failedSteps.length || undefined },
  };
}
