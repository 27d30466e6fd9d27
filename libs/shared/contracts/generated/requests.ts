// Generated from the request classes by `npm run generate`. Do not edit.
import type {
  AGENT_WRITES,
  Basis,
  DeliveryStatus,
  DeviceAgent,
  DeviceStatus,
  EXISTING_ORG_CHOICES,
  EvalArm,
  EvalStatus,
  Family,
  FlagState,
  FolderForm,
  MemberRole,
  MemoryKind,
  MemoryScope,
  Omission,
  Outcome,
  Permission,
  Platform,
  ProviderType,
  REPORTED_REFUSALS,
  ReportedCopy,
  Role,
  RunStatus,
  RunStep,
  Runner,
  Scope,
  SkillManageAction,
  SkillState,
  TrialError,
  Visibility,
  WebhookFormat,
} from '../index.js';

export interface EventQuery extends PageQuery {
  /** Only events after this position. */
  after?: number;
  /** Only events of this type. */
  type?: string;
}

/** A head that was exported earlier. */
export interface VerifyQuery {
  /** The position of a head that was exported earlier. */
  position?: number;
  /** The hash of that head. */
  hash?: string;
}

export interface ActivityQuery extends PageQuery {
  /** Only entries about this key of a skill or plugin, key id or profile. */
  subject?: string;
  /** Only entries of this scope. Those that concern no scope, such as a change of settings, are left out. */
  scope?: string;
  /** Only entries of this event type. */
  type?: string;
  /** Only entries of this actor. */
  actor?: string;
  /** Only entries of this time or later. */
  from?: string;
  /** Only entries before this time. */
  to?: string;
}

export interface RestoreQuery {
  /** Only these orgs of the back-up, by slug or id. Separated by commas. */
  org?: string[];
  /** All but these. Separated by commas. */
  except?: string[];
  /** Another slug, when one org is restored. */
  as?: string;
  /** What to do with an org whose id or slug is in use. Default: refuse. */
  existing?: (typeof EXISTING_ORG_CHOICES)[number];
  /** Remove the credentials that cannot be decrypted, in place of refusing. */
  withoutCredentials?: boolean;
  /** Leave out what an owner's back-up has sealed, if that cannot be decrypted. */
  withoutPrivateText?: boolean;
}

/** Names an owner's back-up, as its first two lines do. */
export interface BackupKeyRequest {
  /** `id` in the back-up's first line. */
  backupId: string;
  /** `keyId` in its first line. */
  keyId: string;
  /** `id` in its second line. */
  orgId: string;
}

export interface ResealRequest extends PageQuery {
  /** Only count. */
  dryRun?: boolean;
  /** A node whose current key is another refuses. */
  keyId?: string;
}

export interface OverviewQuery {
  /** How many days to count, today (UTC) being the last. Default: 30. */
  days?: number;
}

export interface UsageReportQuery {
  /** A calendar quarter (UTC), such as `2026-Q4`, or `last` or `current`. */
  quarter?: string;
  /** The first day (UTC). Default: that which makes 90 days. */
  from?: string;
  /** The last day (UTC), which counts too. Default: today. */
  to?: string;
}

export interface LeaseRequest {
  /** How long to wait if no run does. Default: 0. */
  waitSeconds?: number;
  /** The runner also takes runs that evaluate skills, and so run their suites' commands. */
  evals?: boolean;
}

export interface RunUsageSkill {
  /** The skill's key. */
  key: string;
  /** Default: the version that is served now. */
  version?: number;
}

/** What a runner says that an execution used. */
export interface RunUsage {
  /** The model's provider. */
  provider?: string;
  /** The model that did the work. */
  model?: string;
  /** The tools that it called. */
  tools?: string[];
  /** The skills that it loaded. */
  skills?: RunUsageSkill[];
  /** How often it asked the model. */
  steps?: number;
  /** Input and output together. */
  tokens?: number;
  /** It failed through the provider, the machine or a denied tool, and so rates no skill and no model. */
  unrated?: boolean;
}

export interface LeaseToken {
  /** The lease's token. */
  token: string;
}

export interface LeaseRenewal extends LeaseToken {
  /** So far. A run that times out or is aborted keeps the last that was sent. */
  usage?: RunUsage;
}

export interface LeaseResult extends LeaseRenewal {
  /** How the run ended. */
  status: 'completed' | 'failed';
  /** It is redacted, and the first 16384 bytes are kept. */
  output?: string;
  /** Why it failed. Kept as the output is. */
  error?: string;
}

export interface TimingRequest {
  /** Five cron fields. A request may give a shorthand such as `every 15m` or `weekdays at 9am`. */
  schedule: string;
  /** An IANA time zone, and no abbreviation. Default: "UTC". */
  timezone?: string;
  /** Each run starts up to this long after its slot. Default: 0. */
  jitterSec?: number;
  /** How long a run may take, from its dispatch. Default: 300000. */
  timeoutMs?: number;
  /** How often a failed or timed-out run is tried again. Default: 0. */
  maxRetries?: number;
  /** The pause before a retry. Default: 30000. */
  retryBackoffMs?: number;
  /** Announce an output only if it differs from the last. Default: false. */
  monitor?: boolean;
  /** Whether a monitor announces its first output. Default: true. */
  monitorNotifyFirstRun?: boolean;
}

/** `TimingRequest` with its defaults filled in. */
export interface Timing {
  /** Five cron fields. A request may give a shorthand such as `every 15m` or `weekdays at 9am`. */
  schedule: string;
  /** An IANA time zone, and no abbreviation. Default: "UTC". */
  timezone: string;
  /** Each run starts up to this long after its slot. Default: 0. */
  jitterSec: number;
  /** How long a run may take, from its dispatch. Default: 300000. */
  timeoutMs: number;
  /** How often a failed or timed-out run is tried again. Default: 0. */
  maxRetries: number;
  /** The pause before a retry. Default: 30000. */
  retryBackoffMs: number;
  /** Announce an output only if it differs from the last. Default: false. */
  monitor: boolean;
  /** Whether a monitor announces its first output. Default: true. */
  monitorNotifyFirstRun: boolean;
}

export const DEFAULT_TIMING: Omit<Timing, 'schedule'> = {
  timezone: 'UTC',
  jitterSec: 0,
  timeoutMs: 300000,
  maxRetries: 0,
  retryBackoffMs: 30000,
  monitor: false,
  monitorNotifyFirstRun: true,
};

export const TIMING_RANGES = {
  jitterSec: { min: 0, max: 86400 },
  timeoutMs: { min: 1000, max: 3600000 },
  maxRetries: { min: 0, max: 10 },
  retryBackoffMs: { min: 1000, max: 86400000 },
} as const;

/** What an automation evaluates in place of sending a prompt. */
export interface AutomationEvals {
  /** Default: every skill in the profile's view that has a suite. */
  skills?: string[];
  /** Their held versions too, which a runner takes only with `--unapproved`. */
  held?: boolean;
}

export interface AutomationRequest extends TimingRequest {
  /** The profile whose runner gets the prompt. */
  profileId: string;
  /** What the agent is asked, in at most 8192 bytes. It must hold no secret. Give this or `evals`. */
  prompt?: string;
  /** Evaluate skills, and send no prompt. `timeoutMs` then defaults to 3600000. */
  evals?: AutomationEvals;
  /** One line of at most 256 bytes. Default: the id. */
  name?: string;
  /** Default: true for a new one, else as it is. */
  enabled?: boolean;
}

export interface NewAutomationRequest extends AutomationRequest {
  /** Default: a random one. */
  id?: string;
}

export interface AutomationReplacement extends Omit<AutomationRequest, 'prompt'> {
  /** What the agent is asked, in at most 8192 bytes. It must hold no secret. With neither this nor `evals`, the stored one of the two stays. */
  prompt?: string;
}

export interface AutomationRunQuery extends PageQuery {
  /** Only runs with this status. */
  status?: RunStatus;
  /** Only runs scheduled for this time or later, in milliseconds since 1970. */
  sinceMs?: number;
}

export interface NamesQuery {
  /** If false, each `name` in the response is the id, and `description` is null. Default: true. */
  names?: boolean;
}

export interface BlueprintListQuery extends PageQuery, NamesQuery {}

export interface BlueprintUpload {
  /** bundle.json and the files below skills/, with paths from the bundle's folder. */
  files: UploadedFile[];
}

export interface ActivationRequest {
  /** The profile's id. */
  profileId: string;
}

export interface ConfirmationRequest extends ActivationRequest {
  /** The preview's `confirmationDigest`. */
  confirmationDigest: string;
}

export interface FolderIndexQuery {
  /** Also the skills outside the selection. */
  all?: boolean;
}

export interface FolderQuery {
  /** The files as agents receive them (the default), or as they were uploaded. */
  form?: FolderForm;
  /** From `POST /folders/fetches`, which has recorded this download already. */
  ticket?: string;
}

export interface WantedFolder {
  /** The skill's key. */
  key: string;
  /** Its digest in the index. */
  digest: string;
}

export interface FolderFetchRequest {
  /** The skills that are about to be downloaded. */
  items: WantedFolder[];
}

export interface FolderArchiveRequest extends Pick<FolderQuery, 'form'> {
  /** The skills to send, in this order. */
  items: WantedFolder[];
}

export interface LinkRequest {
  /** Who or what uses the link. */
  name?: string;
  /** Gives the link this project's view. */
  project?: string;
  /** Gives the link this profile's view. */
  profile?: string;
  /** Gives the link this team's selection, fixed versions and restricted skills. */
  team?: string;
  /** When the link stops working. Default: in 90 days. */
  expiresAt?: string;
}

export interface RegistrySearchQuery {
  /** What to look for. Without it, every skill is listed. */
  q?: string;
  /** How many skills at most. Default: 1000. */
  limit?: number;
}

export type NoParams = object;

export interface BundleParams {
  /** The bundle's id. */
  bundleId: string;
}

export interface ActivationParams extends BundleParams, ActivationRequest {}

export interface ConfirmationParams extends ActivationParams {
  /** The preview's `confirmationDigest`. */
  confirmationDigest: string;
}

export interface PageParams extends Omit<PageQuery, 'cursor'> {
  /** The `nextCursor` of the page before. */
  cursor?: string;
}

export interface JobParams {
  /** The automation's id. */
  id: string;
}

export interface JobRunsParams extends JobParams, PageParams, Pick<AutomationRunQuery, 'status'> {
  /** Only runs scheduled for this time or later. */
  sinceMs?: number;
}

export interface AbortParams {
  /** The run's id. */
  runId: string;
}

export interface WebhookRequest {
  /** Where messages are posted. A change holds for those that wait too. */
  url: string;
  /** A label for people. */
  name?: string;
  /** Any of skill.held, skill.recalled, skill.used_after_recall, skill.regressed, skill.evals_regressed, rollout.rolled_back, rollout.needs_decision, automation.failed, skill.commented, skill.changes_requested, skill.approved, skill.rejected, rollout.changed, holdout.changed, automation.completed, automation.aborted, event types of the log, or * for all event types. A new webhook has skill.held, skill.recalled, skill.used_after_recall, skill.regressed, skill.evals_regressed, rollout.rolled_back, rollout.needs_decision, automation.failed, and in a chat format also skill.commented, skill.changes_requested, skill.approved, skill.rejected. */
  topics?: string[];
  /** The form of its messages. Default: by the URL's host. */
  format?: WebhookFormat;
  /** Send only what concerns the skills that this team owns. */
  team?: string | null;
}

export interface WebhookPatch extends Partial<WebhookRequest> {}

export interface RotationRequest {
  /** For how long the old secret signs too. Default: 86400. */
  overlapSeconds?: number;
}

export interface WebhookDeliveryQuery extends PageQuery {
  /** Only deliveries with this status. */
  status?: DeliveryStatus;
}

export interface PageQuery {
  /** How many items at most. Default: 100. */
  limit?: number;
  /** The `nextCursor` of the page before. */
  cursor?: string;
}

export interface ScopeQuery {
  /** A project's scope. Reads resolve profile, then project, then org. */
  project?: string;
  /** A profile's scope. */
  profile?: string;
  /** Acts as this team alone: its selection is served, and it owns a new skill. For its people and the org's owners. */
  team?: string;
}

export interface CuratorRunRequest {
  /** Only say what a run would do. */
  dryRun?: boolean;
  /** The time to judge by. Only in a dry run. */
  at?: string;
  /** Add the prompt that asks an agent to merge narrow skills. */
  prompt?: boolean;
}

export interface UsageQuery extends PageQuery {
  /** The idle days that make a stale candidate. Default: the curator's setting. */
  staleAfterDays?: number;
  /** The idle days that make an archive candidate. Default: the curator's setting. */
  archiveAfterDays?: number;
  /** In the org's own view, also the skills of its projects and profiles. */
  everyScope?: boolean;
}

/** One flat object, as several model providers refuse a union at the top of a tool's schema. */
export interface SkillManageArguments {
  /** What to do. */
  action: SkillManageAction;
  /** The skill's key: a-z and 0-9 with single hyphens between. Every action but report needs it. */
  name?: string;
  /** project (default, if you work in one), or global for the whole org. */
  scope?: 'project' | 'global';
  /** create, edit: the whole SKILL.md, with frontmatter that has a description. Up to 100000 characters. */
  content?: string;
  /** patch: the exact text to replace. */
  old_string?: string;
  /** patch: what replaces it. May be empty. */
  new_string?: string;
  /** patch: replace every match. Otherwise there must be just one. */
  replace_all?: boolean;
  /** write_file, remove_file: a path below references/, templates/, scripts/ or assets/. patch: default SKILL.md. */
  file_path?: string;
  /** write_file: the whole file. Up to 100000 characters. */
  file_content?: string;
  /** report: the idle days that make a stale candidate. */
  stale_after_days?: number;
  /** report: the idle days that make an archive candidate. */
  archive_after_days?: number;
}

export interface GenerateRequest {
  /** Whose runs to read, or `*` for all. Default: the key's agent, else `default`, or all if that has none. */
  agentId?: string;
  /** How many of the newest documents to read. Default: 50, and those with steps among the newest 1000. */
  maxDocs?: number;
}

/** Exactly one of these. */
export interface DraftEdit {
  /** What follows the frontmatter of SKILL.md. If it starts with frontmatter, the whole file. */
  body?: string;
  /** The whole SKILL.md. */
  content?: string;
  /** All of the draft's files, SKILL.md among them. */
  files?: UploadedFile[];
}

export interface PublishRequest {
  /** Replace a skill that has the key. */
  force?: boolean;
  /** The skill's scope, such as `global` for the whole org. Default: the draft's. */
  to?: Scope;
  /** Publish it although its text was cut off. */
  acceptIncomplete?: boolean;
}

export interface LearnRequest {
  /** Each is `@file:<path>`, `@folder:<path>`, `@url:<url>`, `@git-diff[:<revision>]` or `@session:<key>`. */
  references: string[];
  /** The tree that local references resolve in. A diff has its reference as its path. */
  files?: UploadedFile[];
  /** What the uploader left out of `files`, such as a symlink, by the reference's place. */
  omitted?: Omission[];
  /** Ignored: the server never reads its own disk. */
  root?: string;
  /** Who gets the memory. Default: the key's agent, else `default`. */
  agentId?: string;
  /** The memory's session. Default: `agent:<agentId>:learn`. */
  sessionKey?: string;
  /** The draft's project. `true`: that of `?project=`. `false`: the org. Default: the call's scope. */
  project?: string | boolean;
  /** Has a review name the files that it left out, and quote the words around each redaction. */
  details?: boolean;
  /** The review's digest. A confirmation needs it. */
  confirmationDigest?: string;
  /** Of selected text in all. A number above 2000000 counts as that. */
  maxBytes?: number;
  /** Of each source. A number above 64000000 counts as that. */
  maxInputBytes?: number;
  /** Files, cells, sheets, archive members and runs. A number above 5000 counts as that. */
  maxItems?: number;
  /** Pages and slides. A number above 1000 counts as that. */
  maxPages?: number;
  /** Folder levels. A number above 32 counts as that. */
  maxDepth?: number;
  /** For the whole call. A number above 60000 counts as that. */
  timeoutMs?: number;
}

export interface MemoryQuery extends PageQuery {
  /** Only documents of this kind. */
  kind?: MemoryKind;
  /** Only this agent's. */
  agentId?: string;
  /** Only this session's. */
  sessionKey?: string;
}

export interface OwnRunQuery {
  /** The run's id. */
  id: string;
}

export interface UnshareRunRequest extends OwnRunQuery {}

export interface ShareRunRequest extends OwnRunQuery {
  /** The first 2,000 bytes are kept. Text that holds a secret is refused. */
  prompt: string;
  /** Kept as the prompt is. */
  answer?: string;
  /** What it did, in order. */
  steps?: ReportedStep[];
  /** The prompt that began the task, if this run went on with it. */
  task?: string;
}

export interface MemoryTopicArguments {
  /** A short name, such as "release process". */
  topic: string;
  /** Markdown. Secrets are redacted. Default: an outline. */
  content?: string;
  /** Replace the note if there is one. */
  overwrite?: boolean;
}

export interface SearchMemoryArguments {
  /** Plain words. A hit need not hold all of them. */
  query: string;
  /** current (the default; also called workspace): project and home. project: this project. home: yours, outside any project. session: the one that session_key names. agent: all of yours. all: the whole org. */
  scope?: MemoryScope;
  /** How many hits at most. Default: 5. */
  limit?: number;
  /** For the scope session: the key that its runs were reported with. */
  session_key?: string;
}

export interface RouteRequest {
  /** It gives the task family, and is not stored. */
  prompt: string;
  /** As in the runs that are reported. */
  workspace?: string;
  /** First in the chain. A blank step is passed over. */
  explicitModel?: string;
  /** Second: the model that this run asks for. */
  metaModel?: string;
  /** Third: the session's model. */
  sessionModel?: string;
  /** Fourth: this profile's model. Default: the caller's profile. History is fifth. */
  profile?: string;
  /** Last. Default: the setting `routing.defaultModel`. */
  defaultModel?: string;
}

export interface RankingQuery extends PageQuery {
  /** Only this task family. */
  family?: Family;
}

export interface FeedbackQuery extends RankingQuery {
  /** Only this workspace; `-` stands for none. */
  workspace?: string;
  /** Only those whose last sample is at most this many days old. */
  since?: number;
}

export interface FingerprintQuery {
  /** As the list gives it. */
  fingerprint: string;
}

export interface FollowedSkill {
  /** The skill's key. */
  key: string;
  /** The version that you read. */
  version?: number;
}

export interface ReportRunArguments {
  /** success: all was done and checked. partial: some was. failure: it was not. aborted: you were stopped. */
  outcome: Outcome;
  /** The request, in the user's own words. */
  prompt?: string;
  /** What you did, as steps that another agent could follow. */
  answer?: string;
  /** The skills that you followed. Default: those that you read since your last report. */
  skills?: (string | FollowedSkill)[];
  /** The tools that you called. */
  tools?: string[];
  /** Your model's id. */
  model?: string;
  /** Your model's provider. */
  provider?: string;
  /** The folder that you worked in. */
  workspace?: string;
  /** How long the task took. */
  duration_ms?: number;
  /** private (default). shared, only if the user wishes it: other agents may read the text. */
  visibility?: Visibility;
  /** The run's id, if you were given one. An id counts once. */
  id?: string;
  /** The session's id, if you were given one. */
  session_id?: string;
}

export interface UsedSkill {
  /** A key that the library does not have is ignored. It may be a name as the agent spells it, such as `acme:deploy`. */
  key: string;
  /** Default: the one that the caller loaded, or else is served. 0 says that it is not known. */
  version?: number;
  /** Of the files on disk. It gives the version, which is unknown if the library never served them. */
  digest?: string;
  /** When the agent loaded it from disk. The server records that load, once. */
  loadedAt?: string;
}

export interface TokenUsage {
  /** Those that the model read, apart from its cache. */
  input: number;
  /** Those that the model wrote. */
  output: number;
  /** Those that were read from the cache. */
  cacheRead?: number;
  /** Those that were written to the cache. */
  cacheWrite?: number;
}

export interface ReportedStep {
  /** A command that worked, a file that was edited, or a skill that was loaded. */
  kind: RunStep['kind'];
  /** Of a command. A secret in it is redacted. */
  command?: string;
  /** The command proved the work. */
  check?: boolean;
  /** Of a command: what it is for, in a few words. */
  title?: string;
  /** Of an edit, relative to the workspace. */
  path?: string;
  /** Of a load. */
  key?: string;
}

export interface Run {
  /** A run with an id that the org has seen counts once. Default: a new one. */
  id?: string;
  /** A label. The key's `agentId` wins over it. */
  agentId?: string;
  /** The conversation that it belongs to. */
  sessionKey?: string;
  /** Whom the agent worked for, so that their text can be erased. */
  person?: string;
  /** The folder or repository in which it ran. Routing keeps workspaces apart. */
  workspace?: string;
  /** Default: the caller's. */
  project?: string;
  /** The model's provider. */
  provider?: string;
  /** The model that did the work. */
  model?: string;
  /** The first 2,000 bytes are kept, unless the prompt or the answer holds a secret. */
  prompt?: string;
  /** Kept as the prompt is. */
  answer?: string;
  /** What it did, in order. Kept with the text, and only if the run is shared. */
  steps?: ReportedStep[];
  /** The prompt that began the task, if this run went on with it. Kept as the steps are. */
  task?: string;
  /** The reporter found a secret in the text, and so need not send it. No text is kept. */
  heldSecret?: boolean;
  /** For a prompt that is withheld or cut. Default: the prompt's. */
  family?: Family;
  /** Default: what `ok` gives, else `unknown`. */
  outcome?: Outcome;
  /** What the outcome rests on. A repeat that gives a weightier one revises the run. Default: `agent`. */
  basis?: Basis;
  /** When the person gave their word. Their latest one counts. Default: the run's end. */
  ratedAt?: string;
  /** True is `success`, or `partial` without an answer. False is `failure`, or by `error` `aborted` or `unknown`. */
  ok?: boolean;
  /** Tells an abort or a provider's fault from a failure, and is not stored. */
  error?: string;
  /** How long it took, in milliseconds. */
  durationMs?: number;
  /** The tokens that it took. */
  tokens?: TokenUsage;
  /** The tools that it called. */
  tools?: string[];
  /** The skills that it followed. */
  skills?: UsedSkill[];
  /** Only a shared run is found by other agents, or becomes a draft. Default: `private`. */
  visibility?: Visibility;
  /** Default: now. A run that ended over 90 days ago is not stored. */
  finishedAt?: string;
  /** Kept with the text, unless it holds a secret. */
  meta?: Record<string, unknown>;
}

export interface RunsRequest extends Run {
  /** Many runs, in place of all the other fields. */
  runs?: Run[];
  /** The reporter's clock as it sends this. If that is wrong, the runs' times are corrected by as much. */
  sentAt?: string;
}

export interface RunOutcome {
  /** The run's id. */
  id: string;
  /** `unknown` revises nothing. */
  outcome: Outcome;
  /** What it rests on. It must weigh more than what the run has, or be a later word of the person. */
  basis: Basis;
  /** When the person gave their word. Default: now. */
  ratedAt?: string;
}

export interface RunOutcomesRequest {
  /** They are applied in this order. */
  items: RunOutcome[];
  /** The reporter's clock as it sends this. If that is wrong, `ratedAt` is corrected by as much. */
  sentAt?: string;
}

export interface HookQuery {
  /** Default: `private`. */
  visibility?: Visibility;
}

export interface CommentRequest {
  /** The version that it is about. */
  version: number;
  /** Plain text. Secrets in it are redacted. */
  body: string;
  /** A file of that version, or one that it removes. */
  path?: string;
  /** A line of that file in this version, counted from 1. Needs `path`. */
  line?: number;
  /** The id of the comment that it answers. A reply takes no `path` or `line`. */
  replyTo?: number;
  /** Hand the held version back to its author. Needs the right to approve it. */
  requestChanges?: boolean;
}

export interface TimelineQuery extends PageQuery {
  /** Only this version. Default: all. */
  version?: number;
  /** Only this version and later ones. */
  from?: number;
}

export interface InboxQuery extends PageQuery {
  /** Also the versions that wait for someone else. */
  all?: boolean;
}

export interface GradedFileRequest {
  /** Its path in the agent's folder. */
  path: string;
  /** Its text. Leave it out for a file that is binary or large. */
  content?: string;
}

export interface GradingRequest {
  /** What the agent was asked. */
  prompt: string;
  /** The agent's answer. */
  output: string;
  /** The files that it made or changed, at most 200. */
  files?: GradedFileRequest[];
  /** What should be true of them, in words. */
  assertions: string[];
}

export interface ReportedClient {
  /** The client's version. */
  version: string;
  /** The checksum of the one-file client. */
  sha256?: string;
}

export interface ReportedSpool {
  /** The runs that have yet to be delivered. */
  waiting: number;
  /** The runs that the spool had no room for. */
  dropped: number;
}

export interface DeviceReportRequest {
  /** The agents that are set up. */
  agents: DeviceAgent[];
  /** Such as `darwin` or `linux-x64`. */
  platform: string;
  /** The program that reports. */
  client: ReportedClient;
  /** Every copy that the device has. Digests that the library does not know are dropped. Required unless `copiesDigest` is given. */
  copies?: ReportedCopy[];
  /** The client's own hash of its copies. Without `copies`, it says that they are those last sent with this hash. */
  copiesDigest?: string;
  /** The runs that wait on the device. */
  spool: ReportedSpool;
}

export interface DeviceListQuery extends PageQuery {
  /** Only the devices of the member or key with this id. */
  person?: string;
  /** Only those that have this text in their name or their person's. */
  search?: string;
  /** Only those in this state. */
  state?: DeviceStatus;
  /** Only those on which something is behind, or with false nothing. */
  behind?: boolean;
  /** Only those that a recall waits for, or with false the others. */
  outstanding?: boolean;
}

export interface WriteOffRequest {
  /** Why. It shows in the activity feed and in incident reports. */
  reason: string;
}

export interface ExposureQuery extends SkillPageQuery, ScopeQuery {
  /** Only this version's bytes, under whichever key and scope they were served. */
  version?: number;
}

export interface IncidentQuery extends Pick<SkillPageQuery, 'scope'>, ScopeQuery {
  /** The version, counted from 1. */
  version: number;
}

export interface KeyedUpload extends SkillUpload {
  /** The skill's key, or a plugin's. */
  key: string;
}

export interface UploadsRequest {
  /** The skills and plugins, each as it would be uploaded alone. */
  items: KeyedUpload[];
}

export interface KeyedApproval extends Approval {
  /** The skill's key, or a plugin's. */
  key: string;
}

export interface ApprovalsRequest {
  /** The held versions. */
  items: KeyedApproval[];
}

export interface KeyedDecision extends Decision {
  /** The skill's key, or a plugin's. */
  key: string;
}

export interface RejectionsRequest {
  /** The held versions. */
  items: KeyedDecision[];
}

export interface KeyedVersion {
  /** The skill's key, or a plugin's. */
  key: string;
  /** Default: the one that waits. */
  version?: number;
}

export interface ReviewsRequest {
  /** The versions that wait. */
  items: KeyedVersion[];
  /** One scope of the view alone, such as `global` or `project:web`. */
  scope?: string;
}

export interface KeyedAbilities {
  /** The skill's key, or a plugin's. */
  key: string;
  /** The caller's platform. */
  platform?: Platform;
  /** The tools that the caller has. */
  tools?: string[];
  /** The programs that the caller has. */
  bins?: string[];
  /** The names of the environment variables that the caller has. */
  env?: string[];
}

export interface SummariesRequest {
  /** The skills. What an item leaves unsaid of the caller counts as met. */
  items: KeyedAbilities[];
}

export interface TrialErrorRequest {
  /** What went wrong. */
  code: TrialError;
  /** The details. */
  message: string;
}

export interface AssertionResultRequest {
  /** The assertion, as the suite words it. */
  text: string;
  /** Null if it was not graded. */
  passed: boolean | null;
  /** What shows it. */
  evidence: string;
}

export interface TrialRequest {
  /** `without_skill` is the baseline. */
  arm: EvalArm;
  /** Why it did not finish. */
  error?: TrialErrorRequest;
  /** Whether the agent loaded the skill. */
  loaded?: boolean;
  /** One for each of the case's assertions. */
  assertion_results: AssertionResultRequest[];
  /** How long it took. */
  duration_ms: number;
  /** The tokens that it used. */
  total_tokens?: number;
}

export interface CaseResultRequest {
  /** The case's id in the suite. */
  id: string;
  /** The case's name. */
  name?: string;
  /** The case's prompt. */
  prompt: string;
  /** Ignored: the server works it out. */
  status?: EvalStatus;
  /** Why it could not run, or the first error of its trials. */
  error?: TrialErrorRequest;
  /** Its runs, in both arms. */
  trials: TrialRequest[];
}

export interface QueryResultRequest {
  /** The query, as the suite words it. */
  query: string;
  /** As in the suite. */
  should_trigger: boolean;
  /** The share of repeats that loaded the skill. */
  trigger_rate: number;
  /** It counts only if `trigger_rate` agrees. */
  passed: boolean;
  /** The other skills that took the query. */
  takenBy: string[];
  /** Why it did not finish. */
  error?: TrialErrorRequest;
}

export interface TriggerResultsRequest {
  /** By search, or by real loads. */
  method: 'estimate' | 'agent';
  /** Ignored: the server works it out. */
  passed?: number;
  /** Ignored: the server works it out. */
  total?: number;
  /** One for each of the suite's queries. */
  items: QueryResultRequest[];
}

export interface DisplacementRequest {
  /** The other skill. */
  key: string;
  /** Those of its own queries that this version would take. */
  queries: string[];
}

export interface EvalReportRequest {
  /** The key in the path. */
  key?: string;
  /** The digest of the files that were evaluated. They need not be uploaded yet. */
  digest: string;
  /** The digest of their suite. */
  suiteDigest: string;
  /** The agent that ran the cases, if one did. */
  agent?: string | null;
  /** The agent's model. */
  model?: string | null;
  /** The model that graded assertions in words. */
  judge?: string | null;
  /** The digest of the version that `without_skill` had. Null for no skill. */
  baseline?: string | null;
  /** The server works it out from the trials, and keeps this one only if it is worse. */
  status?: EvalStatus;
  /** Why it did not pass. They are kept if the trials give no reason. */
  failures?: string[];
  /** The trigger queries. */
  triggers?: TriggerResultsRequest | null;
  /** The skills that it would take queries from. */
  displaces: DisplacementRequest[];
  /** The cases. */
  cases: CaseResultRequest[];
  /** Ignored: the server works it out. */
  run_summary?: object | null;
}

export interface EvalResultQuery extends SkillPageQuery {
  /** Only the results for the files with this digest. */
  digest?: string;
  /** Only the results for this version's files. */
  version?: number;
}

export interface UploadedFile {
  /** Relative to the skill, with forward slashes. */
  path: string;
  /** The file's bytes, in the given encoding. */
  content: string;
  /** Default: utf8. */
  encoding?: 'utf8' | 'base64';
  /** The execute bit. */
  executable?: boolean;
}

export interface FilesRequest {
  /** All of the skill's files, SKILL.md among them. */
  files: UploadedFile[];
}

export interface PluginSkillKey {
  /** The skill's folder within the plugin. */
  path: string;
  /** The skill's key. */
  key: string;
}

export interface SkillUpload extends FilesRequest {
  /** Where the files came from. Without it, the upload edits whatever holds the key. */
  source?: string;
  /** For a skill: the keys of the plugins that it comes with. */
  plugins?: string[];
  /** For a plugin: its skills' keys. Default: the key that a folder had, or else its name. */
  skills?: PluginSkillKey[];
  /** Take over a key that another source holds, or replace an edit made here or a held version of someone else. */
  force?: boolean;
  /** Replace a held version that someone else submitted. */
  supersede?: boolean;
  /** Replace the latest version, though you are served an older, fixed one. If-Match does so too. */
  replaceLatest?: boolean;
  /** Give it to people in steps. False gives it to everyone. Default: as the policy says. */
  rollout?: RolloutRequest | false;
}

export interface RefusalReport {
  /** Why the skill could not be sent. */
  code: (typeof REPORTED_REFUSALS)[number];
  /** The cause and the fix, as the list of skipped skills shows them. */
  reason: string;
}

export interface ImportQuery {
  /** The archive's file name. It names the source, and a skill that lies at the top. */
  name?: string;
  /** Take over a key that another source holds, or replace an edit made here or a held version of someone else. */
  force?: boolean;
  /** Replace the latest versions, though you are served older, fixed ones. */
  replaceLatest?: boolean;
}

export interface Decision {
  /** The digest of the version that was reviewed. */
  digest: string;
  /** Why. It shows in the activity feed. */
  reason?: string;
}

export interface Approval extends Decision {
  /** Give it to people in steps. False gives it to everyone. Default: as its upload or the policy says. */
  rollout?: RolloutRequest | false;
  /** Serve it without the passing evals that the policy demands. For the org's owners, with a `reason`. */
  overrideEvals?: boolean;
}

export interface VersionRequest {
  /** The version, counted from 1. */
  version: number;
}

export interface RollbackRequest extends VersionRequest {
  /** Replace a held version that someone else submitted. */
  supersede?: boolean;
}

export interface ReasonedVersionRequest extends VersionRequest {
  /** Why. It shows in the activity feed. */
  reason: string;
}

export interface Dismissal extends VersionRequest {
  /** Why. It shows in the activity feed. */
  reason?: string;
}

export interface SkillListQuery extends PageQuery, ScopeQuery {
  /** Only skills of this category. */
  category?: string;
  /** Default: those that agents are served. `pending` gives the held versions. */
  state?: SkillState | 'all';
  /** The library as it was at this time, or after the commit at this position in the log. Needs `history.read`. */
  asOf?: string;
  /** Also those that the selection leaves out. Each item then has `selected`. */
  all?: boolean;
  /** Add who submitted and who approved each version. Needs `history.read`. */
  attribution?: boolean;
}

/** A page of one of a skill's lists. */
export interface SkillScopeQuery extends ScopeQuery {
  /** One scope of the view alone, such as `global` or `project:web`. Needs `history.read`. */
  scope?: string;
}

export interface SkillPageQuery extends PageQuery {
  /** One scope of the view alone, such as `global` or `project:web`. Needs `history.read`. */
  scope?: string;
}

export interface VersionListQuery extends SkillPageQuery {
  /** The library as it was at this time, or after the commit at this position in the log. Needs `history.read`. */
  asOf?: string;
}

export interface ReviewQuery extends ScopeQuery {
  /** One scope of the view alone, such as `global` or `project:web`. Needs `history.read`. */
  scope?: string;
  /** Default: the one that waits, or else the newest. */
  version?: number;
}

export interface VersionQuery extends ScopeQuery {
  /** One scope of the view alone, such as `global` or `project:web`. Needs `history.read`. */
  scope?: string;
  /** Default: the served one. Any other needs `history.read`. */
  version?: number;
  /** The library as it was at this time, or after the commit at this position in the log. Needs `history.read`. */
  asOf?: string;
}

/** What the caller has. Whatever it leaves unsaid counts as met. */
export interface Abilities {
  /** The caller's platform. */
  platform?: Platform;
  /** The tools that the caller has. Separated by commas. */
  tools?: string[];
  /** The programs that the caller has. Separated by commas. */
  bins?: string[];
  /** The names of the environment variables that the caller has. Separated by commas. */
  env?: string[];
}

export interface SkillDetailQuery extends VersionQuery, Abilities {}

export interface ListingQuery extends Abilities, ScopeQuery {
  /** The most characters that the text may have. Default: 4000. */
  budget?: number;
  /** Default: text. */
  format?: 'text' | 'xml';
  /** The task at hand. Skills that match it come first, the best at the top. */
  q?: string;
}

export interface SearchQuery extends PageQuery, ScopeQuery {
  /** What to look for, in plain words. Nothing in it is syntax. */
  q: string;
  /** False keeps no record of the search, as for a box that searches while someone types. */
  record?: boolean;
  /** True gives the nearest skills even if nothing fits. */
  nearest?: boolean;
}

export interface DiffQuery extends ScopeQuery {
  /** One scope of the view alone, such as `global` or `project:web`. Needs `history.read`. */
  scope?: string;
  /** Default: the current version if `to` is held, else the one before `to`. */
  from?: number;
  /** Default: the newest version. */
  to?: number;
}

export interface WaiverRequest {
  /** The finding's id. */
  finding: string;
  /** Why it is harmless. */
  reason: string;
}

export interface OwnerRequest {
  /** The team's id, or null for none. */
  team: string | null;
  /** Only that team and the org's owners can find or read it. Default: as it was. */
  restricted?: boolean;
}

export interface RolloutRequest {
  /** The shares of people who get the new version, one after the other. Default: 10, 25, 50. */
  steps?: number[];
  /** How long each step lasts at least. Default: 24. */
  minHours?: number;
}

export interface StopRolloutRequest {
  /** The candidate that you mean. It is refused if another is being rolled out. */
  version?: number;
  /** Why. It shows in the activity feed. */
  reason?: string;
}

export interface PromoteRequest extends StopRolloutRequest {
  /** `next` takes one step. Default: `all`, which gives everyone the candidate. */
  step?: 'next' | 'all';
}

export interface HoldoutRequest {
  /** The share of people from whom the skill is withheld. */
  percent: number;
  /** For how long. */
  days: number;
}

export interface ProjectRequest {
  /** What its agents are served: keys, globs of keys, `tag:`, `owner:` and `plugin:`. Null: no selection. */
  include?: string[] | null;
  /** The approved version at which it stays, by key. */
  versions?: Record<string, number> | null;
}

export interface EveryoneRequest {
  /** What is added to every selection: keys, globs of keys, `tag:`, `owner:` and `plugin:`. */
  include: string[];
}

export interface SelectionPreviewRequest {
  /** The team whose selection it is. With no team and no project, it is everyone's. */
  team?: string;
  /** The project whose selection it is. */
  project?: string;
  /** The selectors to try. Default: the saved ones. Null: no selection. */
  include?: string[] | null;
}

export interface FixedVersionQuery extends PageQuery {
  /** Only those of one team or project, such as `team:payments`. */
  holder?: string;
  /** Only those of one skill or plugin. */
  key?: string;
  /** Only those that are behind the current version, or only the others. */
  behind?: boolean;
}

export interface ServedQuery extends PageQuery {
  /** A member's id. Give at most one of `member`, `key` and `team`. Default: the caller. */
  member?: string;
  /** A key's id. It may have been revoked since. */
  key?: string;
  /** A team's id, for what that team alone is served. */
  team?: string;
  /** An agent, as `X-Agent-Id` names it. With `key` or `team`, it asked with that key or in that team. */
  agent?: string;
  /** A person, as `X-Skillhive-Person` names them. It may come with `key` or `team` too. */
  person?: string;
  /** As they were served in this project. */
  project?: string;
  /** As they were served in this profile. */
  profile?: string;
  /** Only the skill or plugin with this key. */
  skill?: string;
  /** The library as it was at this time, or after the commit at this position in the log. Needs `history.read`. */
  asOf?: string;
}

export interface ReadSkillArguments {
  /** The skill's key, as the listing gives it. */
  key: string;
  /** full (default): the whole procedure. summary: no body. section: one heading. file: one file. */
  view?: 'full' | 'summary' | 'section' | 'file';
  /** The heading to read, with its subsections. */
  section?: string;
  /** The file to read, relative to the skill. */
  path?: string;
  /** Add the programs, variables and tools that the skill needs. */
  include_status?: boolean;
  /** Add the skill's frontmatter. */
  include_manifest?: boolean;
  /** Cut the content after this many characters. */
  max_chars?: number;
}

export interface UseSkillArguments extends Omit<ReadSkillArguments, 'key'> {
  /** The skill's key, as the listing gives it. */
  name: string;
}

export interface SearchSkillsArguments {
  /** The task in plain words. Name the tools, formats and products that it involves. */
  query: string;
  /** How many skills at most. Default: 10. */
  limit?: number;
}

export interface SourceRequest {
  /** Such as `github:acme/tools//skills/deploy#v2`, `registry:acme/deploy` or `builtin:commit-message`. */
  source: string;
  /** Take over a key that another source holds. */
  force?: boolean;
  /** For a source that holds one skill: its key, in place of its folder's name. */
  key?: string;
}

export interface UpdateRequest {
  /** Replace an edit or a rollback, and accept a tag that was moved. */
  force?: boolean;
}

export interface BrowseQuery {
  /** What to look for. Without it, all that is on offer. */
  q?: string;
}

export interface FollowRequest {
  /** A git source, such as `github:acme/tools//skills#main`. */
  source: string;
  /** The pause between polls. Default: 300. */
  intervalSeconds?: number;
  /** Whether skills get their owning teams from the repository's CODEOWNERS. Default: true. */
  takesOwners?: boolean;
}

export interface TriggerQueryRequest {
  /** What a user might ask. */
  query: string;
  /** Whether the skill should load for it. */
  shouldTrigger: boolean;
}

export interface DescribedSkillRequest {
  /** The skill's key. The served skill under this key is the one that it would replace. */
  key: string;
  /** Its description. */
  description: string;
}

export interface TriggerEstimateRequest extends DescribedSkillRequest {
  /** The name in its frontmatter. */
  name?: string;
  /** Its `when_to_use`. */
  whenToUse?: string;
  /** Whether only a person can invoke it. */
  disableModelInvocation?: boolean;
  /** Its own queries, at most 1000. */
  queries?: TriggerQueryRequest[];
}

export interface NearCopyRequest {
  /** At most 200. */
  skills: DescribedSkillRequest[];
}

/** Exactly one of the two. */
export interface ErasureRequest {
  /** The agent, whether a key or a label named it. */
  agentId?: string;
  /** The person: exactly as runs name them, their address, or the id of a member or a key. */
  person?: string;
}

/** A number overrides the installation's default, 0 lifts the limit, and null returns to the default. */
export interface LimitsPatch {
  /** Requests a second, over all nodes. */
  requestsPerSecond?: number | null;
  /** Skills in all scopes, whatever their state. */
  skills?: number | null;
  /** The bytes of all versions, drafts, bundles and memory topics. */
  storedBytes?: number | null;
  /** Events added to the log in a day (UTC). */
  eventsPerDay?: number | null;
  /** Runs recorded in a day (UTC). */
  runsPerDay?: number | null;
}

export interface ProviderTestRequest {
  /** The model's id. Default: one of this provider's that the settings name. */
  model?: string;
  /** Ask for a vector, and not for text. Default: true for the model of `embeddings.model`. */
  embeddings?: boolean;
}

/** For a change that can take away the org's last owner, or the caller's own way in. */
export interface Forcible {
  /** Go ahead even if the org is left without an owner, or you stop being one. */
  force?: boolean;
}

export interface KeyRotation {
  /** When the key stops working. After a rotation, by default: the old key's lifetime, counted from now. */
  expiresAt?: string;
  /** For clients that accept only a UUID as a key. */
  format?: 'uuid';
}

export interface KeyRequest extends KeyRotation {
  /** Who or what holds the key. */
  name: string;
  /** A named set of permissions. Give this or `permissions`. */
  role?: Role;
  /** A set of its own, never more than its maker holds. */
  permissions?: Permission[];
  /** Makes it this team's key: its role holds in that team alone, and its view is the team's. */
  team?: string;
  /** Binds the key to this project's view. */
  project?: string;
  /** Binds the key to this profile's view. */
  profile?: string;
  /** The agent that the key stands for. */
  agentId?: string;
  /** Gives it the private memory of `agentId` as a whole. For a bot's keys, never for people's. */
  sharedMemory?: boolean;
}

export interface OrgRequest {
  /** The org's name in URLs. */
  slug: string;
}

export interface OrgQuery extends PageQuery {
  /** Only orgs whose slug holds this. */
  q?: string;
}

export interface ProfileRequest {
  /** The model that the profile's agent prefers. */
  model?: string;
  /** Who runs its automations. Default: `pull` once a runner has asked for its work, else `model`. */
  runner?: Runner;
}

export interface EnrolmentRequest {
  /** The machine's name. */
  name: string;
}

export interface FlagsPatch {
  /** When off, manifests' v2 fields are ignored. */
  skill_manifest_v2?: FlagState | 'on';
  /** When off, the listing holds bodies. */
  progressive_skill_loading_v2?: FlagState | 'on';
  /** When off, remote sources are refused. */
  skills_hub_v2?: FlagState | 'on';
  /** When off, runs leave no memory. */
  session_search?: FlagState | 'on';
  /** When off, runs do not inform routing. */
  routing_feedback?: FlagState | 'on';
  /** When off, no drafts are made from runs. */
  skill_synthesis_drafts?: FlagState | 'on';
  /** When false, the listing is empty and the skill tools are refused. */
  ENABLE_SKILLS?: boolean;
}

export interface PolicyPatch {
  /** Hold versions that pass the audit, too. Built-in skills are exempt. Default: false. */
  requireApproval?: boolean;
  /** Hold a version until its evals pass and it displaces no skill. Built-in skills are exempt. Default: false. */
  requireEvals?: boolean;
  /** Refuse an approval by whoever submitted the version. A key counts as the member who issued it. Default: false. */
  fourEyes?: boolean;
  /** `review`: an agent's write reaches others once a person approves it. `serve`: at once. Default: "review". */
  agentWrites?: (typeof AGENT_WRITES)[number];
  /** Hold an update that names a new domain, adds a hook or widens `allowed-tools`. Default: true. */
  gateUpdates?: boolean;
  /** Hold a skill's first version for the same, so that only a person makes a domain known. Default: false. */
  gateInstalls?: boolean;
  /** Domains, and accounts such as github.com/acme, that any skill may name. Default: []. */
  trustedDomains?: string[];
  /** Addresses of install scripts that any skill may download and run. Default: []. */
  trustedInstallers?: string[];
  /** Rules whose warnings block. Default: []. */
  blockRules?: string[];
  /** The only remote hosts and owners to install from. Empty allows all. Default: []. */
  allowedSources?: string[];
  /** Roll new versions out in steps if this many used the skill in the last 30 days. Null: only on request. Default: null. */
  rolloutMinUsers?: number | null;
  /** The steps of those rollouts, in percent. Default: [10,25,50]. */
  rolloutSteps?: number[];
  /** How long each of their steps lasts at least. Default: 24. */
  rolloutMinHours?: number;
}

/** `PolicyPatch` with its defaults filled in. */
export interface Policy {
  /** Hold versions that pass the audit, too. Built-in skills are exempt. Default: false. */
  requireApproval: boolean;
  /** Hold a version until its evals pass and it displaces no skill. Built-in skills are exempt. Default: false. */
  requireEvals: boolean;
  /** Refuse an approval by whoever submitted the version. A key counts as the member who issued it. Default: false. */
  fourEyes: boolean;
  /** `review`: an agent's write reaches others once a person approves it. `serve`: at once. Default: "review". */
  agentWrites: (typeof AGENT_WRITES)[number];
  /** Hold an update that names a new domain, adds a hook or widens `allowed-tools`. Default: true. */
  gateUpdates: boolean;
  /** Hold a skill's first version for the same, so that only a person makes a domain known. Default: false. */
  gateInstalls: boolean;
  /** Domains, and accounts such as github.com/acme, that any skill may name. Default: []. */
  trustedDomains: string[];
  /** Addresses of install scripts that any skill may download and run. Default: []. */
  trustedInstallers: string[];
  /** Rules whose warnings block. Default: []. */
  blockRules: string[];
  /** The only remote hosts and owners to install from. Empty allows all. Default: []. */
  allowedSources: string[];
  /** Roll new versions out in steps if this many used the skill in the last 30 days. Null: only on request. Default: null. */
  rolloutMinUsers: number | null;
  /** The steps of those rollouts, in percent. Default: [10,25,50]. */
  rolloutSteps: number[];
  /** How long each of their steps lasts at least. Default: 24. */
  rolloutMinHours: number;
}

export const DEFAULT_POLICY: Policy = {
  requireApproval: false,
  requireEvals: false,
  fourEyes: false,
  agentWrites: 'review',
  gateUpdates: true,
  gateInstalls: false,
  trustedDomains: [],
  trustedInstallers: [],
  blockRules: [],
  allowedSources: [],
  rolloutMinUsers: null,
  rolloutSteps: [10, 25, 50],
  rolloutMinHours: 24,
};

export const POLICY_RANGES = {
  rolloutMinUsers: { min: 0, max: 1000000 },
  rolloutMinHours: { min: 0, max: 2160 },
} as const;

export interface ProviderPatch {
  /** Default: `anthropic` for a provider of that name, the vendor's at a vendor's address, else `openai-compatible`. */
  type?: ProviderType;
  /** The address of its API. The names `openai` and `anthropic` have a default. */
  baseUrl?: string;
  /** Write-only. */
  apiKey?: string | null;
  /** For Bedrock with an IAM access key, whose secret is then `apiKey`. */
  accessKeyId?: string | null;
}

export interface AuditLlmSettingsPatch {
  /** Whether a model reviews each version too. Default: false. */
  enabled?: boolean;
  /** `provider:model`, or a bare id where there is one provider. Default: null. */
  model?: string | null;
  /** The most bytes of a skill in one request. Default: 32768. */
  maxBundleBytes?: number;
  /** The most tokens of one answer, with what the model thinks first. Default: 25000. */
  maxOutputTokens?: number;
}

/** `AuditLlmSettingsPatch` with its defaults filled in. */
export interface AuditLlmSettings {
  /** Whether a model reviews each version too. Default: false. */
  enabled: boolean;
  /** `provider:model`, or a bare id where there is one provider. Default: null. */
  model: string | null;
  /** The most bytes of a skill in one request. Default: 32768. */
  maxBundleBytes: number;
  /** The most tokens of one answer, with what the model thinks first. Default: 25000. */
  maxOutputTokens: number;
}

export const DEFAULT_AUDIT_LLM_SETTINGS: AuditLlmSettings = {
  enabled: false,
  model: null,
  maxBundleBytes: 32768,
  maxOutputTokens: 25000,
};

export const AUDIT_LLM_SETTINGS_RANGES = {
  maxBundleBytes: { min: 1024, max: 1048576 },
  maxOutputTokens: { min: 256, max: 128000 },
} as const;

export interface EmbeddingsSettingsPatch {
  /** `provider:model`. Null leaves search to the server's own model. Default: null. */
  model?: string | null;
}

/** `EmbeddingsSettingsPatch` with its defaults filled in. */
export interface EmbeddingsSettings {
  /** `provider:model`. Null leaves search to the server's own model. Default: null. */
  model: string | null;
}

export const DEFAULT_EMBEDDINGS_SETTINGS: EmbeddingsSettings = { model: null };

export interface CredentialPatch {
  /** Default: git. */
  username?: string;
  /** Write-only. */
  token?: string;
}

export interface SourcesPatch {
  /** What `github:` stands for. */
  githubUrl?: string;
  /** What `gitlab:` stands for. */
  gitlabUrl?: string;
  /** What `registry:` stands for. */
  registryUrl?: string | null;
  /** Credentials for private sources, by host. Null removes one. */
  credentials?: Record<string, CredentialPatch | null>;
}

export interface SettingsPatch extends TuningPatch {
  /** The feature flags to change. */
  flags?: FlagsPatch;
  /** The parts of the audit policy to change. */
  policy?: PolicyPatch;
  /** Model providers, by name. Null removes one. */
  providers?: Record<string, ProviderPatch | null>;
  /** The LLM reviewer. */
  auditLlm?: AuditLlmSettingsPatch;
  /** Embeddings for search. */
  embeddings?: EmbeddingsSettingsPatch;
  /** Where remote skills come from. */
  sources?: SourcesPatch;
}

export interface MemorySettingsPatch {
  /** How long a run's text is kept. Default: 30. */
  retentionDays?: number;
  /** How many runs of one session keep their text. Default: 500. */
  maxPerSession?: number;
}

/** `MemorySettingsPatch` with its defaults filled in. */
export interface MemorySettings {
  /** How long a run's text is kept. Default: 30. */
  retentionDays: number;
  /** How many runs of one session keep their text. Default: 500. */
  maxPerSession: number;
}

export const DEFAULT_MEMORY_SETTINGS: MemorySettings = { retentionDays: 30, maxPerSession: 500 };

export const MEMORY_SETTINGS_RANGES = {
  retentionDays: { min: 1, max: 3650 },
  maxPerSession: { min: 1, max: 100000 },
} as const;

export interface DemandSettingsPatch {
  /** How many people must agree before their private requests show or count for others. Default: 3. */
  minPeople?: number;
}

/** `DemandSettingsPatch` with its defaults filled in. */
export interface DemandSettings {
  /** How many people must agree before their private requests show or count for others. Default: 3. */
  minPeople: number;
}

export const DEFAULT_DEMAND_SETTINGS: DemandSettings = { minPeople: 3 };

export const DEMAND_SETTINGS_RANGES = { minPeople: { min: 3, max: 100 } } as const;

export interface RoutingSettingsPatch {
  /** The fewest runs from which a model is judged. Default: 5. */
  minSampleSize?: number;
  /** The end of the precedence chain, for a call that names no default. Default: null. */
  defaultModel?: string | null;
}

/** `RoutingSettingsPatch` with its defaults filled in. */
export interface RoutingSettings {
  /** The fewest runs from which a model is judged. Default: 5. */
  minSampleSize: number;
  /** The end of the precedence chain, for a call that names no default. Default: null. */
  defaultModel: string | null;
}

export const DEFAULT_ROUTING_SETTINGS: RoutingSettings = { minSampleSize: 5, defaultModel: null };

export const ROUTING_SETTINGS_RANGES = { minSampleSize: { min: 1, max: 100000 } } as const;

export interface SynthesisSettingsPatch {
  /** Whether the scheduled pass runs. Default: true. */
  enabled?: boolean;
  /** The agents whose shared runs it reads, or `*` for all. One id stands for a list of one. Default: ["*"]. */
  agentId?: string[];
  /** The pause between passes. Default: 6. */
  intervalHours?: number;
  /** The size of one batch. Default: 50. */
  maxDocs?: number;
  /** `provider:model`, which rewrites drafts as general procedures. Null keeps them plain. Default: null. */
  rewriteModel?: string | null;
}

/** `SynthesisSettingsPatch` with its defaults filled in. */
export interface SynthesisSettings {
  /** Whether the scheduled pass runs. Default: true. */
  enabled: boolean;
  /** The agents whose shared runs it reads, or `*` for all. One id stands for a list of one. Default: ["*"]. */
  agentId: string[];
  /** The pause between passes. Default: 6. */
  intervalHours: number;
  /** The size of one batch. Default: 50. */
  maxDocs: number;
  /** `provider:model`, which rewrites drafts as general procedures. Null keeps them plain. Default: null. */
  rewriteModel: string | null;
}

export const DEFAULT_SYNTHESIS_SETTINGS: SynthesisSettings = {
  enabled: true,
  agentId: ['*'],
  intervalHours: 6,
  maxDocs: 50,
  rewriteModel: null,
};

export const SYNTHESIS_SETTINGS_RANGES = {
  intervalHours: { min: 0.001, max: 8760 },
  maxDocs: { min: 1, max: 1000 },
} as const;

export interface JudgeSettingsPatch {
  /** `provider:model`, which rates shared runs and grades evals. Null is for no judge. Default: null. */
  model?: string | null;
  /** Whether it reads and rates shared runs. Without this it only grades evals. Default: true. */
  ratesRuns?: boolean;
  /** The most runs that it rates in one day (UTC). Default: 200. */
  maxPerDay?: number;
  /** How long a run waits for weightier evidence first. Default: 10. */
  delayMinutes?: number;
  /** The most trials of evals that it grades in 24 hours. Default: 2000. */
  maxGradingsPerDay?: number;
}

/** `JudgeSettingsPatch` with its defaults filled in. */
export interface JudgeSettings {
  /** `provider:model`, which rates shared runs and grades evals. Null is for no judge. Default: null. */
  model: string | null;
  /** Whether it reads and rates shared runs. Without this it only grades evals. Default: true. */
  ratesRuns: boolean;
  /** The most runs that it rates in one day (UTC). Default: 200. */
  maxPerDay: number;
  /** How long a run waits for weightier evidence first. Default: 10. */
  delayMinutes: number;
  /** The most trials of evals that it grades in 24 hours. Default: 2000. */
  maxGradingsPerDay: number;
}

export const DEFAULT_JUDGE_SETTINGS: JudgeSettings = {
  model: null,
  ratesRuns: true,
  maxPerDay: 200,
  delayMinutes: 10,
  maxGradingsPerDay: 2000,
};

export const JUDGE_SETTINGS_RANGES = {
  maxPerDay: { min: 1, max: 100000 },
  delayMinutes: { min: 0, max: 720 },
  maxGradingsPerDay: { min: 0, max: 100000 },
} as const;

export interface CuratorSettingsPatch {
  /** Whether the background pass runs. Default: true. */
  enabled?: boolean;
  /** The idle days at which a skill is stale. Default: 30. */
  staleAfterDays?: number;
  /** The idle days at which a skill is archived. Default: 90. */
  archiveAfterDays?: number;
  /** The pause between background passes. Default: 168. */
  intervalHours?: number;
  /** How long agents must have been quiet before a background pass. Default: 2. */
  minIdleHours?: number;
  /** The profile whose runner takes the review. Default: "default". */
  agentId?: string;
}

/** `CuratorSettingsPatch` with its defaults filled in. */
export interface CuratorSettings {
  /** Whether the background pass runs. Default: true. */
  enabled: boolean;
  /** The idle days at which a skill is stale. Default: 30. */
  staleAfterDays: number;
  /** The idle days at which a skill is archived. Default: 90. */
  archiveAfterDays: number;
  /** The pause between background passes. Default: 168. */
  intervalHours: number;
  /** How long agents must have been quiet before a background pass. Default: 2. */
  minIdleHours: number;
  /** The profile whose runner takes the review. Default: "default". */
  agentId: string;
}

export const DEFAULT_CURATOR_SETTINGS: CuratorSettings = {
  enabled: true,
  staleAfterDays: 30,
  archiveAfterDays: 90,
  intervalHours: 168,
  minIdleHours: 2,
  agentId: 'default',
};

export const CURATOR_SETTINGS_RANGES = {
  staleAfterDays: { min: 1, max: 3650 },
  archiveAfterDays: { min: 1, max: 3650 },
  intervalHours: { min: 0.001, max: 8760 },
  minIdleHours: { min: 0, max: 8760 },
} as const;

export interface AutomationSettingsPatch {
  /** How many runs may be under way at once, over both runners. Default: 4. */
  maxConcurrentRuns?: number;
  /** How many calls to the model one run may make. Default: 20. */
  maxSteps?: number;
  /** How many tokens one run may use, in and out. Default: 200000. */
  maxTokens?: number;
}

/** `AutomationSettingsPatch` with its defaults filled in. */
export interface AutomationSettings {
  /** How many runs may be under way at once, over both runners. Default: 4. */
  maxConcurrentRuns: number;
  /** How many calls to the model one run may make. Default: 20. */
  maxSteps: number;
  /** How many tokens one run may use, in and out. Default: 200000. */
  maxTokens: number;
}

export const DEFAULT_AUTOMATION_SETTINGS: AutomationSettings = {
  maxConcurrentRuns: 4,
  maxSteps: 20,
  maxTokens: 200000,
};

export const AUTOMATION_SETTINGS_RANGES = {
  maxConcurrentRuns: { min: 1, max: 64 },
  maxSteps: { min: 1, max: 200 },
  maxTokens: { min: 1000, max: 10000000 },
} as const;

/** The settings of the features that make runs and learn from them. */
export interface TuningPatch {
  /** How long the text of runs is kept. */
  memory?: MemorySettingsPatch;
  /** Unmet demand, and what search learns from use. */
  demand?: DemandSettingsPatch;
  /** Model routing. */
  routing?: RoutingSettingsPatch;
  /** The drafts that are made from runs. */
  synthesis?: SynthesisSettingsPatch;
  /** The model that rates shared runs and grades evals. */
  judge?: JudgeSettingsPatch;
  /** The curator. */
  curator?: CuratorSettingsPatch;
  /** The bounds on the runs of automations. */
  automations?: AutomationSettingsPatch;
}

/** `TuningPatch` with its defaults filled in. */
export interface Tuning {
  /** How long the text of runs is kept. */
  memory: MemorySettings;
  /** Unmet demand, and what search learns from use. */
  demand: DemandSettings;
  /** Model routing. */
  routing: RoutingSettings;
  /** The drafts that are made from runs. */
  synthesis: SynthesisSettings;
  /** The model that rates shared runs and grades evals. */
  judge: JudgeSettings;
  /** The curator. */
  curator: CuratorSettings;
  /** The bounds on the runs of automations. */
  automations: AutomationSettings;
}

export const DEFAULT_TUNING: Tuning = {
  memory: DEFAULT_MEMORY_SETTINGS,
  demand: DEFAULT_DEMAND_SETTINGS,
  routing: DEFAULT_ROUTING_SETTINGS,
  synthesis: DEFAULT_SYNTHESIS_SETTINGS,
  judge: DEFAULT_JUDGE_SETTINGS,
  curator: DEFAULT_CURATOR_SETTINGS,
  automations: DEFAULT_AUTOMATION_SETTINGS,
};

export interface DeviceLoginRequest {
  /** The machine's name, which the person is shown. */
  client: string;
}

export interface UserCodeRequest {
  /** The code that the CLI shows. Case, spaces and hyphens do not matter. */
  userCode: string;
}

export interface DeviceDecisionRequest extends UserCodeRequest {
  /** True lets that CLI act as the caller. */
  confirm: boolean;
}

export interface DeviceCodeRequest {
  /** The secret with which the login began. */
  deviceCode: string;
}

export interface McpAuthorizationRequest {
  /** The query of the client's authorization request. */
  query: string;
}

export interface McpConsentRequest extends McpAuthorizationRequest {
  /** True lets the client act as the caller, with an agent's rights. */
  allow: boolean;
}

export interface ActorQuery {
  /** At most 100 ids of keys and members. Separated by commas. */
  ids?: readonly string[];
}

export interface Invitation {
  /** The provider must have verified it. */
  email: string;
  /** The role that they get. */
  role: MemberRole;
}

export interface MemberRoleRequest {
  /** Null leaves the role to their groups, or withdraws an invitation. */
  role: MemberRole | null;
}

export interface SessionQuery extends PageQuery {
  /** Only those of this member or key. */
  actor?: string;
}

/** Give one of the two. */
export interface SignInRequest {
  /** An org's key, or the operator's token. */
  key?: string;
  /** The fragment of a sign-in link. */
  link?: string;
}

export interface GroupRole {
  /** A value of the groups claim, exactly as the provider gives it. */
  group: string;
  /** The role of its people. */
  role: MemberRole;
}

export interface SsoRequest {
  /** The provider's URL, below which /.well-known/openid-configuration lies. */
  issuer: string;
  /** The id under which Skillhive is registered there. */
  clientId: string;
  /** Write-only. Absent: keep the stored one. Null: a public client. */
  clientSecret?: string | null;
  /** Asked for beside `openid`. Default: `profile` and `email`. */
  scopes?: string[];
  /** The claim that lists a person's groups. Default: `groups`. */
  groupsClaim?: string;
  /** A person gets the highest role among their groups. */
  groupRoles: GroupRole[];
  /** For a person in no mapped group. It needs `allowedDomains` or `anyAccount`. Default: none. */
  defaultRole?: MemberRole | null;
  /** `defaultRole` goes to accounts of these domains, by the claim `hd` or a verified address. */
  allowedDomains?: string[];
  /** `defaultRole` goes to every account at the provider. */
  anyAccount?: boolean;
}

export interface SsoStartRequest {
  /** Where to go afterwards. */
  next?: string;
  /** Has the provider ask who they are, even if they are signed in there. */
  otherAccount?: boolean;
}

export interface SsoFinishRequest {
  /** The query with which the provider sent the browser back. */
  query: string;
}

export interface TeamGroupRequest {
  /** A value of the groups claim, exactly as the provider gives it. */
  group: string;
  /** The role of its people in the team. Default: `member`. */
  role?: MemberRole;
}

export interface TeamMemberRequest {
  /** A member's id. Give this or `email`. */
  id?: string;
  /** An address that the provider has verified, or will at their first sign-in. */
  email?: string;
  /** Their role in the team. Default: `member`. */
  role?: MemberRole;
}

export interface TeamRequest {
  /** For people to read. Default: the id. */
  name?: string | null;
  /** The sign-in groups whose people are in it. A string stands for `{group}`. */
  groups?: TeamGroupRequest[] | null;
  /** The people who are in it by name. A string stands for `{id}` or `{email}`. */
  members?: TeamMemberRequest[] | null;
  /** The CODEOWNERS handles that stand for it, beside `@<org>/<id>`. */
  handles?: string[] | null;
  /** What its people are served: keys, globs of keys, `tag:`, `owner:` and `plugin:`. Null: no selection. */
  include?: string[] | null;
  /** The approved version at which it stays, by key. */
  versions?: Record<string, number> | null;
}
