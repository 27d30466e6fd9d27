import type { Key, Provenance } from '#libs/contracts';
import { cutToBytes } from '#libs/kernel';

export const SUMMARY_BYTES = 2000;

export const summaryOf = (text: string): string => cutToBytes(text, SUMMARY_BYTES);

export const isShared = (provenance: Provenance): boolean =>
  provenance === 'shared' || provenance === 'legacy';

export const agentOwner = (agentId: string): string => `agent:${agentId}`;
export const keyOwner = (keyId: string): string => `key:${keyId}`;

/**
 * Whose private memory a caller has. A label opens nothing, so without an agent of its own a key is its
 * own owner. The server acts without a key, and is the agent that it names.
 */
export function ownerOf({
  key,
  agentId,
}: {
  key: Pick<Key, 'id' | 'agentId'> | null;
  agentId: string;
}): string {
  if (!key) return agentOwner(agentId);
  return key.agentId ? agentOwner(key.agentId) : keyOwner(key.id);
}

export const DEFAULT_AGENT = 'default';

/** The agent of a caller's runs. One that names none reports for the agent that passes read by default. */
export const agentOf = (caller: Parameters<typeof ownerOf>[0]): string =>
  caller.agentId === ownerOf(caller) ? DEFAULT_AGENT : caller.agentId;

export const documentIdOf = (seq: number): string => `mem_${seq}`;
