export type Severity = 'warn' | 'block';
export type Verdict = 'pass' | Severity;

export interface Finding {
  rule: string;
  severity: Severity;
  path: string;
  /** Counted from 1. */
  line: number;
  message: string;
  /** A short excerpt, with secrets redacted. */
  match?: string;
}

export interface Audit {
  verdict: Verdict;
  findings: Finding[];
  /** Remarks that leave the verdict alone, such as frontmatter that is not strict YAML. */
  advice?: string[];
}
