/** Every stable error code, with the HTTP status that carries it. */
export const ERROR_STATUS = {
  invalid_request: 400,
  invalid_json: 400,
  invalid_key: 400,
  invalid_cursor: 400,
  nesting_too_deep: 400,
  unauthorized: 401,
  forbidden: 403,
  four_eyes: 403,
  feature_disabled: 403,
  not_found: 404,
  method_not_allowed: 405,
  slug_taken: 409,
  key_conflict: 409,
  source_conflict: 409,
  draft_incomplete: 409,
  stale_digest: 409,
  version_served: 409,
  pinned: 409,
  recalled: 409,
  audit_incomplete: 409,
  evals_required: 409,
  purged: 410,
  precondition_failed: 412,
  body_too_large: 413,
  too_many_files: 413,
  skill_too_large: 413,
  frontmatter_too_large: 413,
  archive_too_large: 413,
  unsupported_media_type: 415,
  idempotency_mismatch: 422,
  audit_blocked: 422,
  unsupported_source: 422,
  invalid_archive: 422,
  invalid_path: 422,
  duplicate_path: 422,
  symlink_not_allowed: 422,
  special_file: 422,
  missing_skill_file: 422,
  skill_file_unreadable: 422,
  parse_error: 422,
  invalid_field: 422,
  invalid_plugin: 422,
  invalid_suite: 422,
  missing_description: 422,
  empty_body: 422,
  reference_path_traversal: 422,
  reference_missing: 422,
  invalid_source: 422,
  source_not_allowed: 403,
  drift: 409,
  held_by_another: 409,
  invalid_url: 422,
  url_credentials_forbidden: 422,
  ssrf_blocked: 422,
  input_too_large: 413,
  dns_failed: 424,
  redirect_limit: 424,
  redirect_loop: 424,
  http_status: 424,
  network_error: 424,
  fetch_timeout: 424,
  source_unauthorized: 424,
  source_not_found: 424,
  ref_not_found: 424,
  invalid_repository: 424,
  scope_unavailable: 400,
  not_agent_authored: 403,
  no_match: 422,
  ambiguous_match: 422,
  conflict: 409,
  confirmation_mismatch: 409,
  lease_lost: 409,
  limit_reached: 409,
  invalid_schedule: 422,
  invalid_timezone: 422,
  invalid_manifest: 422,
  manifest_too_large: 413,
  unsupported_format: 422,
  unsupported_version: 422,
  unsupported_automation_kind: 422,
  unsupported_fields: 422,
  invalid_id: 422,
  bundle_id_mismatch: 422,
  invalid_skills: 422,
  invalid_automations: 422,
  duplicate_skill: 422,
  bundle_limit_exceeded: 413,
  invalid_skill_path: 422,
  invalid_skill_layout: 422,
  archive_not_supported: 422,
  unsafe_file_type: 422,
  invalid_text: 422,
  command_policy_violation: 422,
  secret_value_not_allowed: 422,
  invalid_automation: 422,
  invalid_skill: 422,
  skill_audit_warning: 422,
  skill_audit_blocked: 422,
  invalid_references: 400,
  invalid_agent: 400,
  invalid_confirmation: 400,
  empty_source: 422,
  source_unavailable: 424,
  sso_failed: 424,
  invalid_backup: 422,
  backup_too_new: 422,
  backup_too_large: 413,
  backup_key_needed: 422,
  org_exists: 409,
  queue_full: 429,
  rate_limited: 429,
  quota_exceeded: 429,
  internal_error: 500,
  unavailable: 503,
} as const;

export type ErrorCode = keyof typeof ERROR_STATUS;

export interface FieldFault {
  /** Such as `auditLlm.model` or `files[2].path`. */
  field: string;
  /** Ends a sentence that begins with the field. */
  rule: string;
  min?: number;
  max?: number;
}

/** An error, as RFC 9457 describes it. Some codes add members, such as `audit` or `near`. */
export interface Problem {
  type: string;
  title: string;
  status: number;
  /** Stable, for programs. */
  code: string;
  /** The cause and the mend, for people. */
  detail: string;
  /** The start of `detail`, where its fix names a flag, a command or a field. */
  cause?: string;
  /** Tells apart the refusals that share a code. */
  reason?: string;
  /** The fields of the request that are wrong. */
  faults?: FieldFault[];
  [member: string]: unknown;
}

/** A refusal inside an answer that succeeded as a whole. */
export interface BriefProblem {
  code: ErrorCode;
  detail: string;
  cause?: string;
  reason?: string;
}
