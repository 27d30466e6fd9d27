import type { OrgClient } from '#libs/shared/client';
import type { ServedFolder } from '#libs/shared/contracts';
import { findLocalServer, readLocalCredentials } from '#libs/shared/local';
import { chosenServer } from '../connection/server.js';
import { isSet } from '../host.js';
import type { Session } from '../session.js';
import { download } from '../sync/downloads.js';
import { checkIndex } from '../sync/remote.js';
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

  async served(key: string): Promise<TrialSkill | null> {
    const [skill] = await this.read([key], (error) => {
      throw error;
    });
    return skill ?? null;
  }

  /** Leaves out one that has been withdrawn meanwhile. */
  servedAmong(keys: string[]): Promise<TrialSkill[]> {
    return this.read(keys, () => undefined);
  }

  private async read(keys: string[], onFailure: (error: unknown) => void): Promise<TrialSkill[]> {
    const entries = (await Promise.all(keys.map((key) => this.entry(key)))).filter((entry) => !!entry);
    const skills: TrialSkill[] = [];
    for await (const { served, ...result } of download(this.org.folders, entries, { form: 'uploaded' })) {
      if ('error' in result) onFailure(result.error);
      else skills.push({ key: served.key, digest: served.digest, files: result.files });
    }
    return skills;
  }
}
