export {
  auditBundle,
  auditFingerprint,
  auditUnfinished,
  isUnfinished,
  lintFailure,
  type AuditOptions,
} from './audit.js';
export { formatFinding } from './findings.js';
export { redact } from './redact.js';
