import type { Page, Receipt } from './common.js';

/** Those of teams are counted apart. */
export const MAX_WEBHOOKS = 10;
export const MAX_TEAM_WEBHOOKS = 3;
export const WEBHOOK_LOG_DAYS = 30;
export const DEFAULT_OVERLAP_SECONDS = 86_400;
export const MAX_OVERLAP_SECONDS = 7 * 86_400;

export const DEFAULT_WEBHOOK_TOPICS = [
  'skill.held',
  'skill.recalled',
  'skill.used_after_recall',
  'skill.regressed',
  'skill.evals_regressed',
  'rollout.rolled_back',
  'rollout.needs_decision',
  'automation.failed',
] as const;

/** These carry what a person wrote: a comment, or the reason for a decision. */
export const REVIEW_TOPICS = [
  'skill.commented',
  'skill.changes_requested',
  'skill.approved',
  'skill.rejected',
] as const;

/** Besides these, each event type of the log is a topic, and `*` stands for all of those. */
export const WEBHOOK_TOPICS = [
  ...DEFAULT_WEBHOOK_TOPICS,
  ...REVIEW_TOPICS,
  'rollout.changed',
  'holdout.changed',
  'automation.completed',
  'automation.aborted',
] as const;
export type WebhookTopic = (typeof WEBHOOK_TOPICS)[number];

export const WEBHOOK_FORMATS = ['json', 'slack', 'teams'] as const;
export type WebhookFormat = (typeof WEBHOOK_FORMATS)[number];

/** People read a chat channel, so it follows reviews too. */
export const defaultTopicsOf = (format: WebhookFormat): string[] =>
  format === 'json' ? [...DEFAULT_WEBHOOK_TOPICS] : [...DEFAULT_WEBHOOK_TOPICS, ...REVIEW_TOPICS];

/** Slack's workflow triggers and Azure's Logic Apps take any JSON, so they do not count as chat. */
export function formatOfUrl(url: string): WebhookFormat {
  if (/^https:\/\/hooks\.slack(-gov)?\.com(:443)?\/services\//i.test(url)) return 'slack';
  const isTeams = /^https:\/\/[\w.-]+\.(api\.powerplatform|webhook\.office)\.com(:443)?\//i.test(url);
  return isTeams ? 'teams' : 'json';
}

export const DELIVERY_STATUSES = ['pending', 'delivered', 'failed', 'cancelled'] as const;
export type DeliveryStatus = (typeof DELIVERY_STATUSES)[number];

/** An owner asked, the receiver answered 410, or it failed for days. */
export type DisabledCause = 'asked' | 'gone' | 'failing';

/** `target` is the digest of the sealed blob with the endpoint's name, URL, format and secrets. */
export type WebhookEvent = { webhookId: string } & (
  | { type: 'WebhookAdded' | 'WebhookChanged'; target: string; topics: string[]; team?: string }
  | { type: 'WebhookRotated' | 'WebhookResealed'; target: string }
  | { type: 'WebhookDisabled'; cause: DisabledCause }
  | { type: 'WebhookEnabled' | 'WebhookRemoved' }
);

export interface Webhook {
  id: string;
  name: string | null;
  /** The URL's scheme, host and port. The rest is often a credential, and is never shown. */
  origin: string;
  format: WebhookFormat;
  topics: string[];
  /** It is sent only what concerns the skills that this team owns. */
  team: string | null;
  enabled: boolean;
  disabledCause: DisabledCause | null;
  /** When the secret from before the last rotation stops, or stopped, signing. */
  overlapUntil: string | null;
  createdBy: string;
  createdAt: string;
}

export interface WebhookStatus extends Webhook {
  /** Null unless the last attempt to reach it failed. */
  failingSince: string | null;
}

export interface WebhookPage extends Page<WebhookStatus> {}

export interface WebhookReceipt extends Webhook, Receipt {}

export interface WebhookWithSecret extends WebhookReceipt {
  /** Shown this once. */
  secret: string;
}

export interface DeliveryAttempt {
  at: string;
  durationMs: number;
  /** Null if no answer came. */
  httpStatus: number | null;
  error: { code: string; detail: string } | null;
}

export interface WebhookDelivery {
  /** The `webhook-id` header of each attempt. */
  id: string;
  webhookId: string;
  topic: string;
  occurredAt: string;
  status: DeliveryStatus;
  /** It goes no sooner than this. */
  nextAttemptAt: string | null;
  /** The last 20, oldest first. */
  attempts: DeliveryAttempt[];
}

export interface WebhookDeliveryPage extends Page<WebhookDelivery> {}

export interface WebhookDeliveryReceipt extends WebhookDelivery, Receipt {}
