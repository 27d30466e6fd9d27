import type { Audit, Capabilities, Finding } from '#libs/shared/contracts';
import { groupBy, oneLine } from '#libs/shared/kernel';
import type { Style } from '../terminal/style.js';
import { toneOf } from './words.js';

export const shortId = (id: string): string => id.slice(0, 8);

/** Each finding in its short form, with its place and excerpt below. */
export function findingLines(findings: Finding[], style: Style, { withIds = false } = {}): string[] {
  return findings.flatMap(({ id, severity, rule, message, path, line, match, waived }) => [
    ...style.prose(
      `${waived ? style.dim('[waived]') : toneOf(severity, style)(`[${severity}]`)} ${rule}: ${oneLine(message)}`,
    ),
    `  ${style.cyan(oneLine(`${path}:${line}`))}${match ? `  ${style.dim(oneLine(match))}` : ''}${withIds ? style.dim(`  (id ${shortId(id)})`) : ''}`,
  ]);
}

export function auditLines({ findings, advice = [] }: Audit, style: Style, options = {}): string[] {
  return [
    ...findingLines(findings, style, options),
    ...advice.flatMap((remark) => style.prose(`${style.dim('[advice]')} ${oneLine(remark)}`)),
  ];
}

/** Such as `remote_exec ×2, persistence`. */
export function ruleSummary({ findings }: Audit): string {
  const rules = groupBy(findings, ({ rule }) => rule);
  return Array.from(rules, ([rule, { length }]) => (length > 1 ? `${rule} ×${length}` : rule)).join(', ');
}

export function capabilityLines(capabilities: Capabilities | null, style: Style): string[] {
  if (!capabilities) return [];
  const { hosts, programs, envVars, hooks, allowedTools } = capabilities;
  const { mcpServers = [], lspServers = [], alsoRuns = [] } = capabilities;
  const kinds = {
    Hosts: hosts,
    Domains: capabilities.domains ?? [],
    Programs: programs,
    Variables: envVars,
    'Allowed tools': allowedTools,
  };
  // Each is a command line, which has commas of its own.
  const unasked = Object.entries({
    Hook: hooks,
    'MCP server': mcpServers,
    'LSP server': lspServers,
    'Also runs': alsoRuns,
  });
  return style.fields([
    ...unasked.flatMap(([label, items]) => items.map((item): [string, string] => [label, item])),
    ...Object.entries(kinds).map(([label, items]): [string, string] => [label, items.join(', ')]),
  ]);
}

/** Of the capabilities, those that need nobody's word to run. */
export const unaskedLines = (capabilities: Capabilities | null | undefined, style: Style): string[] =>
  capabilities
    ? capabilityLines(
        { ...capabilities, hosts: [], domains: [], programs: [], envVars: [], allowedTools: [] },
        style,
      )
    : [];
