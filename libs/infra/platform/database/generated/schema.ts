import type { ColumnType, Generated, GeneratedAlways } from 'kysely';

export interface Schema {
  activity: {
    org_id: string;
    generation: number;
    position: number;
    at: Date;
    type: string;
    actor: string;
    subject: string | null;
    scope: string | null;
    summary: string;
    reason_digest: string | null;
  };
  arriving_credentials: {
    org_id: string;
    sealed: string;
    arrived_at: Date;
  };
  audit_records: {
    org_id: string;
    fingerprint: string;
    blob: string;
  };
  automation_heads: {
    org_id: string;
    position: Generated<number>;
    retention_days: Generated<number>;
    seq: Generated<number>;
  };
  automation_plans: {
    org_id: string;
    automation_id: string;
    created_at: Date;
    basis: string;
    next_slot: Date | null;
    last_output: string | null;
  };
  automation_runs: {
    org_id: string;
    id: string;
    seq: number;
    automation_id: string | null;
    task: object | null;
    removed: Generated<boolean>;
    profile: string;
    triggered_by: string;
    scheduled_for: Date;
    attempt: number;
    missed_slots: number;
    status: string;
    ready_at: Date;
    timeout_ms: number;
    runner: string | null;
    dispatched_at: Date | null;
    deadline: Date | null;
    lease: string | null;
    leased_until: Date | null;
    started_at: Date | null;
    completed_at: Date | null;
    output: string | null;
    error: string | null;
    usage: object | null;
    suppressed: boolean;
    untold: boolean;
    retry_at: Date | null;
    forget_at: Date | null;
    due_at: GeneratedAlways<Date | null>;
  };
  backup_roots: {
    org_id: string;
    key_id: string;
    sealed: string;
  };
  blob_holds: {
    org_id: string;
    holder: string;
    digest: string;
  };
  blobs: {
    org_id: string;
    digest: string;
    bytes: Buffer;
    encoding: string | null;
  };
  catalog: {
    org_id: string;
    stream: string;
    from_position: number;
    to_position: number | null;
    kind: string;
    alias: string | null;
    entry: object | null;
    due_at: GeneratedAlways<number | null>;
  };
  checkpoints: {
    org_id: string;
    follower: string;
    live: Generated<boolean>;
    generation: Generated<number>;
    position: Generated<number>;
    stream: Generated<string>;
    parked_position: number | null;
    parked_error: string | null;
    attempts: Generated<number>;
    retry_at: Date | null;
    version: Generated<string>;
    due_at: Date | null;
  };
  curator_runs: {
    org_id: string;
    id: string;
    scope: string;
    started_at: Date;
    slot: Date | null;
    summary: string | null;
    run_json: string | null;
    report_md: string | null;
    lease: string | null;
    leased_until: Date | null;
  };
  daily_loads: {
    org_id: string;
    day: Date;
    loads: number;
  };
  daily_outcomes: {
    org_id: string;
    day: Date;
    outcome: string;
    runs: number;
  };
  daily_skill_loads: {
    org_id: string;
    day: Date;
    scope: string;
    key: string;
    set_digest: string;
    loads: number;
  };
  device_removals: {
    org_id: string;
    device_id: string;
    number: number;
    since: Date;
    removed_at: Date;
    expires_at: Date | null;
    places: number;
  };
  device_reports: {
    org_id: string;
    device_id: string;
    contact_at: Date;
    agents: string[];
    platform: string;
    client_version: string;
    client_sha256: string | null;
    spool_waiting: number;
    spool_dropped: number;
    fingerprint: string;
    copies: object;
    stamp: Generated<string>;
  };
  erased_agents: {
    org_id: string;
    name_hash: Buffer;
    position: number;
    erased_at: Generated<Date>;
  };
  events: {
    org_id: string;
    position: number;
    stream: string;
    stream_version: number;
    type: string;
    schema_version: number;
    at: Date;
    actor: string;
    data: string;
    hash: string;
  };
  follow_polls: {
    org_id: string;
    follow_id: string;
    commit: string | null;
    skills: Generated<string>;
    polled_at: Date | null;
    due_at: Date | null;
    failures: Generated<number>;
    error: string | null;
    lease: string | null;
    leased_until: Date | null;
    account: string | null;
    codeowners: string | null;
    is_pushed: Generated<boolean>;
    pushed_at: Date | null;
  };
  git_commits: {
    org_id: string;
    id: string;
    pages: string[];
    readers: string[];
    added_bytes: number;
    served_at: Date;
  };
  git_pages: {
    org_id: string;
    digest: string;
    bytes: Buffer;
  };
  heads: {
    org_id: string;
    slug: string;
    position: Generated<number>;
    hash: string;
    at: Generated<Date>;
    signature: string | null;
    catalog_position: Generated<number>;
    keys_position: Generated<number>;
    epoch: Generated<number>;
  };
  holdout_runs: {
    org_id: string;
    holdout_id: string;
    run_id: string;
    subject: string;
    held_out: boolean;
    fit: string;
    loaded: boolean;
    noted_at: Date;
    settles_at: Date;
  };
  holdout_totals: {
    org_id: string;
    holdout_id: string;
    subject: string;
    held_out: boolean;
    fit: string;
    runs: number;
    rated: number;
    successes: number;
    loaded: number;
    tokens: number;
    runs_with_tokens: number;
    duration_ms: number;
    runs_with_duration: number;
  };
  hook_turns: {
    org_id: string;
    key_id: string;
    id: string;
    session: string;
    agent_id: string | null;
    person: string | null;
    project: string | null;
    profile: string | null;
    opened_at: Date;
    due_at: Date;
    state: object;
  };
  install_jobs: {
    org_id: string;
    id: string;
    actor: string;
    task: string;
    task_digest: string;
    request_digest: string | null;
    created_at: Date;
    attempts: Generated<number>;
    done: Generated<number>;
    total: number | null;
    outcome: string | null;
    ended_at: Date | null;
    due_at: Date;
    lease: string | null;
    leased_until: Date | null;
  };
  install_uploads: {
    org_id: string;
    job_id: string;
    part: number;
    sealed: string;
  };
  lesson_heads: {
    org_id: string;
    run_seq: Generated<number>;
    last_place: Generated<number>;
    sweep_at: Date | null;
  };
  lessons: {
    org_id: string;
    run_seq: number;
    scope: string;
    key: string;
    search_id: string;
    version: number;
    place: number | null;
    model: string | null;
    vector: Buffer | null;
  };
  member_confirmations: {
    org_id: string;
    member_id: string;
    confirmed_at: Date;
    sealed_grant: string | null;
    check_at: Date;
    leased_until: Date | null;
    failing: Generated<boolean>;
    lease: string | null;
  };
  memory_heads: {
    org_id: string;
    indexed_seq: Generated<number>;
    last_place: Generated<number>;
    session_limit: number | null;
    swept_seq: Generated<number>;
    swept_at: Date;
  };
  memory_index: {
    org_id: string;
    place: number;
    ingested_at: Date | null;
    session: number | null;
    length: number;
    id: string;
    facets: ColumnType<string[], number[], number[]>;
    terms: ColumnType<string[], number[], number[]>;
    counts: number[];
  };
  memory_notes: {
    org_id: string;
    id: string;
    kind: string;
    owner: string;
    agent_id: string;
    project: string | null;
    session_key: string | null;
    title: string;
    content: string;
    meta: object | null;
    written_at: Date;
  };
  oauth_tokens: {
    org_id: string;
    digest: string;
    session_id: string;
    kind: string;
    binding: object | null;
    spent_at: Date | null;
    expires_at: Date;
  };
  org_removals: {
    org_id: string;
    started_at: Date;
  };
  pending_orgs: {
    org_id: string;
    source: string;
    mark: Generated<string>;
  };
  pull_runners: {
    org_id: string;
    profile: string;
    seen_at: Date;
  };
  replies: {
    org_id: string;
    key_digest: string;
    request_digest: string;
    sealed_reply: string;
    expires_at: Date;
  };
  review_queue: {
    org_id: string;
    generation: number;
    stream: string;
    position: number;
    scope: string;
    key: string;
    revision: object;
    submitted_by: string;
    submitted_at: Date;
    version: GeneratedAlways<number>;
  };
  route_totals: {
    org_id: string;
    family: string;
    workspace: string;
    provider: string;
    model: string;
    success: number;
    partial: number;
    failure: number;
    aborted: number;
    unknown: number;
    timed: number;
    duration_ms: number;
    last_at: Date;
  };
  run_heads: {
    org_id: string;
    seq: Generated<number>;
    active_at: Date;
    summed_seq: Generated<number>;
    routed_after: Generated<Date>;
    next_end: Date | null;
    judged_seq: Generated<number>;
    judge_day: Generated<Date>;
    judge_calls: Generated<number>;
  };
  run_skills: {
    org_id: string;
    run_seq: number;
    run_id: string;
    scope: string;
    key: string;
    version: number;
    subject: string | null;
    caller_subject: string | null;
    teams: string[];
    started_at: Date;
    finished_at: Date;
    ingested_at: Date;
    outcome: string;
    basis: string | null;
    tokens: number | null;
    duration_ms: number | null;
  };
  runs: {
    org_id: string;
    seq: number;
    finished_at: Date;
    ingested_at: Date;
    duration_ms: number | null;
    routed: boolean;
    held_secret: boolean;
    id: string;
    outcome: string;
    family: string;
    workspace: string;
    provider: string;
    model: string;
    agent_id: string | null;
    person: string | null;
    provenance: string | null;
    owner: string | null;
    session_key: string | null;
    project: string | null;
    prompt: string | null;
    answer: string | null;
    tools: object | null;
    meta: object | null;
    profile: string | null;
    tokens: object | null;
    basis: string | null;
    rated_at: Date | null;
    reporter: string | null;
    subject: string | null;
    caller_subject: string | null;
    late_change: string | null;
    steps: object | null;
    task: string | null;
  };
  searches: {
    org_id: string;
    id: string;
    asked_at: Date;
    holder: string;
    subject: string;
    actor: string;
    agent_id: string;
    project: string | null;
    profile: string | null;
    query: string;
    in_vain: boolean;
    model: string | null;
    vector: Buffer | null;
  };
  sessions: {
    org_id: string;
    id: string;
    token_digest: string;
    kind: string;
    actor: string;
    client: string;
    proven_at: Date;
    created_at: Date;
    last_used_at: Date;
    expires_at: Date;
    resource: string | null;
    client_id: string | null;
  };
  sign_in_codes: {
    org_id: string;
    digest: string;
    proof: object | null;
    user_code: string | null;
    client: string | null;
    address: string | null;
    created_at: Date;
    expires_at: Date;
  };
  skill_vectors: {
    org_id: string;
    recipe: string;
    id: string;
    dimensions: number;
    vectors: Buffer;
    stored_at: Generated<Date>;
  };
  synthesis_passes: {
    org_id: string;
    watermark: string;
    ended_at: Date;
  };
  use_gaps: {
    org_id: string;
    cause: string;
    from_at: Date | null;
    to_at: Date;
  };
  use_recorders: {
    org_id: string;
    id: string;
    seen_at: Date;
    missed_at: Date | null;
    behind: object;
  };
  use_set_totals: {
    org_id: string;
    kind: string;
    set_digest: string;
    agent_id: string;
    channel: string;
    count: number;
    first_at: Date;
    last_at: Date;
  };
  use_set_versions: {
    org_id: string;
    number: number;
    scope: string;
    key: string;
    version: number;
    digest: string;
  };
  use_sets: {
    org_id: string;
    digest: string;
    numbers: string;
  };
  use_totals: {
    org_id: string;
    scope: string;
    key: string;
    version: number;
    agent_id: string;
    kind: string;
    digest: string;
    channels: string[];
    count: number;
    first_at: Date;
    last_at: Date;
  };
  uses: {
    org_id: string;
    day: Date;
    id: string;
    kind: string;
    channel: string;
    scope: string | null;
    key: string | null;
    version: number | null;
    digest: string;
    agent_id: string;
    actor: string;
    count: number;
    first_at: Date;
    last_at: Date;
    size: Generated<number>;
  };
  version_outcomes: {
    org_id: string;
    scope: string;
    key: string;
    version: number;
    success: number;
    partial: number;
    failure: number;
    aborted: number;
    unknown: number;
    last_at: Date;
    unchecked: Generated<boolean>;
    by_person: Generated<number>;
    by_reply: Generated<number>;
    by_check: Generated<number>;
    by_judge: Generated<number>;
  };
  webhook_deliveries: {
    org_id: string;
    webhook_id: string;
    id: string;
    seq: GeneratedAlways<number>;
    topic: string;
    occurred_at: Date;
    data: object;
    run_text: object | null;
    agent_id: string | null;
    forget_at: Date | null;
    status: string;
    tries: number;
    attempts: object;
    next_attempt_at: Date | null;
    expires_at: Date;
    tidy_at: GeneratedAlways<Date | null>;
  };
  webhook_lanes: {
    org_id: string;
    webhook_id: string;
    due_at: Date | null;
    lease: string | null;
    rests_until: Date | null;
    failing_since: Date | null;
    leased_until: Date | null;
  };
  write_errors: {
    org_id: string;
    scope: string;
    key: string;
    version: number;
    count: number;
  };
}

/** Every table, sequence and routine that the migrations make. */
export const OBJECT_NAMES = [
  'activity',
  'add_uses_partition',
  'append_batch',
  'append_batches',
  'arriving_credentials',
  'audit_records',
  'automation_heads',
  'automation_plans',
  'automation_runs',
  'backup_roots',
  'blob_holds',
  'blobs',
  'catalog',
  'checkpoints',
  'close_org',
  'count_daily_loads',
  'count_daily_outcomes',
  'count_skill_loads',
  'curator_runs',
  'current_org',
  'daily_loads',
  'daily_outcomes',
  'daily_skill_loads',
  'demand_org',
  'demand_purged',
  'device_removals',
  'device_reports',
  'drop_uses_partitions',
  'enter_org',
  'erased_agents',
  'events',
  'find_git_commits',
  'follow_polls',
  'git_commits',
  'git_pages',
  'hash_of_agent',
  'heads',
  'holdout_runs',
  'holdout_totals',
  'hook_turns',
  'install_jobs',
  'install_uploads',
  'isolate_by_org',
  'keep_private',
  'lesson_heads',
  'lessons',
  'lock_of_org',
  'lock_of_uses',
  'mark_pending',
  'member_confirmations',
  'memory_heads',
  'memory_index',
  'memory_notes',
  'note_late_change',
  'note_lost_run',
  'number_use_versions',
  'oauth_tokens',
  'org_removals',
  'org_tables',
  'pending_orgs',
  'pull_runners',
  'purge_org',
  'read_blob_chunk',
  'read_blobs_with_encodings',
  'read_git_pages',
  'read_heads',
  'read_stream_page',
  'read_stream_pages',
  'record_runs',
  'record_uses',
  'replies',
  'review_queue',
  'revise_runs',
  'route_totals',
  'run_heads',
  'run_skills',
  'runs',
  'searches',
  'sessions',
  'settle_orgs',
  'sign_in_codes',
  'skill_vectors',
  'store_changed_use_set',
  'store_git_commit',
  'store_use_set',
  'stored_use_sets',
  'sum_new_runs',
  'swap_turns',
  'synthesis_passes',
  'take_org',
  'tie_to_org',
  'trim_git_commits',
  'unlearn_run',
  'unsettle_orgs',
  'upgrade_catalogs',
  'use_gaps',
  'use_recorders',
  'use_set_totals',
  'use_set_versions',
  'use_sets',
  'use_totals',
  'uses',
  'version_outcomes',
  'webhook_deliveries',
  'webhook_deliveries_seq_seq',
  'webhook_lanes',
  'write_errors',
];
