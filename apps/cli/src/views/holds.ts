import { HOLD_REASON_TEXT, type HoldReason, type InstallReceipt, type Reach } from '#libs/shared/contracts';
import { oneLine } from '#libs/shared/kernel';
import type { Style } from '../terminal/style.js';

const MOST_DOMAINS = 30;
const PROVISIONAL =
  'Not all older versions had been read. If they name these domains, the wait for them ends by itself.';

/** Why a version waits. Warnings are left out, as its findings are shown with it. */
export const holdLines = (reasons: readonly HoldReason[] = []): string[] =>
  reasons.filter((reason) => reason !== 'warnings').map((reason) => HOLD_REASON_TEXT[reason]);

/** What the gate found new, each with its place. */
export function gateLines(gate: Reach | undefined, style: Style): string[] {
  if (!gate) return [];
  const found = [
    ...gate.domains.map((each) => ({ ...each, kind: 'new domain', text: each.domain })),
    ...gate.hooks.map((each) => ({ ...each, kind: 'new hook' })),
    ...gate.allowedTools.map((each) => ({ ...each, kind: 'wider tool' })),
  ];
  const lines = found.map(
    ({ kind, text, path, line }) =>
      `${style.yellow(`[${kind}]`)} ${oneLine(text)}  ${style.cyan(oneLine(`${path}:${line}`))}`,
  );
  return gate.provisional && gate.domains.length > 0 ? [...lines, ...style.prose(PROVISIONAL)] : lines;
}

export function domainLines(domains: readonly string[], style: Style): string[] {
  const rest = domains.length - MOST_DOMAINS;
  const named = oneLine(domains.slice(0, MOST_DOMAINS).join(', '));
  return named ? style.prose(`Domains: ${named}${rest > 0 ? ` and ${rest} more` : ''}`) : [];
}

/** The words of the command that approves it. After a recall, for a proposal and for evals, the review says how and by whom. */
export const approvalOf = ({ key, heldFor }: Pick<InstallReceipt, 'key' | 'heldFor'>): string =>
  `skill ${heldFor?.some((why) => ['after_recall', 'proposal', 'evals'].includes(why)) ? 'review' : 'approve'} ${key}`;
