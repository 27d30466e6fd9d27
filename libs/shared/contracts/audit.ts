import type { Page, VersionAddress } from './common.js';

export type Severity = 'warn' | 'block';
export type Verdict = 'pass' | Severity;

export interface Finding {
  /** Follows from the rule, the path and the whole matched text. A waiver names it. */
  id: string;
  rule: string;
  severity: Severity;
  path: string;
  /** Counted from 1. */
  line: number;
  message: string;
  /** A short excerpt, with secrets redacted. */
  match?: string;
  /** The address of the script, if the command does nothing but run it. An org can trust that address. */
  installer?: string;
  /** A reviewer has waived it, so it does not count towards the verdict. */
  waived?: true;
}

/** They say that a check did not happen. Waiving one would let every later failure pass. */
const UNWAIVABLE = ['audit_incomplete', 'llm_audit_unavailable'];

export const isWaivable = ({ rule, severity }: Finding): boolean =>
  severity === 'warn' && !UNWAIVABLE.includes(rule);

export interface Audit {
  verdict: Verdict;
  findings: Finding[];
  /** Remarks that leave the verdict alone, such as frontmatter that is not strict YAML. */
  advice?: string[];
}

/** What a version can reach, as far as reading it tells. Each list is sorted. */
export interface Capabilities {
  /** The hosts that its commands and scripts contact. */
  hosts: string[];
  /** Every domain that it names, in code or in prose. Absent until an older audit is repeated. */
  domains?: string[];
  programs: string[];
  /** The environment variables that it reads. */
  envVars: string[];
  /** Commands that run unasked, each with its event. */
  hooks: string[];
  allowedTools: string[];
  /** Of a plugin: each server's name, with its command line or address. */
  mcpServers?: string[];
  lspServers?: string[];
  /** Of a plugin: what else takes effect unasked, such as monitors, settings and the programs in `bin/`. */
  alsoRuns?: string[];
}

/** What a version can do that the served one cannot. Which domains are new is for the gate to say. */
export function newCapabilities(next: Capabilities, served: Capabilities | undefined): Capabilities {
  const added = (kind: keyof Capabilities) => {
    const known = new Set(served?.[kind]);
    return (next[kind] ?? []).filter((item) => !known.has(item));
  };
  return {
    hosts: added('hosts'),
    programs: added('programs'),
    envVars: added('envVars'),
    hooks: added('hooks'),
    allowedTools: added('allowedTools'),
    ...(next.mcpServers && { mcpServers: added('mcpServers') }),
    ...(next.lspServers && { lspServers: added('lspServers') }),
    ...(next.alsoRuns && { alsoRuns: added('alsoRuns') }),
  };
}

/** A registrable domain, an IP address, or an account on a host that anyone can publish on. */
export interface NamedDomain {
  domain: string;
  /** The first place that names it. */
  path: string;
  line: number;
  /** Set if the version names nothing there but these installers. */
  installers?: string[];
}

/** A hook, a `!` command or an entry of `allowed-tools`. */
export interface Grant {
  /** Equal ids mean the same grant. */
  id: string;
  text: string;
  path: string;
  line: number;
}

/** What the gate compares between a version and those that were approved. */
export interface Reach {
  domains: NamedDomain[];
  hooks: Grant[];
  allowedTools: Grant[];
  /** In a gate's findings: older versions were still being read, and may turn out to name these domains. */
  provisional?: true;
}

/** One audit, pass by pass, before the org's policy and the skill's waivers. */
export interface AuditRecord {
  key: string;
  kind: 'skill' | 'draft';
  bundleHash: string;
  auditFingerprint: string;
  scannedAt: string;
  lintValid: boolean;
  lintIssues: Finding[];
  staticVerdict: Verdict;
  staticFindings: Finding[];
  /** Null if the reviewer did not run, as are its model, `llmReviewComplete` and `llmPolicyVersion`. */
  llmVerdict: Verdict | null;
  llmFindings: Finding[];
  llmModel: string | null;
  llmReviewComplete: boolean | null;
  llmPolicyVersion: number | null;
  finalVerdict: Verdict;
  approvalRequired: boolean;
  combinedFindings: Finding[];
  capabilities: Capabilities;
  /** Absent until an older audit is repeated. */
  reach?: Reach;
}

export interface Waiver {
  id: string;
  rule: string;
  /** Null while neither the held nor the current version has it. */
  finding: Finding | null;
  reason: string;
  waivedBy: string;
  waivedAt: string;
}
export interface WaiverPage extends Page<Waiver> {}

export interface PolicyEffect extends VersionAddress {
  effect: 'hold' | 'block';
  /** Saving the policy takes this version from agents. Otherwise it stays, and `effect` meets its next version. */
  withdrawn: boolean;
  /** Each names the part of the policy that is the cause. */
  reasons: string[];
}
export interface PolicyEffectPage extends Page<PolicyEffect> {}
