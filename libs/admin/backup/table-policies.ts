// What a back-up does with each table. The types require a line for every table that the migrations make.
import type { Row } from '#libs/formats/backup-format';
import type { TableName } from '#libs/infra/platform';

interface TablePolicy {
  /** What an owner's back-up holds in plain text: only what the API shows an owner too. The rest is sealed. */
  plain?: true | ((row: Row, column: string) => boolean);
  /** An org with a row here is in use, though its log may not show that. */
  showsUse?: true;
  /** A condition in SQL, if only some rows are backed up. */
  only?: string;
  onConflict?: string;
}

/** The last three hold credentials, which are encrypted already. A new kind of blob is sealed. */
export const PLAIN_HOLDER = /^(skill|key|link|follow|person|team|connections|sso|webhook)\//;

/** What routing counts. With these alone, a run is as an erasure leaves it. */
const PLAIN_IN_RUNS = new Set(
  'seq finished_at ingested_at duration_ms routed held_secret id outcome basis family workspace provider model'.split(
    ' ',
  ),
);

/** Primary data, in the order in which it is restored. Columns are read from the database. */
const POLICIES = {
  events: { plain: true },
  // A blob is plain if one of its holds is.
  blobs: {},
  blob_holds: { plain: ({ holder }) => PLAIN_HOLDER.test(String(holder)) },
  audit_records: { plain: true },
  follow_polls: { plain: true },
  uses: { plain: true },
  use_totals: { plain: true },
  use_set_versions: { plain: true },
  use_sets: { plain: true },
  use_set_totals: { plain: true },
  use_gaps: { plain: true },
  // Restoring `uses` counts the days that it still has. The back-up's own counts go further back, and win.
  daily_loads: { plain: true, onConflict: 'ON CONFLICT (org_id, day) DO UPDATE SET loads = excluded.loads' },
  daily_skill_loads: {
    plain: true,
    onConflict: 'ON CONFLICT (org_id, day, scope, key, set_digest) DO UPDATE SET loads = excluded.loads',
  },
  device_reports: { plain: true },
  device_removals: { plain: true },
  run_heads: { plain: true, showsUse: true },
  runs: { plain: (_row, column) => PLAIN_IN_RUNS.has(column) },
  // Whoever can guess a name can work out its pseudonym.
  run_skills: { plain: (_row, column) => !column.endsWith('subject') },
  route_totals: { plain: true },
  version_outcomes: { plain: true },
  daily_outcomes: { plain: true },
  // The API shows no one person's figures.
  holdout_runs: {},
  holdout_totals: {},
  hook_turns: { showsUse: true },
  memory_heads: { plain: true },
  memory_notes: { showsUse: true },
  memory_index: {},
  searches: {},
  lessons: {},
  lesson_heads: { plain: true },
  synthesis_passes: { plain: true },
  write_errors: { plain: true },
  curator_runs: { plain: true },
  automation_heads: { plain: true },
  automation_plans: { plain: true },
  // An execution without an automation brings its own prompt, and no list shows it.
  automation_runs: { plain: ({ task }) => task === null || 'evals' in Object(task), showsUse: true },
  pull_runners: { plain: true },
  // Without its checkpoint, a projection is replayed and a reactor runs once more. The outbox would send all again.
  checkpoints: { plain: true, only: `follower = 'webhooks' AND live` },
  webhook_lanes: { plain: true },
  webhook_deliveries: { plain: true },
} satisfies Partial<Record<TableName, TablePolicy>>;

export const BACKED_UP: readonly string[] = Object.keys(POLICIES);

export const policyOf = (table: string): TablePolicy =>
  (POLICIES as Record<string, TablePolicy>)[table] ?? {};

/** Why each of the others is not. */
export const LEFT_OUT: Record<Exclude<TableName, keyof typeof POLICIES>, string> = {
  heads: "The org's record in the back-up gives it.",
  catalog: 'The restore replays it.',
  activity: 'Workers replay it.',
  review_queue: 'Workers replay it.',
  skill_vectors: 'Workers make them again.',
  git_commits: 'Without them, a fetch gets the whole pack once.',
  git_pages: 'They belong to `git_commits`.',
  pending_orgs: 'A new head marks its org.',
  replies: 'They last a day, and would vouch for writes that the restore has undone.',
  install_jobs: 'What they have installed is in the log, and a restore must not run them again.',
  install_uploads: 'They last until their job ends.',
  sessions: 'A restore must not sign anyone back in.',
  member_confirmations: 'Refresh tokens stay where they were issued. Members sign in again.',
  oauth_tokens: 'They end with their sessions.',
  sign_in_codes: 'They last minutes.',
  arriving_credentials: 'They last from the commit of a restore until its end.',
  backup_roots: 'They belong to the installation, and open the back-ups of every org.',
  use_recorders: 'They belong to the installation. The gaps that they show are copied to the org first.',
  erased_agents: 'They matter only to the uses that a running node holds.',
  org_removals: 'A deleted org is in no back-up.',
};
