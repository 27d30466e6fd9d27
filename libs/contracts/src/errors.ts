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
  stale_digest: 409,
  version_served: 409,
  pinned: 409,
  recalled: 409,
  audit_incomplete: 409,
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
  missing_description: 422,
  empty_body: 422,
  reference_path_traversal: 422,
  reference_missing: 422,
  invalid_source: 422,
  source_not_allowed: 403,
  drift: 409,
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
  queue_full: 429,
  internal_error: 500,
  unavailable: 503,
} as const;

export type ErrorCode = keyof typeof ERROR_STATUS;

/** An error, as RFC 9457 describes it. Some codes add members, such as `audit` or `near`. */
export interface Problem {
  type: string;
  title: string;
  status: number;
  /** Stable, for programs. */
  code: string;
  /** The cause and the mend, for people. */
  detail: string;
  [member: string]: unknown;
}
