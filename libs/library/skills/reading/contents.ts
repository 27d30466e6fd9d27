import { Injectable } from '@nestjs/common';
import { isPluginKey, type Audit, type StoredFile } from '#libs/shared/contracts';
import {
  BlobChunks,
  BlobErased,
  Blobs,
  bytesIn,
  CHUNK_BYTES,
  inStatements,
  SMALL_READ_BYTES,
  type StoredBytes,
} from '#libs/infra/event-store';
import { SharedWork, timeSlices } from '#libs/infra/platform';
import { chunks, quote, Refusal } from '#libs/shared/kernel';
import {
  parseSkillDocument,
  SKILL_FILE,
  skillBodyOf,
  type BundleFile,
  type SkillDocument,
} from '#libs/formats/skill-format';
import type { StoredRecord } from '../auditing/auditor.js';
import type { Revision } from '../domain/events.js';
import { purged } from '../domain/refusals.js';
import { inMemory, type StreamedFile } from './streamed-file.js';

export interface Versioned {
  key: string;
  revision: Revision;
}

export interface Opened {
  files: StoredFile[];
  document: SkillDocument;
  audit: Audit;
  /** Absent for a built-in. */
  record: StoredRecord | undefined;
}

/** A plugin has no SKILL.md. */
const NO_DOCUMENT: SkillDocument = { frontmatter: {}, body: '', bodyLine: 1, advice: [], strictYaml: true };

const OPENED_BYTES = 64 << 20;
const LISTS_BYTES = 16 << 20;
const BYTES_PER_LISTED_FILE = 200;
/** A stored version was within the limits of its day. */
export const NO_LIMITS = { maxFiles: Infinity, maxBytes: Infinity };

export const SKILLS_PER_FETCH = 500;

/** The files and text of versions. Callers decide who may see a version; this only fetches it. */
@Injectable()
export class Contents {
  private readonly opened = new SharedWork<Opened>({
    maxBytes: OPENED_BYTES,
    bytesOf: (opened) => 2 * JSON.stringify(opened).length,
  });

  private readonly lists = new SharedWork<StoredFile[]>({
    maxBytes: LISTS_BYTES,
    bytesOf: (files) => files.reduce((sum, { path }) => sum + 2 * path.length + BYTES_PER_LISTED_FILE, 0),
  });

  constructor(
    private readonly blobs: Blobs,
    private readonly blobChunks: BlobChunks,
  ) {}

  open(orgId: string, skill: Versioned): Promise<Opened> {
    const { index, audit, record } = skill.revision.blobs;
    return this.opened.get(`${orgId}/${index}/${audit}/${record ?? ''}`, async () => {
      const found = await this.blobs.readJson(orgId, [index, audit, ...(record ? [record] : [])]);
      const value = (digest: string) => found.get(digest) ?? refusePurged(skill);
      const files = value(index) as StoredFile[];
      const main = !isPluginKey(skill.key) && fileAt(files, SKILL_FILE, skill.key);
      return {
        files,
        document: main ? parseSkillDocument(await this.read(orgId, skill, main)) : NO_DOCUMENT,
        audit: value(audit) as Audit,
        record: record ? (value(record) as StoredRecord) : undefined,
      };
    });
  }

  /** The list of a version's files, for those who need neither its audit nor its frontmatter. */
  listOf(orgId: string, skill: Versioned): Promise<StoredFile[]> {
    const { index } = skill.revision.blobs;
    return this.lists.get(
      `${orgId}/${index}`,
      async () => (await this.blobs.findJson<StoredFile[]>(orgId, index)) ?? refusePurged(skill),
    );
  }

  /** What its audit found. It reads none of its files. */
  async audited(orgId: string, { key, revision }: Versioned): Promise<Pick<Opened, 'audit' | 'record'>> {
    const { audit, record } = revision.blobs;
    const digests = record ? [audit, record] : [audit];
    const texts = await this.blobs.readJson<unknown>(orgId, digests);
    if (!digests.every((digest) => texts.has(digest))) throw purged(key, revision.version);
    return { audit: texts.get(audit) as Audit, record: texts.get(record ?? '') as StoredRecord | undefined };
  }

  /** The bytes as they were uploaded. */
  async file(orgId: string, skill: Versioned, path: string): Promise<StoredBytes> {
    return this.read(orgId, skill, fileAt(await this.listOf(orgId, skill), path, skill.key));
  }

  /** The same, for a client that may be one of many. */
  async streamedFile(orgId: string, skill: Versioned, path: string): Promise<StreamedFile> {
    const file = fileAt(await this.listOf(orgId, skill), path, skill.key);
    if (file.size > SMALL_READ_BYTES) return this.streamed(orgId, skill.key, skill.revision.version, file);
    return inMemory({ ...file, ...(await this.read(orgId, skill, file)) }, file.sha256);
  }

  async files(orgId: string, skill: Versioned): Promise<BundleFile[]> {
    return (await this.blobs.filesOf(orgId, await this.listOf(orgId, skill))) ?? refusePurged(skill);
  }

  /** A purged version has none. */
  async pathsOf(orgId: string, { revision: { blobs } }: Versioned): Promise<string[]> {
    const lists = await this.blobs.readJson<StoredFile[]>(orgId, [blobs.index]);
    return lists.get(blobs.index)?.map(({ path }) => path) ?? [];
  }

  /** The bodies of many versions. That of a purged version is empty. */
  async *bodies<Skill extends Versioned>(
    orgId: string,
    skills: readonly Skill[],
  ): AsyncGenerator<[Skill, string]> {
    for await (const [skill, [file]] of this.filesOfEach(orgId, skills, ({ path }) => path === SKILL_FILE))
      yield [skill, file ? skillBodyOf(file) : ''];
  }

  /** The wanted files of each of many versions, fetched in bulk and past the cache. A purged version has none. */
  async *filesOfEach<Skill extends Versioned>(
    orgId: string,
    skills: readonly Skill[],
    isWanted: (file: StoredFile) => boolean,
  ): AsyncGenerator<[Skill, wanted: BundleFile[], all: StoredFile[]]> {
    for await (const { skill, list = [], found } of this.inBulk(orgId, skills, isWanted)) {
      const read = ({ path, executable, sha256 }: StoredFile) => {
        const stored = found.get(sha256);
        return stored ? { path, executable, ...stored } : [];
      };
      yield [skill, list.filter(isWanted).flatMap(read), list];
    }
  }

  /** All files of each of many versions, in order. Only large ones are left to be streamed. Refuses a purged version. */
  async *streamedFilesOfEach<Skill extends Versioned>(
    orgId: string,
    skills: readonly Skill[],
  ): AsyncGenerator<[Skill, StreamedFile[]]> {
    for await (const { skill, list, found } of this.inBulk(orgId, skills, isReadWhole)) {
      const read = (file: StoredFile) => {
        if (!isReadWhole(file)) return this.streamed(orgId, skill.key, skill.revision.version, file);
        const stored = found.get(file.sha256) ?? refusePurged(skill);
        return inMemory({ path: file.path, executable: file.executable, ...stored }, file.sha256);
      };
      yield [skill, (list ?? refusePurged(skill)).map(read)];
    }
  }

  private streamed(orgId: string, key: string, version: number, file: StoredFile): StreamedFile {
    const { blobChunks } = this;
    return {
      ...file,
      async *chunks() {
        try {
          yield* blobChunks.read(orgId, file);
        } catch (error) {
          throw error instanceof BlobErased ? purged(key, version) : error;
        }
      },
    };
  }

  /** One statement for the lists of many versions, and one for every few MiB of their wanted files. */
  private async *inBulk<Skill extends Versioned>(
    orgId: string,
    skills: readonly Skill[],
    isWanted: (file: StoredFile) => boolean,
  ): AsyncGenerator<{ skill: Skill; list?: StoredFile[]; found: Map<string, StoredBytes> }> {
    const giveWay = timeSlices();
    for (const some of chunks(skills, SKILLS_PER_FETCH)) {
      const lists = await this.blobs.readJson<StoredFile[]>(
        orgId,
        some.map(({ revision }) => revision.blobs.index),
      );
      const listed = some.map((skill) => {
        const list = lists.get(skill.revision.blobs.index);
        return { skill, list, wanted: list?.filter(isWanted) ?? [] };
      });
      for (const batch of inStatements(listed, ({ wanted }) => bytesIn(wanted))) {
        const found = await this.blobs.readSized(
          orgId,
          batch.flatMap(({ wanted }) => wanted),
        );
        for (const { skill, list } of batch) {
          yield { skill, list, found };
          await giveWay();
        }
      }
    }
  }

  private async read(orgId: string, skill: Versioned, file: StoredFile): Promise<StoredBytes> {
    return (await this.blobs.readSized(orgId, [file])).get(file.sha256) ?? refusePurged(skill);
  }
}

function refusePurged({ key, revision }: Versioned): never {
  throw purged(key, revision.version);
}

/** SKILL.md is rewritten on its way to agents. */
const isReadWhole = ({ path, size }: StoredFile) => size <= CHUNK_BYTES || path === SKILL_FILE;

/** Only paths in the version's own list are found, so none can lead outside it. */
function fileAt(files: StoredFile[], path: string, key: string): StoredFile {
  const wanted = path.toUpperCase() === SKILL_FILE.toUpperCase() ? SKILL_FILE : path.replace(/^\.\//, '');
  const file = files.find((candidate) => candidate.path === wanted);
  if (file) return file;
  const some = files
    .slice(0, 20)
    .map((candidate) => candidate.path)
    .join(', ');
  throw new Refusal(
    'not_found',
    `${key} has no file ${quote(path)}. It has: ${some}${files.length > 20 ? ', …' : '.'}`,
  );
}
