import { Injectable } from '@nestjs/common';
import type { FolderArchiveRequest, WantedFolder } from '#libs/shared/contracts';
import { chunks, Refusal } from '#libs/shared/kernel';
import { Authenticator, originOf, type Caller } from '#libs/tenancy/orgs';
import { Clock, Log, OrgUnavailable, type Download } from '#libs/infra/platform';
import { Contents, ServedSkills, SKILLS_PER_FETCH } from '#libs/library/skills';
import { isPassing } from '../passing-failure.js';
import { encodedFolders, type EncodedFolder, type SkillInForm } from './encoded-folders.js';
import { asArchive, END_OF_ARCHIVE, type Part } from './encodings.js';
import { Folders } from './folders.js';
import { joined } from './joined-parts.js';

const CACHE_BYTES = 64 << 20;
/** A slow download outlasts what it was granted on, so that is looked at again after so long. */
const RECHECK_MS = 1000;

/** Many skills as one gzipped tar, which is joined from parts that are made once for everyone. */
@Injectable()
export class FolderArchives {
  private readonly encoded;

  constructor(
    private readonly folders: Folders,
    private readonly served: ServedSkills,
    contents: Contents,
    private readonly authenticator: Authenticator,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {
    this.encoded = encodedFolders({ served, contents }, asArchive, CACHE_BYTES);
  }

  async open(caller: Caller, { items, form = 'delivered' }: FolderArchiveRequest): Promise<Download> {
    const skills = (await this.folders.recorded(caller, items)).map((skill) => ({ form, ...skill }));
    return { chunks: () => joined(this.partsOf(caller, skills)) };
  }

  private async *partsOf(caller: Caller, skills: SkillInForm[]): AsyncGenerator<Part[]> {
    let [present, checkedAt] = [caller, this.clock.now().getTime()];
    for await (const batch of this.readable(caller, skills)) {
      for (const [{ key, revision }, { parts }] of batch) {
        const isStreamed = parts.some((part) => typeof part === 'function');
        if (isStreamed && !(await this.unlessDamaged(caller, checkLargeFiles(parts)))) continue;
        if (this.clock.now().getTime() - checkedAt >= RECHECK_MS) {
          present = await this.asOfNow(caller);
          checkedAt = this.clock.now().getTime();
        }
        const wanted: WantedFolder = { key, digest: revision.digest };
        const hasMovedOn = present.head.position !== caller.head.position;
        if (!hasMovedOn || (await this.folders.servedAs(present, wanted))) yield parts;
      }
    }
    yield [END_OF_ARCHIVE];
  }

  /** It throws once the caller's access has ended or changed. Their next request then learns why. */
  private async asOfNow(caller: Caller): Promise<Caller> {
    return { ...caller, head: (await this.authenticator.confirmStanding(caller)) ?? caller.head };
  }

  /** One skill that cannot be read fails a whole bulk read. The others of that read are then tried one by one. */
  private async *readable(
    caller: Caller,
    skills: SkillInForm[],
  ): AsyncGenerator<[SkillInForm, EncodedFolder][]> {
    for (const some of chunks(skills, SKILLS_PER_FETCH)) {
      const waiting = some.values();
      try {
        for await (const batch of this.encoded.inBatches(caller.orgId, some))
          yield batch.map((folder) => [waiting.next().value as SkillInForm, folder]);
      } catch (error) {
        if (stopsAll(error)) throw error;
      }
      for (const skill of waiting) {
        const folder = await this.unlessDamaged(caller, this.encoded.get(caller.orgId, skill));
        if (folder) yield [[skill, folder]];
      }
    }
  }

  private unlessDamaged<Value>(caller: Caller, read: Promise<Value>): Promise<Value | undefined> {
    return read.catch((error: unknown) => {
      if (stopsAll(error)) throw error;
      if (!(error instanceof Refusal))
        this.log.error('A skill was left out of an archive', error, originOf(caller));
      return undefined;
    });
  }
}

/** A large file is checked as a whole before its first chunk. Once its header is out, it cannot be left out. */
async function checkLargeFiles(parts: Part[]): Promise<true> {
  for (const part of parts) if (typeof part === 'function') await part()[Symbol.asyncIterator]().next();
  return true;
}

const stopsAll = (error: unknown) => isPassing(error) || error instanceof OrgUnavailable;
