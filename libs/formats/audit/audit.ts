import {
  ERROR_STATUS,
  type Audit,
  type Capabilities,
  type ErrorCode,
  type Finding,
  type Reach,
  type Verdict,
} from '#libs/shared/contracts';
import { orRefusal, Refusal, sha256 } from '#libs/shared/kernel';
import {
  isPluginBundle,
  PLUGIN_DESCRIPTOR,
  readPlugin,
  SKILL_FILE,
  unaskedAsPlugin,
  type Bundle,
  type Plugin,
} from '#libs/formats/skill-format';
import { CapabilityList } from './capabilities/capability-list.js';
import { REACH_VERSION } from './capabilities/reach.js';
import { withUnasked } from './capabilities/unasked.js';
import { FindingList } from './findings.js';
import { lint, lintPlugin, LINT_PREFIX, LINT_VERSION } from './lint.js';
import { forOneAudit } from './readers/once.js';
import { declaredPassages } from './readers/plugin.js';
import { RULES } from './rules/index.js';
import { READERS_VERSION, scan } from './scan.js';

const UNFINISHED = 'audit_incomplete';

export interface AuditOptions {
  /** Default true. False ignores the fields of the v2 manifest, `references` among them. */
  v2?: boolean;
  /** Default true. False is for hive records: they need no description, and any field passes. */
  requireDescription?: boolean;
}

/** Lints a bundle and applies every rule to every file. Bad content yields findings, never an error. */
export function auditBundle(bundle: Bundle, options: AuditOptions = {}): Audit {
  return inspectBundle(bundle, options).audit;
}

/** The audit, with a summary of what the bundle can reach. */
export function inspectBundle(
  given: Bundle,
  options: AuditOptions = {},
): { audit: Audit; capabilities: Capabilities; reach: Reach } {
  const bundle = forOneAudit(given);
  const found = new CapabilityList();
  const read = pluginIn(bundle);
  const plugin = read instanceof Refusal ? undefined : read;
  const audit = auditWith(bundle, read, options, (list) =>
    scan(bundle, list, found, plugin && declaredPassages(bundle, plugin)),
  );
  const pages = plugin?.pages ?? bundle.files.filter(({ path }) => path === SKILL_FILE);
  const reach = found.reach.summary(bundle, pages, audit.findings);
  const capabilities = found.summary(reach.allowedTools.map(({ id }) => id));
  const unasked = plugin?.unasked ?? unaskedAsPlugin(bundle.files);
  return {
    audit,
    reach,
    capabilities:
      plugin || unasked.length > 0
        ? withUnasked(capabilities, unasked, plugin?.manifest.skills)
        : capabilities,
  };
}

export const NO_CAPABILITIES: Capabilities = {
  hosts: [],
  programs: [],
  envVars: [],
  hooks: [],
  allowedTools: [],
};

/** For a bundle whose audit ran out of time: lint alone, and a warning, so that it is held and never passes. */
export function auditUnfinished(bundle: Bundle, options: AuditOptions = {}): Audit {
  const message =
    'The rules did not finish in time, so nothing in this skill was checked. Make its files smaller or simpler.';
  const plugin = pluginIn(bundle);
  return auditWith(bundle, plugin, options, (list) =>
    list.add({
      rule: UNFINISHED,
      severity: 'warn',
      path: plugin ? PLUGIN_DESCRIPTOR : SKILL_FILE,
      line: 1,
      message,
    }),
  );
}

export const isUnfinished = ({ findings }: Audit): boolean =>
  findings.some(({ rule }) => rule === UNFINISHED);

/** Undefined for a skill. */
const pluginIn = (bundle: Bundle) =>
  isPluginBundle(bundle) ? orRefusal(() => readPlugin(bundle.files)) : undefined;

function auditWith(
  bundle: Bundle,
  plugin: Plugin | Refusal | undefined,
  options: AuditOptions,
  applyRules: (list: FindingList) => void,
): Audit {
  const list = new FindingList(bundle.digest);
  const advice = plugin ? lintPlugin(bundle, plugin, list) : lint(bundle, withDefaults(options), list);
  applyRules(list);
  const findings = list.sorted();
  return { verdict: verdictOf(findings), findings, ...(advice.length > 0 && { advice }) };
}

/** The reason why a skill is invalid, if lint alone blocks it. */
export function lintFailure(audit: Audit): { code: ErrorCode; message: string } | undefined {
  const blocking = audit.findings.filter(({ severity }) => severity === 'block');
  const [first] = blocking;
  if (!first || !blocking.every(({ rule }) => rule.startsWith(LINT_PREFIX))) return undefined;
  const code = first.rule.slice(LINT_PREFIX.length);
  return isErrorCode(code) ? { code, message: first.message } : undefined;
}

/** Equal fingerprints mean equal audits, so a stored one may be reused. */
export function auditFingerprint(digest: string, options: AuditOptions = {}): string {
  return sha256(
    JSON.stringify({
      digest,
      lint: LINT_VERSION,
      readers: READERS_VERSION,
      reach: REACH_VERSION,
      rules: RULES.map(({ id, version }) => [id, version]),
      options: withDefaults(options),
    }),
  );
}

function withDefaults({ v2 = true, requireDescription = true }: AuditOptions): Required<AuditOptions> {
  return { v2, requireDescription };
}

/** A waived finding does not count. */
export function verdictOf(findings: readonly Finding[]): Verdict {
  const standing = findings.filter(({ waived }) => !waived);
  if (standing.some(({ severity }) => severity === 'block')) return 'block';
  return standing.length > 0 ? 'warn' : 'pass';
}

function isErrorCode(code: string): code is ErrorCode {
  return Object.hasOwn(ERROR_STATUS, code);
}
