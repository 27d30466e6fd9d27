import { etagOf, type CallOptions, type FoldersClient } from '#libs/shared/client';
import type { ServedFolder } from '#libs/shared/contracts';
import { hasCode } from '../failure.js';
import type { Session } from '../session.js';
import { itemsDigest, usableEtag } from './lock.js';
import { checkIndex } from './remote.js';
import type { Lock } from './schemas.js';

/** What the server serves now. */
export interface ServedIndex extends Pick<Lock, 'origin' | 'seen'> {
  folders: FoldersClient;
  items: ServedFolder[];
}

/** With a lock of the same server, an index that has not changed costs one conditional request. */
export async function readServedIndex(
  session: Session,
  lock: Lock | undefined,
  options: CallOptions,
): Promise<ServedIndex> {
  const { url: server } = await session.server();
  const known = lock?.origin.server === server ? lock : undefined;
  try {
    const { folders } = await session.org(known?.origin.org.id);
    const knownEtag = known && usableEtag(known);
    const index = await (knownEtag ? folders.indexIfChanged(knownEtag, options) : folders.index(options));
    if (known && !index) return { folders, origin: known.origin, seen: known.seen, items: known.skills };

    const { org, project, profile, items } = checkIndex(index);
    const etag = index && etagOf(index);
    const seen = etag ? { etag, items: itemsDigest(items) } : undefined;
    return { folders, origin: { server, org, project, profile }, items, seen };
  } catch (error) {
    // The lock's org was a guess: the key may be another's.
    if (known && hasCode(error, 'not_found')) return readServedIndex(session, undefined, options);
    throw error;
  }
}
