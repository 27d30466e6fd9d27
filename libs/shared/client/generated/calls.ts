// Generated from the controllers by "npm run generate". Do not edit.
import type * as wire from '#libs/shared/contracts';
import type { Resource } from '../resource.js';
import type { CallOptions, StreamOptions, WriteOptions } from '../transport.js';

export class AutomationsClient {
  constructor(protected readonly routes: Resource) {}

  /**
   * Abort a run that is pending or running.
   *
   * Needs the permission `org.admin`.
   */
  abort(id: string, options?: WriteOptions): Promise<wire.AutomationRunReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/automation-runs/{id}/abort', { ...options, params: { id } });
  }

  /**
   * Make an automation.
   *
   * Needs the permission `org.admin`.
   */
  create(body: wire.NewAutomationRequest, options?: WriteOptions): Promise<wire.AutomationReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/automations', { ...options, body });
  }

  /**
   * Pause an automation.
   *
   * A run that has been dispatched goes on.
   *
   * Needs the permission `org.admin`.
   */
  disable(id: string, options?: WriteOptions): Promise<wire.AutomationReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/automations/{id}/disable', { ...options, params: { id } });
  }

  /**
   * Resume an automation at its next slot.
   *
   * Needs the permission `org.admin`.
   */
  enable(id: string, options?: WriteOptions): Promise<wire.AutomationReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/automations/{id}/enable', { ...options, params: { id } });
  }

  /**
   * Read an automation, less its prompt.
   *
   * Needs the permission `ai_skill.get`.
   */
  get(id: string, options?: CallOptions): Promise<wire.AutomationStatus> {
    return this.routes.json('GET /v1/orgs/{org}/automations/{id}', { ...options, params: { id } });
  }

  /**
   * List the automations.
   *
   * Those of the whole org, unless a scope is given.
   *
   * Needs the permission `ai_skill.get`.
   */
  list(query?: wire.PageQuery, options?: CallOptions): Promise<wire.AutomationPage> {
    return this.routes.json('GET /v1/orgs/{org}/automations', { ...options, query });
  }

  /**
   * Remove an automation and its history.
   *
   * A run that is active is aborted.
   *
   * Needs the permission `org.admin`.
   */
  remove(id: string, options?: WriteOptions): Promise<wire.Receipt> {
    return this.routes.json('DELETE /v1/orgs/{org}/automations/{id}', { ...options, params: { id } });
  }

  /**
   * Read a run.
   *
   * Needs the permission `ai_skill.get`.
   */
  run(id: string, options?: CallOptions): Promise<wire.AutomationRun> {
    return this.routes.json('GET /v1/orgs/{org}/automation-runs/{id}', { ...options, params: { id } });
  }

  /**
   * Start a run now.
   *
   * It responds at once, and works for a disabled automation too.
   *
   * Needs the permission `org.admin`.
   */
  runNow(id: string, options?: WriteOptions): Promise<wire.AutomationRunReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/automations/{id}/run', { ...options, params: { id } });
  }

  /**
   * List an automation's runs, newest first.
   *
   * Needs the permission `ai_skill.get`.
   */
  runs(id: string, query?: wire.AutomationRunQuery, options?: CallOptions): Promise<wire.AutomationRunPage> {
    return this.routes.json('GET /v1/orgs/{org}/automations/{id}/runs', {
      ...options,
      params: { id },
      query,
    });
  }

  /**
   * Make or replace an automation.
   *
   * A field that is left out takes its default, except `enabled` and `prompt`, which stay.
   *
   * Needs the permission `org.admin`.
   */
  save(
    id: string,
    body: wire.AutomationReplacement,
    options?: WriteOptions,
  ): Promise<wire.AutomationReceipt> {
    return this.routes.json('PUT /v1/orgs/{org}/automations/{id}', { ...options, params: { id }, body });
  }
}

export class BackupsClient {
  constructor(protected readonly routes: Resource) {}

  /**
   * Give the key of an owner's back-up, for a restore on another installation.
   *
   * The org's log records this.
   *
   * Needs the operator's token.
   */
  key(body: wire.BackupKeyRequest, options?: WriteOptions): Promise<wire.BackupKey> {
    return this.routes.json('POST /v1/operator/backup-key', { ...options, body });
  }

  /**
   * Download a back-up of every org.
   *
   * The operator gets the key to its credentials as `x-skillhive-backup-key`.
   *
   * Needs the operator's token.
   */
  ofAll(options?: StreamOptions): Promise<Response> {
    return this.routes.stream('GET /v1/operator/backup', { ...options });
  }

  /**
   * Download a back-up of the org.
   *
   * A key must hold all of an owner's permissions, and gets what owners may not read encrypted. The operator gets the key to its credentials as `x-skillhive-backup-key`.
   *
   * Needs the permission `org.admin`, or the operator's token.
   */
  ofOrg(org: string, options?: StreamOptions): Promise<Response> {
    return this.routes.stream('GET /v1/orgs/{org}/backup', { ...options, params: { org } });
  }

  /**
   * Restore the orgs of a back-up.
   *
   * Each org is restored whole or not at all.
   *
   * Needs the operator's token.
   */
  restore(
    body: Blob | ReadableStream<Uint8Array>,
    query?: wire.RestoreQuery,
    options?: StreamOptions,
  ): Promise<wire.Restoration> {
    return this.routes.upload('POST /v1/operator/restore', {
      ...options,
      body,
      query,
      contentType: 'application/gzip',
    });
  }
}

export class BlueprintsClient {
  constructor(protected readonly routes: Resource) {}

  /**
   * Put a bundle's skills and automation into a profile, as previewed.
   *
   * Needs the permission `org.admin`.
   */
  activate(
    id: string,
    profileId: wire.ConfirmationRequest['profileId'],
    confirmationDigest: wire.ConfirmationRequest['confirmationDigest'],
    options?: WriteOptions,
  ): Promise<wire.BlueprintActivation> {
    return this.routes.json('POST /v1/orgs/{org}/blueprints/{id}/activate', {
      ...options,
      params: { id },
      body: { profileId, confirmationDigest },
    });
  }

  /**
   * Add a bundle to the catalog, or replace it.
   *
   * It runs every check, and stores nothing that fails.
   *
   * Needs the permission `ai_skill.set`.
   */
  add(
    id: string,
    files: wire.BlueprintUpload['files'],
    { names, ...options }: WriteOptions & Pick<wire.NamesQuery, 'names'> = {},
  ): Promise<wire.BlueprintReceipt> {
    return this.routes.json('PUT /v1/orgs/{org}/blueprints/{id}', {
      ...options,
      params: { id },
      body: { files },
      query: { names },
    });
  }

  /**
   * Remove from a profile what a bundle made there, as previewed.
   *
   * Needs the permission `org.admin`.
   */
  deactivate(
    id: string,
    profileId: wire.ConfirmationRequest['profileId'],
    confirmationDigest: wire.ConfirmationRequest['confirmationDigest'],
    options?: WriteOptions,
  ): Promise<wire.BlueprintDeactivation> {
    return this.routes.json('POST /v1/orgs/{org}/blueprints/{id}/deactivate', {
      ...options,
      params: { id },
      body: { profileId, confirmationDigest },
    });
  }

  /**
   * Inspect a bundle.
   *
   * Needs the permission `ai_skill.get`.
   */
  inspect(
    id: string,
    { names, ...options }: CallOptions & Pick<wire.NamesQuery, 'names'> = {},
  ): Promise<wire.Blueprint> {
    return this.routes.json('GET /v1/orgs/{org}/blueprints/{id}', {
      ...options,
      params: { id },
      query: { names },
    });
  }

  /**
   * List the catalog's bundles.
   *
   * Needs the permission `ai_skill.get`.
   */
  list(query?: wire.BlueprintListQuery, options?: CallOptions): Promise<wire.BlueprintPage> {
    return this.routes.json('GET /v1/orgs/{org}/blueprints', { ...options, query });
  }

  /**
   * Plan an activation, and write nothing.
   *
   * Needs the permission `ai_skill.get`.
   */
  preview(
    id: string,
    profileId: wire.ActivationRequest['profileId'],
    { names, ...options }: WriteOptions & Pick<wire.NamesQuery, 'names'> = {},
  ): Promise<wire.BlueprintPreview> {
    return this.routes.json('POST /v1/orgs/{org}/blueprints/{id}/preview', {
      ...options,
      params: { id },
      body: { profileId },
      query: { names },
    });
  }

  /**
   * Plan a deactivation, and write nothing.
   *
   * Needs the permission `ai_skill.get`.
   */
  previewDeactivation(
    id: string,
    profileId: wire.ActivationRequest['profileId'],
    options?: WriteOptions,
  ): Promise<wire.DeactivationPreview> {
    return this.routes.json('POST /v1/orgs/{org}/blueprints/{id}/preview-deactivation', {
      ...options,
      params: { id },
      body: { profileId },
    });
  }

  /**
   * Take a bundle out of the catalog.
   *
   * What its activations made stays, and can still be deactivated.
   *
   * Needs the permission `ai_skill.del`.
   */
  remove(id: string, options?: WriteOptions): Promise<wire.Receipt> {
    return this.routes.json('DELETE /v1/orgs/{org}/blueprints/{id}', { ...options, params: { id } });
  }

  /**
   * Check a stored bundle under today's rules.
   *
   * Needs the permission `ai_skill.get`.
   */
  validate(
    id: string,
    { names, ...options }: WriteOptions & Pick<wire.NamesQuery, 'names'> = {},
  ): Promise<wire.Blueprint> {
    return this.routes.json('POST /v1/orgs/{org}/blueprints/{id}/validate', {
      ...options,
      params: { id },
      query: { names },
    });
  }
}

export class SkillhiveClient {
  constructor(protected readonly routes: Resource) {}

  /**
   * Describe the one-file client.
   *
   * Needs no token.
   */
  clientRelease(options?: CallOptions): Promise<wire.ClientRelease> {
    return this.routes.json('GET /v1/client', { ...options });
  }

  /**
   * Make an org, with an owner's key and the built-in skills.
   *
   * Needs the operator's token.
   */
  createOrg(slug: wire.OrgRequest['slug'], options?: WriteOptions): Promise<wire.CreatedOrg> {
    return this.routes.json('POST /v1/orgs', { ...options, body: { slug } });
  }

  /**
   * Delete an org for good.
   *
   * Its keys stop working at once. The response comes when its last row is gone.
   *
   * Needs the operator's token.
   */
  deleteOrg(org: string, options?: WriteOptions): Promise<wire.Org> {
    return this.routes.json('DELETE /v1/orgs/{org}', { ...options, params: { org } });
  }

  /**
   * Download the one-file client.
   *
   * Needs no token.
   */
  downloadClient(options?: CallOptions): Promise<Uint8Array> {
    return this.routes.bytes('GET /client/skillhive.mjs', { ...options });
  }

  /**
   * Tell that the process is alive.
   *
   * Needs no token.
   */
  health(options?: CallOptions): Promise<wire.Health> {
    return this.routes.json('GET /healthz', { ...options });
  }

  /**
   * List the orgs.
   *
   * Needs the operator's token.
   */
  listOrgs(query?: wire.OrgQuery, options?: CallOptions): Promise<wire.OrgPage> {
    return this.routes.json('GET /v1/orgs', { ...options, query });
  }

  /**
   * Tell that requests can be served.
   *
   * Needs no token.
   */
  ready(options?: CallOptions): Promise<wire.Health> {
    return this.routes.json('GET /readyz', { ...options });
  }

  /**
   * Tell which org a key belongs to, and what it may do.
   *
   * Needs any key.
   */
  whoami(options?: CallOptions): Promise<wire.Identity> {
    return this.routes.json('GET /v1/whoami', { ...options });
  }
}

export class CommentsClient {
  constructor(protected readonly routes: Resource) {}

  /**
   * Erase a comment's text.
   *
   * For its author, and for the org's owners.
   *
   * Needs the permission `history.read`.
   */
  erase(key: string, id: string, options?: WriteOptions): Promise<wire.Receipt> {
    return this.routes.json('DELETE /v1/orgs/{org}/skills/{key}/comments/{id}', {
      ...options,
      params: { key, id },
    });
  }

  /**
   * Read a skill's comments, and each decision with its reason, oldest first.
   *
   * Needs the permission `history.read`.
   */
  list(key: string, query?: wire.TimelineQuery, options?: CallOptions): Promise<wire.Timeline> {
    return this.routes.json('GET /v1/orgs/{org}/skills/{key}/comments', {
      ...options,
      params: { key },
      query,
    });
  }

  /**
   * Comment on a version, answer a comment, or request changes.
   *
   * It also takes a role that writes or approves skills, in the org or in any team.
   *
   * Needs the permission `history.read`.
   */
  post(key: string, body: wire.CommentRequest, options?: WriteOptions): Promise<wire.CommentReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/skills/{key}/comments', {
      ...options,
      params: { key },
      body,
    });
  }
}

export class CuratorClient {
  constructor(protected readonly routes: Resource) {}

  /**
   * Pause the background runs.
   *
   * Needs the permission `skill.approve`.
   */
  pause(options?: WriteOptions): Promise<wire.PauseReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/curator/pause', { ...options });
  }

  /**
   * Read a run's record.
   *
   * The id `latest` stands for the newest run.
   *
   * Needs the permission `ai_skill.get`.
   */
  record(id: string, options?: CallOptions): Promise<wire.CuratorReport> {
    return this.routes.json('GET /v1/orgs/{org}/curator/runs/{id}/run.json', { ...options, params: { id } });
  }

  /**
   * Read a run's report.
   *
   * The id `latest` stands for the newest run.
   *
   * Needs the permission `ai_skill.get`.
   */
  report(id: string, options?: CallOptions): Promise<string> {
    return this.routes.text('GET /v1/orgs/{org}/curator/runs/{id}/REPORT.md', { ...options, params: { id } });
  }

  /**
   * Resume the background runs.
   *
   * Needs the permission `skill.approve`.
   */
  resume(options?: WriteOptions): Promise<wire.PauseReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/curator/resume', { ...options });
  }

  /**
   * Run the curator now.
   *
   * Over the whole org, unless a scope is given. A pause does not stop it.
   *
   * Needs the permission `skill.approve`.
   */
  run(body: wire.CuratorRunRequest = {}, options?: WriteOptions): Promise<wire.CuratorReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/curator/run', { ...options, body });
  }

  /**
   * List the curator's runs, newest first.
   *
   * Needs the permission `ai_skill.get`.
   */
  runs(query?: wire.PageQuery, options?: CallOptions): Promise<wire.CuratorRunPage> {
    return this.routes.json('GET /v1/orgs/{org}/curator/runs', { ...options, query });
  }

  /**
   * Show the curator's candidates, its pause and its last run.
   *
   * Needs the permission `ai_skill.get`.
   */
  status(options?: CallOptions): Promise<wire.CuratorStatus> {
    return this.routes.json('GET /v1/orgs/{org}/curator/status', { ...options });
  }

  /**
   * List how each skill of a scope is used.
   *
   * Archive candidates come first, then stale candidates, then the rest, each by name.
   *
   * Needs the permission `ai_skill.get`.
   */
  usage(query?: wire.UsageQuery, options?: CallOptions): Promise<wire.UsagePage> {
    return this.routes.json('GET /v1/orgs/{org}/usage', { ...options, query });
  }
}

export class DemandClient {
  constructor(protected readonly routes: Resource) {}

  /**
   * Report what several people searched for, and no skill covers.
   *
   * Needs the permission `history.read`.
   */
  get(options?: CallOptions): Promise<wire.DemandReport> {
    return this.routes.json('GET /v1/orgs/{org}/demand', { ...options });
  }
}

export class DevicesClient {
  constructor(protected readonly routes: Resource) {}

  /**
   * Get a credential for one of the caller's machines.
   *
   * It acts as the caller, with no more than an agent's rights, and ends when the caller does.
   *
   * Needs the permission `skill.use`.
   */
  enrol(body: wire.EnrolmentRequest, options?: WriteOptions): Promise<wire.EnrolledDevice> {
    return this.routes.json('POST /v1/orgs/{org}/devices', { ...options, body });
  }

  /**
   * Read a device, with each version that it holds or lacks.
   *
   * Reviewers and owners of the whole org see every device, and anyone else their own.
   *
   * Needs any key.
   */
  get(id: string, options?: CallOptions): Promise<wire.DeviceDetail> {
    return this.routes.json('GET /v1/orgs/{org}/devices/{id}', { ...options, params: { id } });
  }

  /**
   * List devices with what is behind on each, oldest first.
   *
   * Reviewers and owners of the whole org see every device, and anyone else their own.
   *
   * Needs any key.
   */
  list(query?: wire.DeviceListQuery, options?: CallOptions): Promise<wire.DevicePage> {
    return this.routes.json('GET /v1/orgs/{org}/devices', { ...options, query });
  }

  /**
   * Say what a device holds, and learn which of it is recalled.
   *
   * Each report replaces the last. A device whose access has ended can still give copies up, and is told nothing.
   *
   * Needs a device token.
   */
  report(
    id: string,
    body: wire.DeviceReportRequest,
    options?: WriteOptions,
  ): Promise<wire.DeviceReportReceipt> {
    return this.routes.json('PUT /v1/orgs/{org}/devices/{id}/report', { ...options, params: { id }, body });
  }

  /**
   * End a device's credential, on every node at once.
   *
   * A device revokes itself, a person any of their devices, and an owner any device.
   *
   * Needs any key.
   */
  revoke(id: string, options?: WriteOptions): Promise<wire.Receipt> {
    return this.routes.json('DELETE /v1/orgs/{org}/devices/{id}', { ...options, params: { id } });
  }

  /**
   * Give a lost device up: revoke it, and let no recall wait for it.
   *
   * Needs the permission `org.admin`.
   */
  writeOff(id: string, body: wire.WriteOffRequest, options?: WriteOptions): Promise<wire.Receipt> {
    return this.routes.json('POST /v1/orgs/{org}/devices/{id}/write-off', {
      ...options,
      params: { id },
      body,
    });
  }
}

export class DraftsClient {
  constructor(protected readonly routes: Resource) {}

  /**
   * Edit a draft, and audit it again.
   *
   * It takes one of `body`, `content` and `files`. A refused edit changes nothing.
   *
   * Needs the permission `ai_skill.set`.
   */
  edit(key: string, body: wire.DraftEdit = {}, options?: WriteOptions): Promise<wire.DraftReceipt> {
    return this.routes.json('PUT /v1/orgs/{org}/drafts/{key}', { ...options, params: { key }, body });
  }

  /**
   * Download a draft's file.
   *
   * Needs the permission `ai_skill.get`.
   */
  file(key: string, path: string, options?: CallOptions): Promise<Uint8Array> {
    return this.routes.bytes('GET /v1/orgs/{org}/drafts/{key}/files/{path}', {
      ...options,
      params: { key, path },
    });
  }

  /**
   * Draft skills from an agent's newest runs.
   *
   * It responds when the pass has ended, with the reason for each run that it skipped.
   *
   * Needs the permission `ai_skill.set`.
   */
  generate(body: wire.GenerateRequest = {}, options?: WriteOptions): Promise<wire.SynthesisReport> {
    return this.routes.json('POST /v1/orgs/{org}/drafts/generate', { ...options, body });
  }

  /**
   * Read a draft, with what it resembles.
   *
   * Needs the permission `ai_skill.get`.
   */
  get(key: string, options?: CallOptions): Promise<wire.DraftDetail> {
    return this.routes.json('GET /v1/orgs/{org}/drafts/{key}', { ...options, params: { key } });
  }

  /**
   * List the drafts, those that the most people needed first.
   *
   * Those of the whole org, unless a scope is given.
   *
   * Needs the permission `ai_skill.get`.
   */
  list(query?: wire.PageQuery, options?: CallOptions): Promise<wire.DraftPage> {
    return this.routes.json('GET /v1/orgs/{org}/drafts', { ...options, query });
  }

  /**
   * Install a draft as a skill.
   *
   * The draft goes once the install succeeds. It stays if that is refused, or held with 202.
   *
   * Needs the permission `ai_skill.set`.
   */
  publish(key: string, body: wire.PublishRequest = {}, options?: WriteOptions): Promise<wire.InstallReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/drafts/{key}/publish', {
      ...options,
      params: { key },
      body,
    });
  }

  /**
   * Delete a draft, and erase its text.
   *
   * Needs the permission `ai_skill.set`.
   */
  remove(key: string, options?: WriteOptions): Promise<wire.Receipt> {
    return this.routes.json('DELETE /v1/orgs/{org}/drafts/{key}', { ...options, params: { key } });
  }
}

export class EvalsClient {
  constructor(protected readonly routes: Resource) {}

  /**
   * Keep a served version that now fails its evals, and end its flag.
   *
   * Needs the permission `skill.approve`.
   */
  dismissRegression(key: string, body: wire.Dismissal, options?: WriteOptions): Promise<wire.SkillReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/skills/{key}/evals/dismiss', {
      ...options,
      params: { key },
      body,
    });
  }

  /**
   * Estimate which queries would load a skill, and whose queries it would take.
   *
   * It calls no model, and stores nothing.
   *
   * Needs the permission `skill.use`.
   */
  estimateTriggers(body: wire.TriggerEstimateRequest, options?: WriteOptions): Promise<wire.TriggerEstimate> {
    return this.routes.json('POST /v1/orgs/{org}/trigger-estimates', { ...options, body });
  }

  /**
   * Find the served skills whose descriptions these nearly copy.
   *
   * It stores nothing.
   *
   * Needs the permission `skill.use`.
   */
  findNearCopies(body: wire.NearCopyRequest, options?: WriteOptions): Promise<wire.NearCopyPage> {
    return this.routes.json('POST /v1/orgs/{org}/near-copies', { ...options, body });
  }

  /**
   * Read one result, with its cases, trials and evidence.
   *
   * Needs the permission `history.read`.
   */
  get(
    key: string,
    id: string,
    query?: wire.SkillScopeQuery,
    options?: CallOptions,
  ): Promise<wire.EvalResultDetail> {
    return this.routes.json('GET /v1/orgs/{org}/skills/{key}/evals/{id}', {
      ...options,
      params: { key, id },
      query,
    });
  }

  /**
   * Have the org's judge grade one trial's assertions in words.
   *
   * What cannot be graded comes back with `passed: null` and the reason. Nothing is stored.
   *
   * Needs the permission `eval.record`.
   */
  judge(body: wire.GradingRequest, options?: WriteOptions): Promise<wire.Grading> {
    return this.routes.json('POST /v1/orgs/{org}/gradings', { timeoutMs: 600000, ...options, body });
  }

  /**
   * List the results of a skill's evals, newest first.
   *
   * Needs the permission `history.read`.
   */
  list(key: string, query?: wire.EvalResultQuery, options?: CallOptions): Promise<wire.EvalResultPage> {
    return this.routes.json('GET /v1/orgs/{org}/skills/{key}/evals', { ...options, params: { key }, query });
  }

  /**
   * Record the result of a version's evals, before or after its upload.
   *
   * A pass releases the held version, if nothing but its evals holds it.
   *
   * Needs the permission `eval.record`.
   */
  record(key: string, body: wire.EvalReportRequest, options?: WriteOptions): Promise<wire.EvalReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/skills/{key}/evals', { ...options, params: { key }, body });
  }
}

export class FoldersClient {
  constructor(protected readonly routes: Resource) {}

  /**
   * Download many served skills as one gzipped tar.
   *
   * Each skill's files lie below `<name>/`, and `.digests/<name>` follows them. One that is not served with that digest is left out.
   *
   * Needs the permission `skill.use`.
   */
  archive(body: wire.FolderArchiveRequest, options?: WriteOptions): Promise<Response> {
    return this.routes.download('POST /v1/orgs/{org}/folders/archive', { ...options, body });
  }

  /**
   * Record the download of many skills as one.
   *
   * A download that brings its ticket on the same day is not recorded again.
   *
   * Needs the permission `skill.use`.
   */
  fetch(body: wire.FolderFetchRequest, options?: WriteOptions): Promise<wire.FolderFetch> {
    return this.routes.json('POST /v1/orgs/{org}/folders/fetches', { ...options, body });
  }

  /**
   * Download a served skill's files.
   *
   * It gives 404 once that digest is no longer served.
   *
   * Needs the permission `skill.use`.
   */
  getFiles(
    key: string,
    digest: string,
    query?: wire.FolderQuery,
    options?: CallOptions,
  ): Promise<wire.FolderFiles> {
    return this.routes.json('GET /v1/orgs/{org}/folders/{key}/{digest}', {
      ...options,
      params: { key, digest },
      query,
    });
  }

  /**
   * Say whether agents may still use a copy.
   *
   * Needs the permission `skill.use`.
   */
  getStatus(key: string, digest: string, options?: CallOptions): Promise<wire.CopyStatus> {
    return this.routes.json('GET /v1/orgs/{org}/folders/{key}/{digest}/status', {
      ...options,
      params: { key, digest },
    });
  }

  /**
   * List every served skill with its digest, unpaged.
   *
   * Needs the permission `skill.use`.
   */
  index({
    all,
    ...options
  }: CallOptions & Pick<wire.FolderIndexQuery, 'all'> = {}): Promise<wire.FolderIndex> {
    return this.routes.json('GET /v1/orgs/{org}/folders', { ...options, query: { all } });
  }
}

export class FollowsClient {
  constructor(protected readonly routes: Resource) {}

  /**
   * Follow a repository.
   *
   * It installs, updates and removes skills in this key's name, so the key needs `ai_skill.del` too.
   *
   * Needs the permission `ai_skill.set`.
   */
  create(body: wire.FollowRequest, options?: WriteOptions): Promise<wire.CreatedFollow> {
    return this.routes.json('POST /v1/orgs/{org}/follows', { ...options, body });
  }

  /**
   * Make the secret of a follow's push webhook.
   *
   * It replaces the earlier secret at once, and is shown only now. The key needs `ai_skill.del` too.
   *
   * Needs the permission `ai_skill.set`.
   */
  createWebhook(id: string, options?: WriteOptions): Promise<wire.FollowWebhookSecret> {
    return this.routes.json('POST /v1/orgs/{org}/follows/{id}/webhook', { ...options, params: { id } });
  }

  /**
   * Read a follow and its last poll.
   *
   * Needs the permission `ai_skill.get`.
   */
  get(id: string, options?: CallOptions): Promise<wire.Follow> {
    return this.routes.json('GET /v1/orgs/{org}/follows/{id}', { ...options, params: { id } });
  }

  /**
   * List the follows.
   *
   * Those of the whole org, unless a scope is given.
   *
   * Needs the permission `ai_skill.get`.
   */
  list(query?: wire.PageQuery, options?: CallOptions): Promise<wire.FollowPage> {
    return this.routes.json('GET /v1/orgs/{org}/follows', { ...options, query });
  }

  /**
   * Poll a follow now.
   *
   * It checks every skill again, even if the commit is the same. The key needs `ai_skill.del` too.
   *
   * Needs the permission `ai_skill.set`.
   */
  poll(id: string, options?: WriteOptions): Promise<wire.PollReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/follows/{id}/poll', { ...options, params: { id } });
  }

  /**
   * List the published skills.
   *
   * Needs the permission `org.admin`.
   */
  publications(query?: wire.PageQuery, options?: CallOptions): Promise<wire.PublicationPage> {
    return this.routes.json('GET /v1/orgs/{org}/publications', { ...options, query });
  }

  /**
   * Offer a skill in the org's registry.
   *
   * Anyone who reaches the server can then download its served version, now and after updates.
   *
   * Needs the permission `org.admin`.
   */
  publish(key: string, options?: WriteOptions): Promise<wire.PublicationReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/skills/{key}/publish', { ...options, params: { key } });
  }

  /**
   * Stop following; the skills stay.
   *
   * Needs the permission `ai_skill.set`.
   */
  remove(id: string, options?: WriteOptions): Promise<wire.Receipt> {
    return this.routes.json('DELETE /v1/orgs/{org}/follows/{id}', { ...options, params: { id } });
  }

  /**
   * Remove a follow's push webhook; polls go on.
   *
   * The key needs `ai_skill.del` too.
   *
   * Needs the permission `ai_skill.set`.
   */
  removeWebhook(id: string, options?: WriteOptions): Promise<wire.Receipt> {
    return this.routes.json('DELETE /v1/orgs/{org}/follows/{id}/webhook', { ...options, params: { id } });
  }

  /**
   * Take a skill out of the org's registry.
   *
   * Needs the permission `org.admin`.
   */
  unpublish(key: string, options?: WriteOptions): Promise<wire.PublicationReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/skills/{key}/unpublish', { ...options, params: { key } });
  }
}

export class HiveClient {
  constructor(protected readonly routes: Resource) {}

  /**
   * Delete a record.
   *
   * Needs a hive token.
   */
  delete(hive: string, oid: string, key: string, options?: WriteOptions): Promise<wire.HiveDeletion> {
    return this.routes.json('DELETE /v1/hive/{hive}/{oid}/{key}', { ...options, params: { hive, oid, key } });
  }

  /**
   * Read a record.
   *
   * Needs a hive token.
   */
  get(hive: string, oid: string, key: string, options?: CallOptions): Promise<wire.HiveRecord> {
    return this.routes.json('GET /v1/hive/{hive}/{oid}/{key}/data', {
      ...options,
      params: { hive, oid, key },
    });
  }

  /**
   * Read a record's metadata.
   *
   * Needs a hive token.
   */
  getMetadata(hive: string, oid: string, key: string, options?: CallOptions): Promise<wire.HiveRecord> {
    return this.routes.json('GET /v1/hive/{hive}/{oid}/{key}/mtd', {
      ...options,
      params: { hive, oid, key },
    });
  }

  /**
   * List the records.
   *
   * Needs a hive token.
   */
  list(
    hive: string,
    oid: string,
    query?: { tag_prefix?: string; mtd_only?: string; max_bytes?: string; cursor?: string; limit?: string },
    options?: CallOptions,
  ): Promise<wire.HiveListing> {
    return this.routes.json('GET /v1/hive/{hive}/{oid}', { ...options, params: { hive, oid }, query });
  }

  /**
   * Create or replace a record.
   *
   * Needs a hive token.
   */
  set(
    hive: string,
    oid: string,
    key: string,
    form: { data?: string; gzdata?: string; usr_mtd?: string; etag?: string } = {},
    options?: WriteOptions,
  ): Promise<wire.HiveAck> {
    return this.routes.json('POST /v1/hive/{hive}/{oid}/{key}/data', {
      ...options,
      params: { hive, oid, key },
      form,
    });
  }

  /**
   * Replace a record's metadata.
   *
   * Needs a hive token.
   */
  setMetadata(
    hive: string,
    oid: string,
    key: string,
    form: { usr_mtd?: string; etag?: string } = {},
    options?: WriteOptions,
  ): Promise<wire.HiveAck> {
    return this.routes.json('POST /v1/hive/{hive}/{oid}/{key}/mtd', {
      ...options,
      params: { hive, oid, key },
      form,
    });
  }

  /**
   * Exchange a key for a hive token.
   *
   * Needs no token.
   */
  token(
    form: { secret?: string; oid?: string; expiry?: string; perms?: string } = {},
    options?: WriteOptions,
  ): Promise<wire.HiveToken> {
    return this.routes.json('POST /jwt', { ...options, form });
  }

  /**
   * Describe the hive token.
   *
   * Needs a hive token.
   */
  who(options?: CallOptions): Promise<wire.HiveIdentity> {
    return this.routes.json('GET /v1/who', { ...options });
  }
}

export class HoldoutsClient {
  constructor(protected readonly routes: Resource) {}

  /**
   * Compare the arms of the skill's newest holdout.
   *
   * Needs the permission `history.read`.
   */
  get(key: string, query?: wire.SkillScopeQuery, options?: CallOptions): Promise<wire.HoldoutReport> {
    return this.routes.json('GET /v1/orgs/{org}/skills/{key}/holdout', {
      ...options,
      params: { key },
      query,
    });
  }

  /**
   * Withhold the skill from a share of people for a time.
   *
   * Needs the permission `ai_skill.set.mtd`.
   */
  start(key: string, body: wire.HoldoutRequest, options?: WriteOptions): Promise<wire.HoldoutReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/skills/{key}/holdout', {
      ...options,
      params: { key },
      body,
    });
  }

  /**
   * End the holdout early, and give everyone the skill.
   *
   * Needs the permission `ai_skill.set.mtd`.
   */
  stop(key: string, options?: WriteOptions): Promise<wire.HoldoutReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/skills/{key}/holdout/stop', { ...options, params: { key } });
  }
}

export class InboxClient {
  constructor(protected readonly routes: Resource) {}

  /**
   * List what others decided about your versions in the last 30 days, newest first.
   *
   * Needs the permission `history.read`.
   */
  decisions(query?: wire.PageQuery, options?: CallOptions): Promise<wire.DecidedVersionPage> {
    return this.routes.json('GET /v1/orgs/{org}/inbox/decisions', { ...options, query });
  }

  /**
   * List the versions that wait for you or your teams, oldest first.
   *
   * Needs the permission `history.read`.
   */
  list(query?: wire.InboxQuery, options?: CallOptions): Promise<wire.InboxPage> {
    return this.routes.json('GET /v1/orgs/{org}/inbox', { ...options, query });
  }
}

export class InstallsClient {
  constructor(protected readonly routes: Resource) {}

  /**
   * Read the progress or the result of an install that you started.
   *
   * Needs the permission `ai_skill.set`.
   */
  get(id: string, options?: CallOptions): Promise<wire.InstallJob> {
    return this.routes.json('GET /v1/orgs/{org}/installs/{id}', { ...options, params: { id } });
  }

  /**
   * Install the skills of a source in the background.
   *
   * While you have a job for the very same files under way, the response is that job.
   *
   * Needs the permission `ai_skill.set`.
   */
  start(body: wire.SourceRequest, options?: WriteOptions): Promise<wire.InstallJob> {
    return this.routes.json('POST /v1/orgs/{org}/installs', { ...options, body });
  }

  /**
   * Install the skills of a zip, .skill or tar.gz archive in the background.
   *
   * While you have a job for the very same files under way, the response is that job.
   *
   * Needs the permission `ai_skill.set`.
   */
  upload(body: Uint8Array, query?: wire.ImportQuery, options?: WriteOptions): Promise<wire.InstallJob> {
    return this.routes.json('POST /v1/orgs/{org}/installs/archives', {
      timeoutMs: 900000,
      ...options,
      body,
      query,
    });
  }
}

export class LearnClient {
  constructor(protected readonly routes: Resource) {}

  /**
   * Write the memory and the draft that a review showed.
   *
   * Send the review's request again, with its digest. Both are written, or neither.
   *
   * Needs the permission `ai_skill.set`.
   */
  confirm(body: wire.LearnRequest, options?: WriteOptions): Promise<wire.LearnReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/learn/confirm', { ...options, body });
  }

  /**
   * See what learning from sources would write.
   *
   * It stores nothing. The response holds counts and digests, and none of the text.
   *
   * Needs the permission `ai_skill.set`.
   */
  review(body: wire.LearnRequest, options?: WriteOptions): Promise<wire.LearnResult> {
    return this.routes.json('POST /v1/orgs/{org}/learn/review', { ...options, body });
  }
}

export class LimitsClient {
  constructor(protected readonly routes: Resource) {}

  /**
   * Override the org's rate limit or quotas.
   *
   * 0 lifts a limit, and null returns it to the installation's default.
   *
   * Needs the operator's token.
   */
  change(body: wire.LimitsPatch = {}, options?: WriteOptions): Promise<wire.LimitsReceipt> {
    return this.routes.json('PATCH /v1/orgs/{org}/limits', { ...options, body });
  }

  /**
   * Read the org's rate limit and quotas, with what it has used.
   *
   * Needs the permission `history.read`, or the operator's token.
   */
  get(options?: CallOptions): Promise<wire.Limits> {
    return this.routes.json('GET /v1/orgs/{org}/limits', { ...options });
  }
}

export class LinksClient {
  constructor(protected readonly routes: Resource) {}

  /**
   * Create a read-only link to one view.
   *
   * The URL is the secret, and is shown once. Its maker needs `skill.use` too.
   *
   * Needs the permission `org.admin`.
   */
  create(body: wire.LinkRequest = {}, options?: WriteOptions): Promise<wire.CreatedLink> {
    return this.routes.json('POST /v1/orgs/{org}/links', { ...options, body });
  }

  /**
   * Read a link, without its URL.
   *
   * Needs the permission `org.admin`.
   */
  get(id: string, options?: CallOptions): Promise<wire.Link> {
    return this.routes.json('GET /v1/orgs/{org}/links/{id}', { ...options, params: { id } });
  }

  /**
   * List the links that are not revoked.
   *
   * Needs the permission `org.admin`.
   */
  list(query?: wire.PageQuery, options?: CallOptions): Promise<wire.LinkPage> {
    return this.routes.json('GET /v1/orgs/{org}/links', { ...options, query });
  }

  /**
   * Revoke a link, on every node at once.
   *
   * Needs the permission `org.admin`.
   */
  revoke(id: string, options?: WriteOptions): Promise<wire.Receipt> {
    return this.routes.json('DELETE /v1/orgs/{org}/links/{id}', { ...options, params: { id } });
  }
}

export class MembersClient {
  constructor(protected readonly routes: Resource) {}

  /**
   * Try to read the issuer's discovery document.
   *
   * Needs the permission `org.admin`.
   */
  checkSso(options?: CallOptions): Promise<wire.SsoCheck> {
    return this.routes.json('GET /v1/orgs/{org}/sso/check', { ...options });
  }

  /**
   * Read the settings of single sign-on.
   *
   * Needs the permission `org.admin`.
   */
  getSso(options?: CallOptions): Promise<wire.SsoSettings> {
    return this.routes.json('GET /v1/orgs/{org}/sso', { ...options });
  }

  /**
   * Give one person a role, in place of their groups'.
   *
   * Someone whose sign-in was refused is shown their id.
   *
   * Needs the permission `org.admin`.
   */
  giveRole(
    id: string,
    role: wire.MemberRoleRequest['role'],
    { force, ...options }: WriteOptions & Pick<wire.Forcible, 'force'> = {},
  ): Promise<wire.Receipt> {
    return this.routes.json('PUT /v1/orgs/{org}/members/{id}/role', {
      ...options,
      params: { id },
      body: { role },
      query: { force },
    });
  }

  /**
   * Give a role to an address, ahead of its first sign-in.
   *
   * No message is sent.
   *
   * Needs the permission `org.admin`.
   */
  invite(body: wire.Invitation, options?: WriteOptions): Promise<wire.Receipt> {
    return this.routes.json('POST /v1/orgs/{org}/members', { ...options, body });
  }

  /**
   * List the people who have signed in, or are invited.
   *
   * Needs the permission `org.admin`.
   */
  list(query?: wire.PageQuery, options?: CallOptions): Promise<wire.MemberPage> {
    return this.routes.json('GET /v1/orgs/{org}/members', { ...options, query });
  }

  /**
   * List the org's sessions.
   *
   * Needs the permission `org.admin`.
   */
  listSessions(query?: wire.SessionQuery, options?: CallOptions): Promise<wire.SessionPage> {
    return this.routes.json('GET /v1/orgs/{org}/sessions', { ...options, query });
  }

  /**
   * Give the names for events' actors.
   *
   * Needs the permission `history.read`.
   */
  names(ids?: wire.ActorQuery['ids'], options?: CallOptions): Promise<wire.ActorNames> {
    return this.routes.json('GET /v1/orgs/{org}/actors', { ...options, query: { ids } });
  }

  /**
   * Remove single sign-on, and sign every member out.
   *
   * Needs the permission `org.admin`.
   */
  removeSso({ force, ...options }: WriteOptions & Pick<wire.Forcible, 'force'> = {}): Promise<wire.Receipt> {
    return this.routes.json('DELETE /v1/orgs/{org}/sso', { ...options, query: { force } });
  }

  /**
   * Let a suspended member sign in again.
   *
   * Needs the permission `org.admin`.
   */
  restore(id: string, options?: WriteOptions): Promise<wire.Receipt> {
    return this.routes.json('POST /v1/orgs/{org}/members/{id}/restore', { ...options, params: { id } });
  }

  /**
   * End any of the org's sessions, on every node at once.
   *
   * Needs the permission `org.admin`.
   */
  revokeSession(id: string, options?: WriteOptions): Promise<wire.SessionEnd> {
    return this.routes.json('DELETE /v1/orgs/{org}/sessions/{id}', { ...options, params: { id } });
  }

  /**
   * Set up single sign-on with OpenID Connect.
   *
   * A changed mapping holds at once, for open sessions too. A new issuer signs every member out.
   *
   * Needs the permission `org.admin`.
   */
  saveSso(
    body: wire.SsoRequest,
    { force, ...options }: WriteOptions & Pick<wire.Forcible, 'force'> = {},
  ): Promise<wire.Receipt> {
    return this.routes.json('PUT /v1/orgs/{org}/sso', { ...options, body, query: { force } });
  }

  /**
   * Keep a member out, and end their sessions.
   *
   * Needs the permission `org.admin`.
   */
  suspend(
    id: string,
    { force, ...options }: WriteOptions & Pick<wire.Forcible, 'force'> = {},
  ): Promise<wire.Receipt> {
    return this.routes.json('POST /v1/orgs/{org}/members/{id}/suspend', {
      ...options,
      params: { id },
      query: { force },
    });
  }
}

export class MemoryClient {
  constructor(protected readonly routes: Resource) {}

  /**
   * Delete a document.
   *
   * Its run still counts. Another's shared document needs `org.admin`.
   *
   * Needs the permission `run.report`.
   */
  delete(id: string, options?: WriteOptions): Promise<wire.MemoryDeletion> {
    return this.routes.json('DELETE /v1/orgs/{org}/memory/{id}', { ...options, params: { id } });
  }

  /**
   * Delete one of the key's topics.
   *
   * Needs the permission `run.report`.
   */
  deleteTopic(name: string, options?: WriteOptions): Promise<wire.MemoryDeletion> {
    return this.routes.json('DELETE /v1/orgs/{org}/memory/topics/{name}', { ...options, params: { name } });
  }

  /**
   * Erase an agent's or a person's text.
   *
   * Their runs lose text and names; their notes and unpublished drafts go. Counts and published skills stay.
   *
   * Needs the permission `org.admin`.
   */
  erase(body: wire.ErasureRequest = {}, options?: WriteOptions): Promise<wire.ErasureReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/erasures', { ...options, body });
  }

  /**
   * Read a document.
   *
   * Needs the permission `run.report`.
   */
  get(id: string, options?: CallOptions): Promise<wire.MemoryDocument> {
    return this.routes.json('GET /v1/orgs/{org}/memory/{id}', { ...options, params: { id } });
  }

  /**
   * Read one of the key's topics in full.
   *
   * Needs the permission `run.report`.
   */
  getTopic(name: string, options?: CallOptions): Promise<wire.Topic> {
    return this.routes.json('GET /v1/orgs/{org}/memory/topics/{name}', { ...options, params: { name } });
  }

  /**
   * List the shared documents and the key's own, newest first.
   *
   * Needs the permission `run.report`.
   */
  list(query?: wire.MemoryQuery, options?: CallOptions): Promise<wire.MemoryPage> {
    return this.routes.json('GET /v1/orgs/{org}/memory', { ...options, query });
  }
}

export class OperatorClient {
  constructor(protected readonly routes: Resource) {}

  /**
   * Erase the previous keys from the embedded server's data folder, if no stored data rests on them.
   *
   * Needs the operator's token.
   */
  dropPreviousKeys(options?: WriteOptions): Promise<wire.SecretKeys> {
    return this.routes.json('DELETE /v1/operator/secret-key/previous', { ...options });
  }

  /**
   * Make a new key in the embedded server's data folder, and keep the old one as a previous key.
   *
   * Needs the operator's token.
   */
  renewSecretKey(options?: WriteOptions): Promise<wire.SecretKeys> {
    return this.routes.json('POST /v1/operator/secret-key/renew', { ...options });
  }

  /**
   * Sign and encrypt again, under the current key, what a page of orgs has under a previous one.
   *
   * Needs the operator's token.
   */
  reseal(body: wire.ResealRequest = {}, options?: WriteOptions): Promise<wire.ResealPage> {
    return this.routes.json('POST /v1/operator/secret-key/reseal', { ...options, body });
  }

  /**
   * Tell the ids of this node's secret keys.
   *
   * Needs the operator's token.
   */
  secretKeys(options?: CallOptions): Promise<wire.SecretKeys> {
    return this.routes.json('GET /v1/operator/secret-key', { ...options });
  }

  /**
   * Tell the depth of each queue, and which read models lag or are parked in any org.
   *
   * Needs the operator's token.
   */
  status(options?: CallOptions): Promise<wire.OperatorStatus> {
    return this.routes.json('GET /v1/operator/status', { ...options });
  }
}

export class OrgClient {
  constructor(protected readonly routes: Resource) {}

  /**
   * Audit files, and store nothing.
   *
   * Lint and the rules, under the org's policy. The LLM reviewer is not asked.
   *
   * Needs the permission `skill.use`.
   */
  audit(files: wire.FilesRequest['files'], options?: WriteOptions): Promise<wire.Audit> {
    return this.routes.json('POST /v1/orgs/{org}/audit', { ...options, body: { files } });
  }

  /**
   * Issue a key.
   *
   * Needs the permission `org.admin`, or the operator's token.
   */
  createKey(body: wire.KeyRequest, options?: WriteOptions): Promise<wire.IssuedKey> {
    return this.routes.json('POST /v1/orgs/{org}/keys', { ...options, body });
  }

  /**
   * List the served skills that a policy would hold or block.
   *
   * The body holds the parts that would differ from the org's policy. Nothing changes.
   *
   * Needs the permission `org.admin`.
   */
  dryRunPolicy(
    body: wire.PolicyPatch = {},
    query?: wire.PageQuery,
    options?: WriteOptions,
  ): Promise<wire.PolicyEffectPage> {
    return this.routes.json('POST /v1/orgs/{org}/policy/dry-run', { ...options, body, query });
  }

  /**
   * Read an org's id and slug.
   *
   * Needs any key, or the operator's token.
   */
  get(options?: CallOptions): Promise<wire.Org> {
    return this.routes.json('GET /v1/orgs/{org}', { ...options });
  }

  /**
   * Export the signed end of the log.
   *
   * Needs the permission `history.read`.
   */
  getHead(options?: CallOptions): Promise<wire.SignedHead> {
    return this.routes.json('GET /v1/orgs/{org}/events/head', { ...options });
  }

  /**
   * Read a key, without its secret.
   *
   * Needs the permission `org.admin`.
   */
  getKey(id: string, options?: CallOptions): Promise<wire.Key> {
    return this.routes.json('GET /v1/orgs/{org}/keys/{id}', { ...options, params: { id } });
  }

  /**
   * Read a profile.
   *
   * Needs the permission `org.admin`.
   */
  getProfile(id: string, options?: CallOptions): Promise<wire.Profile> {
    return this.routes.json('GET /v1/orgs/{org}/profiles/{id}', { ...options, params: { id } });
  }

  /**
   * Report each skill's and team's users, outcomes and tokens over a period, and what to retire.
   *
   * Needs the permission `history.read`.
   */
  getReport(query?: wire.UsageReportQuery, options?: CallOptions): Promise<wire.UsageReport> {
    return this.routes.json('GET /v1/orgs/{org}/report', { ...options, query });
  }

  /**
   * Read the org's settings.
   *
   * Needs the permission `org.admin`.
   */
  getSettings(options?: CallOptions): Promise<wire.Settings> {
    return this.routes.json('GET /v1/orgs/{org}/settings', { ...options });
  }

  /**
   * Read who did what and why, newest first.
   *
   * A role in a team shows what happened to that team's skills.
   *
   * Needs the permission `history.read`.
   */
  listActivity(query?: wire.ActivityQuery, options?: CallOptions): Promise<wire.ActivityPage> {
    return this.routes.json('GET /v1/orgs/{org}/activity', { ...options, query });
  }

  /**
   * Read the org's log, oldest first.
   *
   * An event that names a skill that is restricted to others comes without its data.
   *
   * Needs the permission `history.read`.
   */
  listEvents(query?: wire.EventQuery, options?: CallOptions): Promise<wire.EventPage> {
    return this.routes.json('GET /v1/orgs/{org}/events', { ...options, query });
  }

  /**
   * List the keys that are not revoked.
   *
   * Needs the permission `org.admin`.
   */
  listKeys(query?: wire.PageQuery, options?: CallOptions): Promise<wire.KeyPage> {
    return this.routes.json('GET /v1/orgs/{org}/keys', { ...options, query });
  }

  /**
   * List the profiles.
   *
   * Needs the permission `org.admin`.
   */
  listProfiles(query?: wire.PageQuery, options?: CallOptions): Promise<wire.ProfilePage> {
    return this.routes.json('GET /v1/orgs/{org}/profiles', { ...options, query });
  }

  /**
   * Tell how far each read model has read the log.
   *
   * Needs the permission `org.admin`, or the operator's token.
   */
  listProjections({
    limit,
    cursor,
    ...options
  }: CallOptions & Pick<wire.PageQuery, 'limit' | 'cursor'> = {}): Promise<wire.ProjectionPage> {
    return this.routes.json('GET /v1/orgs/{org}/projections', { ...options, query: { limit, cursor } });
  }

  /**
   * List the projects that hold skills, a selection or fixed versions.
   *
   * Needs the permission `ai_skill.get`.
   */
  listProjects(query?: wire.PageQuery, options?: CallOptions): Promise<wire.ProjectPage> {
    return this.routes.json('GET /v1/orgs/{org}/projects', { ...options, query });
  }

  /**
   * Make or replace a profile.
   *
   * Needs the permission `org.admin`.
   */
  putProfile(
    id: string,
    body: wire.ProfileRequest = {},
    options?: WriteOptions,
  ): Promise<wire.ProfileReceipt> {
    return this.routes.json('PUT /v1/orgs/{org}/profiles/{id}', { ...options, params: { id }, body });
  }

  /**
   * Rebuild a read model from the log, while the old one serves.
   *
   * Needs the permission `org.admin`, or the operator's token.
   */
  rebuildProjection(name: string, options?: WriteOptions): Promise<wire.ProjectionStatus> {
    return this.routes.json('POST /v1/orgs/{org}/projections/{name}/rebuild', {
      ...options,
      params: { name },
    });
  }

  /**
   * Remove a profile that nothing belongs to.
   *
   * Needs the permission `org.admin`.
   */
  removeProfile(id: string, options?: WriteOptions): Promise<wire.Receipt> {
    return this.routes.json('DELETE /v1/orgs/{org}/profiles/{id}', { ...options, params: { id } });
  }

  /**
   * Revoke a key, on every node at once.
   *
   * Needs the permission `org.admin`.
   */
  revokeKey(
    id: string,
    { force, ...options }: WriteOptions & Pick<wire.Forcible, 'force'> = {},
  ): Promise<wire.Receipt> {
    return this.routes.json('DELETE /v1/orgs/{org}/keys/{id}', {
      ...options,
      params: { id },
      query: { force },
    });
  }

  /**
   * Replace a key with a new one, which keeps its private memory.
   *
   * The old key is revoked. Without `expiresAt`, the new one lasts as long as the old one was to.
   *
   * Needs the permission `org.admin`.
   */
  rotateKey(id: string, body: wire.KeyRotation = {}, options?: WriteOptions): Promise<wire.IssuedKey> {
    return this.routes.json('POST /v1/orgs/{org}/keys/{id}/rotate', { ...options, params: { id }, body });
  }

  /**
   * Ask one of a provider's models a short question.
   *
   * A test that fails is a 200 too, with `ok: false` and the reason.
   *
   * Needs the permission `org.admin`.
   */
  testProvider(
    name: string,
    body: wire.ProviderTestRequest = {},
    options?: WriteOptions,
  ): Promise<wire.ProviderTest> {
    return this.routes.json('POST /v1/orgs/{org}/providers/{name}/test', {
      timeoutMs: 660000,
      ...options,
      params: { name },
      body,
    });
  }

  /**
   * Change some settings, and leave the rest.
   *
   * Needs the permission `org.admin`.
   */
  updateSettings(body: wire.SettingsPatch = {}, options?: WriteOptions): Promise<wire.SettingsReceipt> {
    return this.routes.json('PATCH /v1/orgs/{org}/settings', { ...options, body });
  }

  /**
   * Recompute the hash chain, compare what is served with a replay, and name what is wrong.
   *
   * Needs the permission `history.read`.
   */
  verifyEvents(query?: wire.VerifyQuery, options?: CallOptions): Promise<wire.Verification> {
    return this.routes.json('GET /v1/orgs/{org}/events/verify', { ...options, query });
  }
}

export class OutcomesClient {
  constructor(protected readonly routes: Resource) {}

  /**
   * Keep a version that was flagged as a regression, and end its flag.
   *
   * Needs the permission `skill.approve`.
   */
  dismissRegression(key: string, body: wire.Dismissal, options?: WriteOptions): Promise<wire.SkillReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/skills/{key}/regression/dismiss', {
      ...options,
      params: { key },
      body,
    });
  }

  /**
   * List each version's loads, runs and success rate, oldest first.
   *
   * Needs the permission `history.read`.
   */
  list(key: string, query?: wire.SkillPageQuery, options?: CallOptions): Promise<wire.OutcomePage> {
    return this.routes.json('GET /v1/orgs/{org}/skills/{key}/outcomes', {
      ...options,
      params: { key },
      query,
    });
  }
}

export class OverviewClient {
  constructor(protected readonly routes: Resource) {}

  /**
   * List the event types, actors and scopes that the activity holds.
   *
   * Needs the permission `history.read`.
   */
  activityFacets(options?: CallOptions): Promise<wire.ActivityFacets> {
    return this.routes.json('GET /v1/orgs/{org}/activity/facets', { ...options });
  }

  /**
   * Count what needs a decision, and the loads and outcomes of each day.
   *
   * Needs the permission `history.read`.
   */
  get(query?: wire.OverviewQuery, options?: CallOptions): Promise<wire.Overview> {
    return this.routes.json('GET /v1/orgs/{org}/overview', { ...options, query });
  }
}

export class PluginsClient {
  constructor(protected readonly routes: Resource) {}

  /**
   * List plugins, and those that were refused.
   *
   * A plugin's key, such as `plugin:deploy`, works in the routes that read, review and change one skill.
   *
   * Needs the permission `skill.use`.
   */
  list(query?: wire.SkillListQuery, options?: CallOptions): Promise<wire.PluginPage> {
    return this.routes.json('GET /v1/orgs/{org}/plugins', { ...options, query });
  }
}

export class RolloutsClient {
  constructor(protected readonly routes: Resource) {}

  /**
   * Compare the arms of the skill's newest rollout, running or ended.
   *
   * Needs the permission `history.read`.
   */
  get(key: string, query?: wire.SkillScopeQuery, options?: CallOptions): Promise<wire.RolloutReport> {
    return this.routes.json('GET /v1/orgs/{org}/skills/{key}/rollout', {
      ...options,
      params: { key },
      query,
    });
  }

  /**
   * Give the candidate to everyone, or take the next step.
   *
   * Needs the permission `skill.approve`.
   */
  promote(key: string, body: wire.PromoteRequest = {}, options?: WriteOptions): Promise<wire.RolloutReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/skills/{key}/rollout/promote', {
      ...options,
      params: { key },
      body,
    });
  }

  /**
   * Stop the rollout, and give everyone the stable version.
   *
   * Needs the permission `ai_skill.set`.
   */
  stop(
    key: string,
    body: wire.StopRolloutRequest = {},
    options?: WriteOptions,
  ): Promise<wire.RolloutReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/skills/{key}/rollout/stop', {
      ...options,
      params: { key },
      body,
    });
  }
}

export class RunnersClient {
  constructor(protected readonly routes: Resource) {}

  /**
   * End a run with its result.
   *
   * A repeat gets the same response.
   *
   * Needs the permission `automation.run`.
   */
  finishLease(id: string, body: wire.LeaseResult, options?: WriteOptions): Promise<wire.AutomationRun> {
    return this.routes.json('POST /v1/orgs/{org}/leases/{id}/result', { ...options, params: { id }, body });
  }

  /**
   * Lease the oldest of a profile's waiting runs.
   *
   * The key is bound to the profile, has it as its `agentId`, or is an owner's.
   *
   * Needs the permission `automation.run`.
   */
  lease(body: wire.LeaseRequest = {}, options?: WriteOptions): Promise<wire.LeaseOffer> {
    return this.routes.json('POST /v1/orgs/{org}/leases', { ...options, body });
  }

  /**
   * Give a run back, for another runner.
   *
   * Needs the permission `automation.run`.
   */
  releaseLease(id: string, body: wire.LeaseToken, options?: WriteOptions): Promise<wire.LeaseTerm> {
    return this.routes.json('POST /v1/orgs/{org}/leases/{id}/release', { ...options, params: { id }, body });
  }

  /**
   * Renew a run's lease.
   *
   * Needs the permission `automation.run`.
   */
  renewLease(id: string, body: wire.LeaseRenewal, options?: WriteOptions): Promise<wire.LeaseTerm> {
    return this.routes.json('POST /v1/orgs/{org}/leases/{id}/renew', { ...options, params: { id }, body });
  }
}

export class RunsClient {
  constructor(protected readonly routes: Resource) {}

  /**
   * Sum up what routing knows.
   *
   * Needs the permission `ai_skill.get`.
   */
  feedbackStats(options?: CallOptions): Promise<wire.FeedbackStats> {
    return this.routes.json('GET /v1/orgs/{org}/feedback/stats', { ...options });
  }

  /**
   * Read a run that the caller has reported.
   *
   * Needs the permission `run.report`.
   */
  getOwn(query: wire.OwnRunQuery, options?: CallOptions): Promise<wire.OwnRun> {
    return this.routes.json('GET /v1/orgs/{org}/runs/own', { ...options, query });
  }

  /**
   * Read one fingerprint's record.
   *
   * Needs the permission `ai_skill.get`.
   */
  inspectFeedback(
    fingerprint: wire.FingerprintQuery['fingerprint'],
    options?: CallOptions,
  ): Promise<wire.Feedback> {
    return this.routes.json('GET /v1/orgs/{org}/feedback/inspect', { ...options, query: { fingerprint } });
  }

  /**
   * List each fingerprint's record of the last 30 days.
   *
   * Needs the permission `ai_skill.get`.
   */
  listFeedback(query?: wire.FeedbackQuery, options?: CallOptions): Promise<wire.FeedbackPage> {
    return this.routes.json('GET /v1/orgs/{org}/feedback', { ...options, query });
  }

  /**
   * Rank the models for each task family and workspace, and say which would be chosen.
   *
   * Needs the permission `ai_skill.get`.
   */
  listRankings(query?: wire.RankingQuery, options?: CallOptions): Promise<wire.RankingPage> {
    return this.routes.json('GET /v1/orgs/{org}/feedback/rankings', { ...options, query });
  }

  /**
   * Tell what unfinished runs have loaded.
   *
   * A load of recalled files raises its alert. No run is stored: report each when it has ended.
   *
   * Needs the permission `run.report`.
   */
  noteRunning(body: wire.RunsRequest = {}, options?: WriteOptions): Promise<wire.Receipt> {
    return this.routes.json('POST /v1/orgs/{org}/runs/running', { ...options, body });
  }

  /**
   * Revise the outcomes of runs that the caller has reported.
   *
   * Each run still counts once. An outcome for a run that has not arrived is not kept.
   *
   * Needs the permission `run.report`.
   */
  revise(body: wire.RunOutcomesRequest, options?: WriteOptions): Promise<wire.RevisionsReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/runs/outcomes', { ...options, body });
  }

  /**
   * Choose the model for a prompt.
   *
   * Needs the permission `run.report`.
   */
  route(body: wire.RouteRequest, options?: WriteOptions): Promise<wire.Route> {
    return this.routes.json('POST /v1/orgs/{org}/route', { ...options, body });
  }

  /**
   * Report finished runs.
   *
   * It responds once they are durable. One faulty run refuses the whole request.
   *
   * Needs the permission `run.report`.
   */
  send(body: wire.RunsRequest = {}, options?: WriteOptions): Promise<wire.RunsReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/runs', { ...options, body });
  }

  /**
   * Share a run that the caller has reported.
   *
   * The text and the steps that are given replace those that it had. It still counts once.
   *
   * Needs the permission `run.report`.
   */
  share(body: wire.ShareRunRequest, options?: WriteOptions): Promise<wire.RunSharingReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/runs/share', { ...options, body });
  }

  /**
   * Make a run that the caller has reported private again.
   *
   * Its steps are deleted. Its copies in drafts go as they do when its document is deleted.
   *
   * Needs the permission `run.report`.
   */
  unshare(body: wire.UnshareRunRequest, options?: WriteOptions): Promise<wire.RunSharingReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/runs/unshare', { ...options, body });
  }
}

export class SelectionsClient {
  constructor(protected readonly routes: Resource) {}

  /**
   * List the fixed versions: who is behind, and which have ended.
   *
   * Needs the permission `ai_skill.get`.
   */
  fixedVersions(query?: wire.FixedVersionQuery, options?: CallOptions): Promise<wire.FixedVersionPage> {
    return this.routes.json('GET /v1/orgs/{org}/fixed-versions', { ...options, query });
  }

  /**
   * Read what is added to every selection.
   *
   * Needs the permission `ai_skill.get`.
   */
  getEveryone(options?: CallOptions): Promise<wire.EveryoneSelection> {
    return this.routes.json('GET /v1/orgs/{org}/everyone', { ...options });
  }

  /**
   * Read a project's selection and fixed versions.
   *
   * Needs the permission `ai_skill.get`.
   */
  getProject(name: string, options?: CallOptions): Promise<wire.ProjectSelection> {
    return this.routes.json('GET /v1/orgs/{org}/projects/{name}', { ...options, params: { name } });
  }

  /**
   * Tell what a selection would serve, and what that costs against each client's budget.
   *
   * Nothing changes. The saved fixed versions apply.
   *
   * Needs the permission `ai_skill.get`.
   */
  preview(body: wire.SelectionPreviewRequest = {}, options?: WriteOptions): Promise<wire.SelectionPreview> {
    return this.routes.json('POST /v1/orgs/{org}/selections/preview', { ...options, body });
  }

  /**
   * Replace what is added to every selection.
   *
   * Needs the permission `org.admin`.
   */
  saveEveryone(body: wire.EveryoneRequest, options?: WriteOptions): Promise<wire.EveryoneReceipt> {
    return this.routes.json('PUT /v1/orgs/{org}/everyone', { ...options, body });
  }

  /**
   * Change a project's selection and fixed versions.
   *
   * A field that is left out stays as it is, and null clears it.
   *
   * Needs the permission `org.admin`.
   */
  saveProject(
    name: string,
    body: wire.ProjectRequest = {},
    options?: WriteOptions,
  ): Promise<wire.ProjectReceipt> {
    return this.routes.json('PUT /v1/orgs/{org}/projects/{name}', { ...options, params: { name }, body });
  }

  /**
   * Tell what a person, key or team was served, why, and who allowed it.
   *
   * Needs the permission `history.read`.
   */
  served(query?: wire.ServedQuery, options?: CallOptions): Promise<wire.ServedReport> {
    return this.routes.json('GET /v1/orgs/{org}/served', { ...options, query });
  }
}

export class SignInClient {
  constructor(protected readonly routes: Resource) {}

  /**
   * Collect the CLI's token, once its login is confirmed.
   *
   * Needs no token.
   */
  collectDeviceToken(
    deviceCode: wire.DeviceCodeRequest['deviceCode'],
    options?: WriteOptions,
  ): Promise<wire.DeviceToken> {
    return this.routes.json('POST /v1/device-logins/token', { ...options, body: { deviceCode } });
  }

  /**
   * Make a link that signs one browser in as the caller, within five minutes.
   *
   * Needs any key, or the operator's token.
   */
  createLink(options?: WriteOptions): Promise<wire.SignInLink> {
    return this.routes.json('POST /v1/sign-in-links', { ...options });
  }

  /**
   * Confirm or refuse a CLI's login.
   *
   * Needs any key.
   */
  decideDeviceLogin(
    userCode: wire.DeviceDecisionRequest['userCode'],
    confirm: wire.DeviceDecisionRequest['confirm'],
    options?: WriteOptions,
  ): Promise<wire.DeviceRequest> {
    return this.routes.json('POST /v1/device-logins/decide', { ...options, body: { userCode, confirm } });
  }

  /**
   * Allow or refuse an MCP client.
   *
   * Only with a browser's session.
   *
   * Needs any key.
   */
  decideMcpConsent(
    query: wire.McpConsentRequest['query'],
    allow: wire.McpConsentRequest['allow'],
    options?: WriteOptions,
  ): Promise<wire.McpConsent> {
    return this.routes.json('POST /v1/mcp-consents/decide', { ...options, body: { query, allow } });
  }

  /**
   * Tell which MCP client asks for what.
   *
   * Only with a browser's session.
   *
   * Needs any key.
   */
  describeMcpConsent(
    query: wire.McpAuthorizationRequest['query'],
    options?: WriteOptions,
  ): Promise<wire.McpAuthorization> {
    return this.routes.json('POST /v1/mcp-consents/describe', { ...options, body: { query } });
  }

  /**
   * Sign out: end the browser's session, or the CLI's.
   *
   * Needs any key, or the operator's token.
   */
  end(options?: WriteOptions): Promise<wire.SessionEnd> {
    return this.routes.json('DELETE /v1/session', { ...options });
  }

  /**
   * Tell which machine waits under a code.
   *
   * Needs any key.
   */
  findDeviceLogin(
    userCode: wire.UserCodeRequest['userCode'],
    options?: WriteOptions,
  ): Promise<wire.DeviceRequest> {
    return this.routes.json('POST /v1/device-logins/find', { ...options, body: { userCode } });
  }

  /**
   * Exchange the provider's response for a session.
   *
   * Needs no token.
   */
  finishSso(
    org: string,
    query: wire.SsoFinishRequest['query'],
    options?: WriteOptions,
  ): Promise<wire.SsoFinish> {
    return this.routes.json('POST /v1/orgs/{org}/sso/finish', {
      ...options,
      params: { org },
      body: { query },
    });
  }

  /**
   * List the caller's own sessions.
   *
   * Needs any key, or the operator's token.
   */
  listSessions(query?: wire.PageQuery, options?: CallOptions): Promise<wire.SessionPage> {
    return this.routes.json('GET /v1/sessions', { ...options, query });
  }

  /**
   * End one of the caller's own sessions.
   *
   * Needs any key, or the operator's token.
   */
  revokeSession(id: string, options?: WriteOptions): Promise<wire.SessionEnd> {
    return this.routes.json('DELETE /v1/sessions/{id}', { ...options, params: { id } });
  }

  /**
   * Tell who is signed in.
   *
   * Needs any key, or the operator's token.
   */
  session({ idle, ...options }: CallOptions & Pick<{ idle?: boolean }, 'idle'> = {}): Promise<wire.Session> {
    return this.routes.json('GET /v1/session', { ...options, query: { idle } });
  }

  /**
   * Sign a browser in, with a key or a link.
   *
   * Sets an HttpOnly cookie, which routes that take a key accept in its place.
   *
   * Needs no token.
   */
  start(body: wire.SignInRequest = {}, options?: WriteOptions): Promise<wire.Session> {
    return this.routes.json('POST /v1/session', { ...options, body });
  }

  /**
   * Begin a CLI's login.
   *
   * Needs no token.
   */
  startDeviceLogin(
    client: wire.DeviceLoginRequest['client'],
    options?: WriteOptions,
  ): Promise<wire.DeviceLogin> {
    return this.routes.json('POST /v1/device-logins', { ...options, body: { client } });
  }

  /**
   * Begin a browser's single sign-on.
   *
   * Needs no token.
   */
  startSso(
    org: string,
    next?: wire.SsoStartRequest['next'],
    { otherAccount, ...options }: WriteOptions & Pick<wire.SsoStartRequest, 'otherAccount'> = {},
  ): Promise<wire.SsoStart> {
    return this.routes.json('POST /v1/orgs/{org}/sso/start', {
      ...options,
      params: { org },
      body: { next, otherAccount },
    });
  }
}

export class SkillsClient {
  constructor(protected readonly routes: Resource) {}

  /**
   * Approve the held version, by its digest.
   *
   * Needs the permission `skill.approve`.
   */
  approve(key: string, body: wire.Approval, options?: WriteOptions): Promise<wire.SkillReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/skills/{key}/approve', {
      ...options,
      params: { key },
      body,
    });
  }

  /**
   * Approve several held versions, each by its digest.
   *
   * Takes up to 100 items. Each has its own `result` or `problem`, as if it had been sent alone.
   *
   * Needs the permission `skill.approve`.
   */
  approveMany(body: wire.ApprovalsRequest, options?: WriteOptions): Promise<wire.DecisionResults> {
    return this.routes.json('POST /v1/orgs/{org}/batch/approvals', { ...options, body });
  }

  /**
   * Stop serving a skill that is no longer used.
   *
   * Needs the permission `ai_skill.set.mtd`.
   */
  archive(key: string, options?: WriteOptions): Promise<wire.SkillReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/skills/{key}/archive', { ...options, params: { key } });
  }

  /**
   * Call a tool.
   *
   * Each tool checks its own permission: `read_skill` needs `skill.use`.
   *
   * Needs any key.
   */
  callTool(name: string, body: object = {}, options?: WriteOptions): Promise<wire.ToolResult> {
    return this.routes.json('POST /v1/orgs/{org}/tools/{name}', { ...options, params: { name }, body });
  }

  /**
   * Compare two versions.
   *
   * Needs the permission `history.read`.
   */
  diff(key: string, query?: wire.DiffQuery, options?: CallOptions): Promise<wire.SkillDiff> {
    return this.routes.json('GET /v1/orgs/{org}/skills/{key}/diff', { ...options, params: { key }, query });
  }

  /**
   * Stop serving a skill; in a project or profile, switch a wider scope's off.
   *
   * Needs the permission `ai_skill.set.mtd`.
   */
  disable(key: string, options?: WriteOptions): Promise<wire.SkillReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/skills/{key}/disable', { ...options, params: { key } });
  }

  /**
   * End the alert for the uses of a recalled version so far.
   *
   * A use by another device or key raises it again.
   *
   * Needs the permission `skill.approve`.
   */
  dismissAlert(key: string, body: wire.Dismissal, options?: WriteOptions): Promise<wire.AlertDismissal> {
    return this.routes.json('POST /v1/orgs/{org}/skills/{key}/alert/dismiss', {
      ...options,
      params: { key },
      body,
    });
  }

  /**
   * Serve a skill again.
   *
   * Needs the permission `ai_skill.set.mtd`.
   */
  enable(key: string, options?: WriteOptions): Promise<wire.SkillReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/skills/{key}/enable', { ...options, params: { key } });
  }

  /**
   * List who loaded a skill, who downloaded it, and the devices that hold it.
   *
   * Needs the permission `history.read`.
   */
  exposure(key: string, query?: wire.ExposureQuery, options?: CallOptions): Promise<wire.ExposurePage> {
    return this.routes.json('GET /v1/orgs/{org}/skills/{key}/exposure', {
      ...options,
      params: { key },
      query,
    });
  }

  /**
   * Read a skill.
   *
   * Needs the permission `skill.use`.
   */
  get(key: string, query?: wire.SkillDetailQuery, options?: CallOptions): Promise<wire.SkillDetail> {
    return this.routes.json('GET /v1/orgs/{org}/skills/{key}', { ...options, params: { key }, query });
  }

  /**
   * Read the record of a version's latest audit.
   *
   * Needs the permission `history.read`.
   */
  getAuditRecord(key: string, query?: wire.VersionQuery, options?: CallOptions): Promise<wire.AuditRecord> {
    return this.routes.json('GET /v1/orgs/{org}/skills/{key}/audit', { ...options, params: { key }, query });
  }

  /**
   * Download a file as it was uploaded.
   *
   * Needs the permission `skill.use`.
   */
  getFile(key: string, path: string, query?: wire.VersionQuery, options?: CallOptions): Promise<Uint8Array> {
    return this.routes.bytes('GET /v1/orgs/{org}/skills/{key}/files/{path}', {
      ...options,
      params: { key, path },
      query,
    });
  }

  /**
   * Read what a reviewer is shown of a version, or was shown when it was decided.
   *
   * Needs the permission `history.read`.
   */
  getReview(key: string, query?: wire.ReviewQuery, options?: CallOptions): Promise<wire.ReviewDetail> {
    return this.routes.json('GET /v1/orgs/{org}/skills/{key}/review', { ...options, params: { key }, query });
  }

  /**
   * Read why several versions wait, without their files.
   *
   * Takes up to 100 items. Each has its own `result` or `problem`, as if it had been sent alone.
   *
   * Needs the permission `history.read`.
   */
  getReviews(body: wire.ReviewsRequest, options?: WriteOptions): Promise<wire.ReviewSummaries> {
    return this.routes.json('POST /v1/orgs/{org}/batch/reviews', { ...options, body });
  }

  /**
   * Read the details and the readiness of several skills, without their text and files.
   *
   * Takes up to 100 items. Each has its own `result` or `problem`, as if it had been sent alone.
   *
   * Needs the permission `skill.use`.
   */
  getSummaries(body: wire.SummariesRequest, options?: WriteOptions): Promise<wire.SkillSummaries> {
    return this.routes.json('POST /v1/orgs/{org}/batch/summaries', { ...options, body });
  }

  /**
   * Install every skill and plugin in a zip, .skill or tar.gz archive.
   *
   * Needs the permission `ai_skill.set`.
   */
  importArchive(
    body: Uint8Array,
    query?: wire.ImportQuery,
    options?: WriteOptions,
  ): Promise<wire.ImportReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/imports', { ...options, body, query });
  }

  /**
   * Tell who wrote, approved, fetched, loaded, recalled and removed a version, and when.
   *
   * Needs the permission `history.read`.
   */
  incident(key: string, query: wire.IncidentQuery, options?: CallOptions): Promise<wire.IncidentReport> {
    return this.routes.json('GET /v1/orgs/{org}/skills/{key}/incident', {
      ...options,
      params: { key },
      query,
    });
  }

  /**
   * List skills, and the uploads that were refused.
   *
   * Needs the permission `skill.use`.
   */
  list(query?: wire.SkillListQuery, options?: CallOptions): Promise<wire.SkillPage> {
    return this.routes.json('GET /v1/orgs/{org}/skills', { ...options, query });
  }

  /**
   * List the held versions with their findings, oldest first, and all else that waits for a reviewer.
   *
   * Needs the permission `history.read`.
   */
  listReviews(query?: wire.PageQuery, options?: CallOptions): Promise<wire.ReviewPage> {
    return this.routes.json('GET /v1/orgs/{org}/reviews', { ...options, query });
  }

  /**
   * List the tools that this key may call, with their schemas.
   *
   * Needs any key.
   */
  listTools({
    limit,
    cursor,
    ...options
  }: CallOptions & Pick<wire.PageQuery, 'limit' | 'cursor'> = {}): Promise<wire.ToolPage> {
    return this.routes.json('GET /v1/orgs/{org}/tools', { ...options, query: { limit, cursor } });
  }

  /**
   * List a skill's versions, oldest first.
   *
   * Needs the permission `history.read`.
   */
  listVersions(key: string, query?: wire.VersionListQuery, options?: CallOptions): Promise<wire.VersionPage> {
    return this.routes.json('GET /v1/orgs/{org}/skills/{key}/versions', {
      ...options,
      params: { key },
      query,
    });
  }

  /**
   * List a skill's waivers.
   *
   * Needs the permission `history.read`.
   */
  listWaivers(key: string, query?: wire.SkillPageQuery, options?: CallOptions): Promise<wire.WaiverPage> {
    return this.routes.json('GET /v1/orgs/{org}/skills/{key}/waivers', {
      ...options,
      params: { key },
      query,
    });
  }

  /**
   * List the served skills for a system prompt, within a budget.
   *
   * Needs the permission `skill.use`.
   */
  listing(query?: wire.ListingQuery, options?: CallOptions): Promise<string> {
    return this.routes.text('GET /v1/orgs/{org}/listing', { ...options, query });
  }

  /**
   * Protect a skill from being archived or removed.
   *
   * Needs the permission `ai_skill.set.mtd`.
   */
  pin(key: string, options?: WriteOptions): Promise<wire.SkillReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/skills/{key}/pin', { ...options, params: { key } });
  }

  /**
   * Tell what a recall would withdraw, and what would be served in its place.
   *
   * Needs the permission `skill.approve`.
   */
  previewRecall(
    key: string,
    version: wire.VersionRequest['version'],
    options?: CallOptions,
  ): Promise<wire.RecallPreview> {
    return this.routes.json('GET /v1/orgs/{org}/skills/{key}/recall-preview', {
      ...options,
      params: { key },
      query: { version },
    });
  }

  /**
   * Erase the files of a version that is not served.
   *
   * Its copies from a rename go too, and a bundle that holds it leaves the catalog.
   *
   * Needs the permission `org.admin`.
   */
  purge(key: string, body: wire.ReasonedVersionRequest, options?: WriteOptions): Promise<wire.PurgeReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/skills/{key}/purge', { ...options, params: { key }, body });
  }

  /**
   * Withdraw a version's bytes from the whole org, and serve the newest earlier approved version.
   *
   * Needs the permission `skill.approve`.
   */
  recall(
    key: string,
    body: wire.ReasonedVersionRequest,
    options?: WriteOptions,
  ): Promise<wire.RecallReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/skills/{key}/recall', { ...options, params: { key }, body });
  }

  /**
   * Reject the held version, and keep the served one.
   *
   * Needs the permission `skill.approve`.
   */
  reject(key: string, body: wire.Decision, options?: WriteOptions): Promise<wire.SkillReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/skills/{key}/reject', { ...options, params: { key }, body });
  }

  /**
   * Reject several held versions, each by its digest.
   *
   * Takes up to 100 items. Each has its own `result` or `problem`, as if it had been sent alone.
   *
   * Needs the permission `skill.approve`.
   */
  rejectMany(body: wire.RejectionsRequest, options?: WriteOptions): Promise<wire.DecisionResults> {
    return this.routes.json('POST /v1/orgs/{org}/batch/rejections', { ...options, body });
  }

  /**
   * Remove a skill, and keep its history.
   *
   * Needs the permission `ai_skill.del`.
   */
  remove(key: string, options?: WriteOptions): Promise<wire.SkillReceipt> {
    return this.routes.json('DELETE /v1/orgs/{org}/skills/{key}', { ...options, params: { key } });
  }

  /**
   * Record that a skill could not be sent.
   *
   * For a fault that only the client can see, such as a link. What the key serves does not change.
   *
   * Needs the permission `ai_skill.set`.
   */
  reportRefusal(key: string, body: wire.RefusalReport, options?: WriteOptions): Promise<wire.Receipt> {
    return this.routes.json('POST /v1/orgs/{org}/skills/{key}/refusals', {
      ...options,
      params: { key },
      body,
    });
  }

  /**
   * Serve an archived skill again.
   *
   * Needs the permission `ai_skill.set.mtd`.
   */
  restore(key: string, options?: WriteOptions): Promise<wire.SkillReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/skills/{key}/restore', { ...options, params: { key } });
  }

  /**
   * End a waiver.
   *
   * Needs the permission `skill.approve`.
   */
  revokeWaiver(key: string, finding: string, options?: WriteOptions): Promise<wire.Receipt> {
    return this.routes.json('DELETE /v1/orgs/{org}/skills/{key}/waivers/{finding}', {
      ...options,
      params: { key, finding },
    });
  }

  /**
   * Make a new version with an earlier one's content.
   *
   * Gives 201 for a new skill, 200 for a changed or unchanged one, and 202 for a version that is held.
   *
   * Needs the permission `ai_skill.set`.
   */
  rollback(
    key: string,
    version: wire.RollbackRequest['version'],
    { supersede, ...options }: WriteOptions & Pick<wire.RollbackRequest, 'supersede'> = {},
  ): Promise<wire.InstallReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/skills/{key}/rollback', {
      ...options,
      params: { key },
      body: { version, supersede },
    });
  }

  /**
   * Search the served skills by name, description and body, best first.
   *
   * Needs the permission `skill.use`.
   */
  search(query: wire.SearchQuery, options?: CallOptions): Promise<wire.SearchPage> {
    return this.routes.json('GET /v1/orgs/{org}/search', { ...options, query });
  }

  /**
   * Say which team owns a skill or a plugin, and whether it is restricted to that team.
   *
   * For the org's owners, and for the owners of the team that owns it now.
   *
   * Needs the permission `org.admin`.
   */
  setOwner(key: string, body: wire.OwnerRequest, options?: WriteOptions): Promise<wire.OwnerReceipt> {
    return this.routes.json('PUT /v1/orgs/{org}/skills/{key}/owner', { ...options, params: { key }, body });
  }

  /**
   * Say which team owns a plugin, with those of its skills that have no other owner.
   *
   * Needs the permission `org.admin`.
   */
  setPluginOwner(name: string, body: wire.OwnerRequest, options?: WriteOptions): Promise<wire.OwnerReceipt> {
    return this.routes.json('PUT /v1/orgs/{org}/plugins/{name}/owner', {
      ...options,
      params: { name },
      body,
    });
  }

  /**
   * End a skill's protection.
   *
   * Needs the permission `ai_skill.set.mtd`.
   */
  unpin(key: string, options?: WriteOptions): Promise<wire.SkillReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/skills/{key}/unpin', { ...options, params: { key } });
  }

  /**
   * Let a recalled version's bytes be installed again.
   *
   * Needs the permission `skill.approve`.
   */
  unrecall(
    key: string,
    body: wire.ReasonedVersionRequest,
    options?: WriteOptions,
  ): Promise<wire.LiftReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/skills/{key}/unrecall', {
      ...options,
      params: { key },
      body,
    });
  }

  /**
   * Install or update a skill or a plugin from its files.
   *
   * Gives 201 for a new skill, 200 for a changed or unchanged one, and 202 for a version that is held.
   *
   * Needs the permission `ai_skill.set`.
   */
  upload(key: string, body: wire.SkillUpload, options?: WriteOptions): Promise<wire.InstallReceipt> {
    return this.routes.json('PUT /v1/orgs/{org}/skills/{key}', { ...options, params: { key }, body });
  }

  /**
   * Install or update several skills from their files.
   *
   * Takes up to 100 items. Each has its own `result` or `problem`, as if it had been sent alone.
   *
   * Needs the permission `ai_skill.set`.
   */
  uploadMany(body: wire.UploadsRequest, options?: WriteOptions): Promise<wire.UploadResults> {
    return this.routes.json('POST /v1/orgs/{org}/batch/uploads', { ...options, body });
  }

  /**
   * Waive one warning, for as long as its text stays the same.
   *
   * Needs the permission `skill.approve`.
   */
  waive(key: string, body: wire.WaiverRequest, options?: WriteOptions): Promise<wire.Receipt> {
    return this.routes.json('POST /v1/orgs/{org}/skills/{key}/waivers', {
      ...options,
      params: { key },
      body,
    });
  }
}

export class SourcesClient {
  constructor(protected readonly routes: Resource) {}

  /**
   * Search the org's registry.
   *
   * An org without a registry is offered the built-in skills.
   *
   * Needs the permission `ai_skill.get`.
   */
  browse(query?: wire.BrowseQuery, options?: CallOptions): Promise<wire.OfferPage> {
    return this.routes.json('GET /v1/orgs/{org}/browse', { ...options, query });
  }

  /**
   * Compare a skill with its source.
   *
   * Needs the permission `ai_skill.get`.
   */
  check(key: string, options?: CallOptions): Promise<wire.SkillCheck> {
    return this.routes.json('GET /v1/orgs/{org}/skills/{key}/check', {
      timeoutMs: 900000,
      ...options,
      params: { key },
    });
  }

  /**
   * Compare every skill with its source.
   *
   * Needs the permission `ai_skill.get`.
   */
  checkAll(query?: wire.PageQuery, options?: CallOptions): Promise<wire.SkillCheckPage> {
    return this.routes.json('GET /v1/orgs/{org}/checks', { timeoutMs: 900000, ...options, query });
  }

  /**
   * Install the skills of a source.
   *
   * One skill gives 201 if it is new, 200 if it is changed or unchanged, and 202 if it is held. A source that holds many gives 200 with an `ImportReceipt`.
   *
   * Needs the permission `ai_skill.set`.
   */
  install(body: wire.SourceRequest, options?: WriteOptions): Promise<wire.SourceReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/skills', { timeoutMs: 900000, ...options, body });
  }

  /**
   * Fetch a skill from its source again.
   *
   * Equal content adds no version. A version that is held gives 202.
   *
   * Needs the permission `ai_skill.set`.
   */
  update(key: string, body: wire.UpdateRequest = {}, options?: WriteOptions): Promise<wire.InstallReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/skills/{key}/update', {
      timeoutMs: 900000,
      ...options,
      params: { key },
      body,
    });
  }

  /**
   * Update all of the scope's skills that came from a repository or a registry.
   *
   * Needs the permission `ai_skill.set`.
   */
  updateAll(body: wire.UpdateRequest = {}, options?: WriteOptions): Promise<wire.UpdateReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/updates', { timeoutMs: 900000, ...options, body });
  }
}

export class TeamsClient {
  constructor(protected readonly routes: Resource) {}

  /**
   * Read a team.
   *
   * Needs the permission `ai_skill.get`.
   */
  get(id: string, options?: CallOptions): Promise<wire.Team> {
    return this.routes.json('GET /v1/orgs/{org}/teams/{id}', { ...options, params: { id } });
  }

  /**
   * List the teams.
   *
   * Needs the permission `ai_skill.get`.
   */
  list(query?: wire.PageQuery, options?: CallOptions): Promise<wire.TeamPage> {
    return this.routes.json('GET /v1/orgs/{org}/teams', { ...options, query });
  }

  /**
   * List the people who are in a team, by name or by a group.
   *
   * Needs the permission `ai_skill.get`.
   */
  people(id: string, query?: wire.PageQuery, options?: CallOptions): Promise<wire.TeamPersonPage> {
    return this.routes.json('GET /v1/orgs/{org}/teams/{id}/people', { ...options, params: { id }, query });
  }

  /**
   * Remove a team that nothing belongs to.
   *
   * Needs the permission `org.admin`.
   */
  remove(id: string, options?: WriteOptions): Promise<wire.Receipt> {
    return this.routes.json('DELETE /v1/orgs/{org}/teams/{id}', { ...options, params: { id } });
  }

  /**
   * Make or change a team.
   *
   * A field that is left out stays as it is, and null clears it. A team's owner may change all but its groups and handles.
   *
   * Needs the permission `org.admin`.
   */
  save(id: string, body: wire.TeamRequest = {}, options?: WriteOptions): Promise<wire.TeamReceipt> {
    return this.routes.json('PUT /v1/orgs/{org}/teams/{id}', { ...options, params: { id }, body });
  }
}

export class WebhooksClient {
  constructor(protected readonly routes: Resource) {}

  /**
   * Add a webhook.
   *
   * The response holds its signing secret, which is not shown again.
   *
   * Needs the permission `org.admin`.
   */
  create(body: wire.WebhookRequest, options?: WriteOptions): Promise<wire.WebhookWithSecret> {
    return this.routes.json('POST /v1/orgs/{org}/webhooks', { ...options, body });
  }

  /**
   * Read the delivery log, newest first.
   *
   * Needs the permission `org.admin`.
   */
  deliveries(
    id: string,
    query?: wire.WebhookDeliveryQuery,
    options?: CallOptions,
  ): Promise<wire.WebhookDeliveryPage> {
    return this.routes.json('GET /v1/orgs/{org}/webhooks/{id}/deliveries', {
      ...options,
      params: { id },
      query,
    });
  }

  /**
   * Stop sending, and cancel what waits.
   *
   * Needs the permission `org.admin`.
   */
  disable(id: string, options?: WriteOptions): Promise<wire.WebhookReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/webhooks/{id}/disable', { ...options, params: { id } });
  }

  /**
   * Send what happens from now on.
   *
   * Needs the permission `org.admin`.
   */
  enable(id: string, options?: WriteOptions): Promise<wire.WebhookReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/webhooks/{id}/enable', { ...options, params: { id } });
  }

  /**
   * Read a webhook, without its secret.
   *
   * Needs the permission `org.admin`.
   */
  get(id: string, options?: CallOptions): Promise<wire.WebhookStatus> {
    return this.routes.json('GET /v1/orgs/{org}/webhooks/{id}', { ...options, params: { id } });
  }

  /**
   * List the webhooks.
   *
   * Needs the permission `org.admin`.
   */
  list(query?: wire.PageQuery, options?: CallOptions): Promise<wire.WebhookPage> {
    return this.routes.json('GET /v1/orgs/{org}/webhooks', { ...options, query });
  }

  /**
   * Queue a delivery again, under the same id.
   *
   * Needs the permission `org.admin`.
   */
  redeliver(id: string, delivery: string, options?: WriteOptions): Promise<wire.WebhookDeliveryReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/webhooks/{id}/deliveries/{delivery}/redeliver', {
      ...options,
      params: { id, delivery },
    });
  }

  /**
   * Remove a webhook and its deliveries.
   *
   * Needs the permission `org.admin`.
   */
  remove(id: string, options?: WriteOptions): Promise<wire.Receipt> {
    return this.routes.json('DELETE /v1/orgs/{org}/webhooks/{id}', { ...options, params: { id } });
  }

  /**
   * Replace the signing secret.
   *
   * Needs the permission `org.admin`.
   */
  rotate(
    id: string,
    body: wire.RotationRequest = {},
    options?: WriteOptions,
  ): Promise<wire.WebhookWithSecret> {
    return this.routes.json('POST /v1/orgs/{org}/webhooks/{id}/rotate', { ...options, params: { id }, body });
  }

  /**
   * Send a ping, and wait for its result.
   *
   * A ping that fails is a 200 too, with the status `failed`.
   *
   * Needs the permission `org.admin`.
   */
  test(id: string, options?: WriteOptions): Promise<wire.WebhookDeliveryReceipt> {
    return this.routes.json('POST /v1/orgs/{org}/webhooks/{id}/test', { ...options, params: { id } });
  }

  /**
   * Change a webhook's URL, name, topics, format or team.
   *
   * Needs the permission `org.admin`.
   */
  update(id: string, body: wire.WebhookPatch = {}, options?: WriteOptions): Promise<wire.WebhookReceipt> {
    return this.routes.json('PATCH /v1/orgs/{org}/webhooks/{id}', { ...options, params: { id }, body });
  }
}
