import { ApiError } from '#libs/client';
import type { Audit, InstallReceipt } from '#libs/contracts';

export function describeReceipt({ version, state, change }: InstallReceipt): string {
  if (state === 'pending') return `Version ${version} is held for review.`;
  if (change === 'unchanged') return 'Nothing differs, so no version was added.';
  return state === 'active'
    ? `Version ${version} is now served.`
    : `Version ${version} is saved. The skill is ${state}.`;
}

export const hasCode = (error: unknown, code: string): error is ApiError =>
  error instanceof ApiError && error.code === code;

/** The audit that came with a refusal, if it was the cause. */
export const blockingAudit = (error: unknown): Audit | undefined =>
  hasCode(error, 'audit_blocked') ? (error.problem.audit as Audit | undefined) : undefined;
