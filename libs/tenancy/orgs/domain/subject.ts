import type { Key } from '#libs/shared/contracts';
import { foldCase, keyHolder } from '#libs/shared/kernel';
import { programOf } from './holders.js';

/** The parts of a caller that tell who it is. */
export interface Identified {
  key: Pick<Key, 'id' | 'agentId' | 'predecessors'> | null;
  agentId: string;
  person?: string | undefined;
  namedPerson?: string | undefined;
  deviceId?: string | undefined;
}

/** What a run says of itself. */
export interface Labels {
  person?: string | undefined;
  agentId?: string | undefined;
}

/**
 * Who counts as one, for a rollout's arms and for its statistics: a person, else an agent, else a key through all
 * its rotations. Undefined where people cannot be told apart, as behind a link.
 */
export function subjectOf(caller: Identified, labels: Labels = {}): string | undefined {
  const { key, person, deviceId } = caller;
  if (person) return `person:${person}`;
  if (!key) return undefined;
  // A device is one person's, whatever its runs are labelled.
  const named = deviceId ? undefined : labels.person?.trim() || caller.namedPerson?.trim();
  if (named) return `person:${foldCase(named)}`;
  const agent = key.agentId ?? (deviceId ? undefined : (labels.agentId ?? caller.agentId));
  if (agent && agent !== keyHolder(key.id) && !programOf(agent)) return `agent:${agent}`;
  return keyHolder(key.predecessors?.at(-1) ?? key.id);
}
