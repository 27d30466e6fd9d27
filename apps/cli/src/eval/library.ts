import type { OrgClient } from '#libs/shared/client';
import type { ServedFolder } from '#libs/shared/contracts';
import { findLocalServer, readLocalCredentials } from '#libs/shared/local';
import { chosenServer } from '../connection/server.js';
import { isSet } from '../host.js';
import { mapConcurrently } from '../pool.js';
import type { Session } from '../session.js';
import { checkIndex, download, DOWNLOADS, ticketsFor, unlessFatal } from '../sync/remote.js';
import type { TrialSkill } from './agent/types.js';

/** Whether the user has a server, without starting one. */
export async function hasServer(session: Session): Promise<boolean> {
  const { env, dataDir } = session;
  if (isSet(env, 'SKILLHIVE_TOKEN') || readLocalCredentials(dataDir).apiKey) return true;
  return !!((await chosenServer(session)) ?? (await findLocalServer(dataDir)));
}

/** The skills that an org serves, as they were when first asked for. */
export class Library {
  private index?: Promise<Map<string, ServedFolder>>;

  constructor(readonly org: OrgClient) {}

  async entry(key: string): Promise<ServedFolder | undefined> {
    this.index ??= this.org.folders
      .index({ all: true })
      .then((index) => new Map(checkIndex(index).items.map((item) => [item.key, item])));
    return (await this.index).get(key);
  }

  async served(key: string, ticket?: string): Promise<TrialSkill | null> {
    const entry = await this.entry(key);
    if (!entry) return null;
    return {
      key,
      digest: entry.digest,
      files: await download(this.org.folders, entry, { form: 'uploaded', ticket }),
    };
  }

  /** Leaves out one that has been withdrawn meanwhile. */
  async servedAmong(keys: string[]): Promise<TrialSkill[]> {
    const entries = (await Promise.all(keys.map((key) => this.entry(key)))).filter((entry) => !!entry);
    const tickets = await ticketsFor(this.org.folders, entries);
    const skills = await mapConcurrently(entries, DOWNLOADS, ({ key }) =>
      this.served(key, tickets.get(key)).catch(unlessFatal),
    );
    return skills.filter((skill) => !!skill);
  }
}
