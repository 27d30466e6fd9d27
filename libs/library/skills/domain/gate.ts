import { installerAddress, labelOfUnit, unitOf } from '#libs/formats/audit';
import type { Finding, NamedDomain, Policy, Reach } from '#libs/shared/contracts';
import { heldForEvals, shortfallOf, type EvalsCheck } from './evals/hold.js';
import type { Hold, Revision, SkillFact } from './events.js';
import { currentOf, heldOf, type SkillHistory } from './history.js';
import { isHeldFor } from './hold.js';
import { withSettings } from './settings.js';

/** What the gate has against a version. `blob` holds its `Reach`, cut down to what is new. */
export interface GateCheck {
  reasons: Hold['reasons'];
  blob: string;
}

/** The org has come to trust every domain for which the held version waits. */
export interface SettleGate {
  type: 'settleGate';
  version: number;
  requireApproval: boolean;
  evals?: EvalsCheck | undefined;
}

/** An installer that is trusted, or `waived` in this skill, vouches for its domain if nothing else there is named. */
export function trustOf(
  { trustedDomains, trustedInstallers }: Policy,
  waived: readonly Finding[],
): (named: NamedDomain) => boolean {
  const domains = new Set(trustedDomains.flatMap((entry) => [entry, labelOfUnit(unitOf(entry) ?? entry)]));
  const addresses = new Set([
    ...trustedInstallers.map(installerAddress),
    ...waived.map(({ installer }) => installer),
  ]);
  return ({ domain, installers }) =>
    domains.has(domain) || !!installers?.every((each) => addresses.has(each));
}

export const gateReasonsOf = ({ domains, hooks, allowedTools }: Reach): Hold['reasons'] => [
  ...(domains.length > 0 ? ['new_domain' as const] : []),
  ...(hooks.length > 0 ? ['new_hook' as const] : []),
  ...(allowedTools.length > 0 ? ['wider_tools' as const] : []),
];

/** Of what the gate found in a held version, the part for which it still waits. */
export const stillGated = (found: Reach, revision: Revision): Reach =>
  isHeldFor(revision, 'new_domain') ? found : { ...found, domains: [] };

// These take a key's histories, from the scope that is written to the widest that it shadows.

/** A removal does not make the next version a first one, and neither does another scope. */
export const isUpdate = (histories: readonly SkillHistory[]): boolean =>
  histories.some(({ versions }) => versions.some(({ wasReleased }) => wasReleased));

export const wasApproved = (digest: string, histories: readonly SkillHistory[]): boolean =>
  histories.some(({ versions }) =>
    versions.some(
      ({ revision, status, wasReleased }) =>
        revision.digest === digest && wasReleased && (status === 'approved' || status === 'superseded'),
    ),
  );

/** The version that agents have, or last had before a removal. */
export function baselineOf(histories: readonly SkillHistory[]): Revision | undefined {
  const removed = histories.map(({ versions }) => versions.findLast(({ status }) => status === 'approved'));
  return [...histories.map(currentOf), ...removed].find((version) => !!version)?.revision;
}

export function decideSettleGate(
  { version, requireApproval, evals }: SettleGate,
  history: SkillHistory,
): SkillFact[] {
  const held = heldOf(history)?.revision;
  if (held?.version !== version || !held.hold || !isHeldFor(held, 'new_domain')) return [];
  const reasons = held.hold.reasons.filter((reason) => reason !== 'new_domain');
  const revision = heldForEvals({ ...held, hold: { ...held.hold, reasons } }, evals, history);
  const isFreed =
    revision.hold?.reasons.length === 0 && held.verdict === 'pass' && !requireApproval && !shortfallOf(evals);
  return isFreed
    ? withSettings(history.deferred, history, [{ type: 'SkillInstalled', ...held }])
    : [{ type: 'SkillGateHoldChanged', ...revision }];
}
