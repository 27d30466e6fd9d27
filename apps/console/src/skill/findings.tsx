import type { Audit } from '#libs/contracts';
import { StatusTag } from '../ui/tones.js';

export function AuditFindings({ audit }: { audit: Audit }) {
  return <StatusTag status={audit.verdict} />;
}
