import { installerAddress, verdictOf } from '#libs/formats/audit';
import { isWaivable, type Audit, type Finding, type Policy } from '#libs/shared/contracts';
import { sha256 } from '#libs/shared/kernel';

/** Stands for an installer's address in events. */
export const installerId = (address: string): string => sha256(installerAddress(address)).slice(0, 24);

/** What an audit comes to in one org, for one skill. A rule that the policy raises cannot be waived. */
export function judge(
  audit: Audit,
  { blockRules, trustedInstallers }: Pick<Policy, 'blockRules' | 'trustedInstallers'>,
  waivers: readonly string[],
): Audit {
  const trusted = trustedInstallers.map(installerAddress);
  const standing = audit.findings.filter(({ installer }) => !installer || !trusted.includes(installer));
  const findings = standing.map(({ waived, ...finding }): Finding => {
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

/** `location` is a host and a path, such as `github.com/acme/tools`. An entry allows all below it. */
export function isSourceAllowed(allowedSources: readonly string[], location: string): boolean {
  const steps = `${location.toLowerCase()}/`;
  return (
    allowedSources.length === 0 ||
    allowedSources.some((allowed) => steps.startsWith(`${allowed.toLowerCase()}/`))
  );
}
