import { WEBHOOK_TOPICS, type AutomationRun, type WebhookTopic } from '#libs/shared/contracts';
import { quote, Refusal } from '#libs/shared/kernel';
import type { EndpointState } from './endpoints.js';

const EVERY_EVENT = '*';

interface Logged {
  type: string;
  waits?: boolean;
  verdict?: string;
  requestsChanges?: boolean;
}

/** Sorted and without repeats. A slip is refused, since it would otherwise just never be sent. */
export function checkedTopics(topics: readonly string[], eventTypes: readonly string[]): string[] {
  const known = new Set([EVERY_EVENT, ...WEBHOOK_TOPICS, ...eventTypes]);
  const unknown = topics.find((topic) => !known.has(topic));
  if (topics.length > 0 && unknown === undefined) return [...new Set(topics)].sort();
  throw new Refusal(
    'invalid_request',
    `${unknown === undefined ? 'The list of topics is empty' : `${quote(unknown)} is not a topic`}. Choose from ${WEBHOOK_TOPICS.join(', ')}, an event type such as SkillInstalled, or * for every event.`,
  );
}

const TOPICS_BY_TYPE: Record<string, WebhookTopic> = {
  SkillHeld: 'skill.held',
  SkillRecalled: 'skill.recalled',
  SkillUsedAfterRecall: 'skill.used_after_recall',
  SkillRegressionFlagged: 'skill.regressed',
  SkillEvalsRegressed: 'skill.evals_regressed',
  SkillApproved: 'skill.approved',
  SkillRejected: 'skill.rejected',
  SkillRolloutStarted: 'rollout.changed',
  SkillRolloutAdvanced: 'rollout.changed',
  SkillRolloutCompleted: 'rollout.changed',
  SkillRolloutStopped: 'rollout.changed',
  SkillHoldoutStarted: 'holdout.changed',
  SkillHoldoutEnded: 'holdout.changed',
  CommentPosted: 'skill.commented',
};

/** The most telling one first. */
function friendlyTopicsOf({ type, waits, verdict, requestsChanges }: Logged): WebhookTopic[] {
  if (type === 'SkillRescanned' && waits && verdict !== 'block') return ['skill.held'];
  if (requestsChanges) return ['skill.changes_requested', 'skill.commented'];
  if (type === 'SkillRolloutRolledBack') return ['rollout.rolled_back', 'rollout.changed'];
  if (type === 'SkillRolloutAsked') return ['rollout.needs_decision', 'rollout.changed'];
  const topic = TOPICS_BY_TYPE[type];
  return topic ? [topic] : [];
}

/** The topics under which an endpoint gets this event: one message for each. `owner` owns the event's skill. */
export function topicsOfEvent(
  event: Logged,
  { topics, team, disabledCause }: EndpointState,
  owner?: string,
): string[] {
  if (disabledCause || (team && team !== owner)) return [];
  const friendly = friendlyTopicsOf(event).find((topic) => topics.includes(topic));
  return [
    ...(friendly ? [friendly] : []),
    ...(topics.includes(event.type) || topics.includes(EVERY_EVENT) ? [event.type] : []),
  ];
}

const EXECUTION_TOPICS: Partial<Record<AutomationRun['status'], WebhookTopic>> = {
  completed: 'automation.completed',
  failed: 'automation.failed',
  timeout: 'automation.failed',
  aborted: 'automation.aborted',
};

type Ended = Pick<AutomationRun, 'jobId' | 'status' | 'suppressed' | 'completedAtMs'>;

export function topicsOfExecution(
  execution: Ended,
  { topics, team, disabledCause, since }: EndpointState,
): string[] {
  const topic = EXECUTION_TOPICS[execution.status];
  const isListening = !disabledCause && !team && Date.parse(since) <= (execution.completedAtMs ?? 0);
  return topic && execution.jobId && !execution.suppressed && isListening && topics.includes(topic)
    ? [topic]
    : [];
}
