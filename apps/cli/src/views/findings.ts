import type { Audit, Finding } from '#libs/contracts';
import { oneLine } from '#libs/kernel';
import type { Style } from '../terminal/style.js';
import { prose, toneOf } from './words.js';

/** Each finding in its short form, with its place and excerpt below. */
export function findingLines(findings: Finding[], style: Style): string[] {
  return findings.flatMap(({ severity, rule, message, path, line, match }) => [
    ...prose(`${toneOf(severity, style)(`[${severity}]`)} ${rule}: ${oneLine(message)}`, style),
    `  ${style.cyan(oneLine(`${path}:${line}`))}${match ? `  ${style.dim(oneLine(match))}` : ''}`,
  ]);
}

export function auditLines({ findings, advice = [] }: Audit, style: Style): string[] {
  return [
    ...findingLines(findings, style),
    ...advice.flatMap((remark) => prose(`${style.dim('[advice]')} ${oneLine(remark)}`, style)),
  ];
}

/** Such as `remote_exec ×2, persistence`. */
export function ruleSummary({ findings }: Audit): string {
  const counts = new Map<string, number>();
  for (const { rule } of findings) counts.set(rule, (counts.get(rule) ?? 0) + 1);
  return Array.from(counts, ([rule, times]) => (times > 1 ? `${rule} ×${times}` : rule)).join(', ');
}
