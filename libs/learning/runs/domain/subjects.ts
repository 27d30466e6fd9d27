import { labelOf } from '#libs/formats/audit';
import { agentHolder, foldCase, keyHolder, sha256 } from '#libs/shared/kernel';

/** Stands for a subject where runs are kept without names. It is the same throughout an org, and in no other. */
export const pseudonymOf = (orgId: string, subject: string): string =>
  sha256(`${orgId} ${subject}`).slice(0, 24);

/** Every subject that an erased agent or person may have counted as. A person also goes by their key's id. */
export function subjectsNamed(erased: { agentId: string } | { person: string }): string[] {
  if ('agentId' in erased) return [erased.agentId, labelOf(erased.agentId)].map(agentHolder);
  const { person } = erased;
  return [`person:${person}`, `person:${foldCase(labelOf(person).trim())}`, keyHolder(person)];
}
