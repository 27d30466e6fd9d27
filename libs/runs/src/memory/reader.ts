import { isBound, type Caller } from '#libs/orgs';
import { ownerOf } from '../domain/document.js';
import type { Reader } from '../domain/memory-scopes.js';

export function readerOf(caller: Caller): Reader {
  const { key, view, agentId } = caller;
  return { owner: ownerOf(caller), agentId, project: view.project, bound: isBound(key ?? view) };
}
