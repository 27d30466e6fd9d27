export {
  auditBundle,
  auditFingerprint,
  auditUnfinished,
  inspectBundle,
  isUnfinished,
  NO_CAPABILITIES,
  lintFailure,
  verdictOf,
} from './audit.js';
export { domainsNamedIn, domainsOf, NO_REACH, widening } from './capabilities/reach.js';
export { labelOfUnit } from './domains/domain-list.js';
export { installerAddress } from './domains/installers.js';
export { unitOf } from './domains/unit.js';
export { findingId, formatFinding, sortFindings } from './findings.js';
export { forOneAudit } from './readers/once.js';
export { auditedText, documentOf } from './readers/source.js';
export { holdsSecret, redact, type Redacted } from './redact.js';
export { MARK, redactionsIn, type Redaction } from './redactions.js';
export { mayHoldSecret } from './secrets/wording.js';
export { RULES } from './rules/index.js';
export { parseShell } from './shell/parse.js';
export { labelOf } from './labels.js';
