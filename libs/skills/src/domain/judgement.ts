import { verdictOf } from '#libs/audit';
import type { Audit, Capabilities, Finding } from '#libs/contracts';

/** They say that a check did not happen. Waiving one would let every later failure pass. */
const UNWAIVABLE = ['audit_incomplete', 'llm_audit_unavailable'];

export const isWaivable = ({ rule, severity }: Finding): boolean =>
  severity === 'warn' && !UNWAIVABLE.includes(rule);

/** What an audit comes to in one org, for one skill. A rule that the policy raises cannot be waived. */
export function judge(audit: Audit, blockRules: readonly string[], waivers: readonly string[]): Audit {
  const findings = audit.findings.map(({ waived, ...finding }): Finding => {
    if (blockRules.includes(finding.rule)) return { ...finding, severity: 'block' };
    return isWaivable(finding) && waivers.includes(finding.id) ? { ...finding, waived: true } : finding;
  });
  return { ...audit, verdict: verdictOf(findings), findings };
}

/** The ids of the warnings that an approval must cover. */
export function warningsOf({ findings }: Audit): string[] {
  return [
    ...new Set(findings.filter(({ severity, waived }) => severity === 'warn' && !waived).map(({ id }) => id)),
  ].sort();
}

/** What a version can do that the served one cannot. */
export function newCapabilities(next: Capabilities, served: Capabilities | undefined): Capabilities {
  const added = (kind: keyof Capabilities) => {
    const known = new Set(served?.[kind]);
    return next[kind].filter((item) => !known.has(item));
  };
  return {
    hosts: added('hosts'),
    programs: added('programs'),
    envVars: added('envVars'),
    hooks: added('hooks'),
    allowedTools: added('allowedTools'),
  };
}

/** `location` is a host and a path, such as `github.com/acme/tools`. An entry allows all below it. */
export function isSourceAllowed(allowedSources: readonly string[], location: string): boolean {
  const steps = `${location.toLowerCase()}/`;
  return (
    allowedSources.length === 0 ||
    allowedSources.some((allowed) => steps.startsWith(`${allowed.toLowerCase()}/`))
  );
}
