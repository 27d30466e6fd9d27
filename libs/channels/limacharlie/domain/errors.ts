import {
  HIVE_NAME,
  type Audit,
  type ErrorCode,
  type HiveError,
  type HoldReason,
  type InstallReceipt,
} from '#libs/shared/contracts';
import { Refusal, truncate } from '#libs/shared/kernel';

const STATUS = {
  INVALID_REQUEST: 400,
  INVALID_CURSOR: 400,
  UNAUTHORIZED: 400,
  RECORD_NOT_FOUND: 400,
  RECORD_EXISTS: 400,
  ETAG_MISMATCH: 400,
  HELD_FOR_APPROVAL: 400,
  RECALLED: 400,
  KEY_CONFLICT: 409,
  RECORD_TOO_LARGE: 413,
  HIVE_LISTING_TOO_LARGE: 413,
  AUDIT_BLOCKED: 422,
  RATE_LIMITED: 429,
  INTERNAL_ERROR: 500,
  UNAVAILABLE: 503,
} as const;

type HiveCode = keyof typeof STATUS;

/** Any other refusal of the core is an invalid request here. */
const CORE_CODES: Partial<Record<ErrorCode, HiveCode>> = {
  unauthorized: 'UNAUTHORIZED',
  forbidden: 'UNAUTHORIZED',
  invalid_cursor: 'INVALID_CURSOR',
  recalled: 'RECALLED',
  key_conflict: 'KEY_CONFLICT',
  body_too_large: 'RECORD_TOO_LARGE',
  skill_too_large: 'RECORD_TOO_LARGE',
  audit_blocked: 'AUDIT_BLOCKED',
  queue_full: 'RATE_LIMITED',
  rate_limited: 'RATE_LIMITED',
  quota_exceeded: 'RATE_LIMITED',
  internal_error: 'INTERNAL_ERROR',
  unavailable: 'UNAVAILABLE',
};

const FINDINGS_NAMED = 3;

/** A refusal that only this protocol has. */
export class HiveRefusal extends Refusal {
  constructor(
    readonly hiveCode: HiveCode,
    message: string,
  ) {
    super('invalid_request', message);
  }
}

export const invalid = (message: string): Refusal => new HiveRefusal('INVALID_REQUEST', message);

export const noSuchRecord = (orgId: string, key: string): Refusal =>
  new HiveRefusal('RECORD_NOT_FOUND', `record name '${HIVE_NAME}:${orgId}:${key}'`);

function nameFindings({ verdict, findings }: Audit): string {
  const decisive = findings.filter(({ severity }) => severity === verdict);
  const named = decisive
    .slice(0, FINDINGS_NAMED)
    .map(({ rule, path, line }) => `${rule} at ${truncate(path, 80)}:${line}`);
  return (
    named.join(', ') + (decisive.length > named.length ? ` and ${decisive.length - named.length} more` : '')
  );
}

export type Held = Pick<InstallReceipt, 'audit' | 'heldFor'>;

const HELD_AS: Record<Exclude<HoldReason, 'warnings'>, string> = {
  runs_unasked: "a plugin's hooks or servers use its files",
  new_domain: "it names a domain that this org's approved skills never had",
  new_hook: 'it adds a hook or a ! command',
  wider_tools: 'it widens allowed-tools',
  policy: 'this org reviews every change',
  agent_write: 'an agent wrote these files',
  after_recall: 'it follows a recalled version',
  rejected: 'these files were rejected or taken back before',
  confidential: 'the skill is confidential',
  proposal: 'it is a proposal, as you may not change this skill',
  evals: 'this org demands passing evals, which "skillhive skill eval" runs',
  weaker_evals: "its evals ask less than the served version's",
};

/** Without `hold`, it says nothing of the held data. */
export function held(key: string, hold?: Held): Refusal {
  const causes = hold?.heldFor?.map((reason) =>
    reason === 'warnings' ? nameFindings(hold.audit) : HELD_AS[reason],
  );
  const cause = causes ? `: ${causes.join('; ')}` : '';
  return new HiveRefusal(
    'HELD_FOR_APPROVAL',
    `saved, not live${cause}. A reviewer runs: skillhive skill approve ${key}`,
  );
}

export const blocked = (audit: Audit): Refusal =>
  new HiveRefusal('AUDIT_BLOCKED', `not saved: ${nameFindings(audit)}. Mend the record and set it again`);

export function toHiveError(refusal: Refusal): { status: number; body: HiveError } {
  const code =
    refusal instanceof HiveRefusal ? refusal.hiveCode : (CORE_CODES[refusal.code] ?? 'INVALID_REQUEST');
  // Clients fetch a new token on 401, which would not help with a missing permission.
  const status = refusal.code === 'unauthorized' ? 401 : STATUS[code];
  const retry = status === 429 || status === 503;
  return {
    status,
    body: { error: `lc_error_code:${code} - ${refusal.message}`, error_code: code, retry, data: {} },
  };
}
