import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { isPluginKey, type Audit, type StoredFile } from '#libs/shared/contracts';
import {
  BlobChunks,
  BlobErased,
  Blobs,
  bytesIn,
  CHUNK_BYTES,
  inStatements,
  type StoredBytes,
} from '#libs/infra/event-store';
import { timeSlices } from '#libs/infra/platform';
import { chunks, quote, Refusal } from '#libs/shared/kernel';
import {
  parseSkillDocument,
  SKILL_FILE,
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

const CACHE_BYTES = 128 << 20;
/** A stored version was within the limits of its day. */
export const NO_LIMITS = { maxFiles: Infinity, maxBytes: Infinity };

export const SKILLS_PER_FETCH = 500;

/** The files and text of versions. Callers decide who may see a version; this only fetches it. */
@Injectable()
export class Contents {
  private readonly opened = new LRUCache<string, Opened>({
    maxSize: CACHE_BYTES,
    sizeCalculation: (opened) => 2 * JSON.stringify(opened).length,
  });

  constructor(
    private readonly blobs: Blobs,
    private readonly blobChunks: BlobChunks,
  ) {}

  async open(orgId: string, skill: Versioned): Promise<Opened> {
    const { index, audit, record } = skill.revision.blobs;
    const cacheKey = `${orgId}/${index}/${audit}/${record ?? ''}`;
    const cached = this.opened.get(cacheKey);
    if (cached) return cached;

    const blob = await this.fetch(orgId, skill, [index, audit, ...(record ? [record] : [])]);
    const files = JSON.parse(blob(index).bytes.toString()) as StoredFile[];
    const sha256 = !isPluginKey(skill.key) && fileAt(files, SKILL_FILE, skill.key).sha256;
    const document = sha256
      ? parseSkillDocument((await this.fetch(orgId, skill, [sha256]))(sha256))
      : NO_DOCUMENT;
    const opened = {
      files,
      document,
      audit: JSON.parse(blob(audit).bytes.toString()) as Audit,
      record: record ? (JSON.parse(blob(record).bytes.toString()) as StoredRecord) : undefined,
    };
    this.opened.set(cacheKey, opened);
    return opened;
  }

  /** The bytes as they were uploaded. */
  async file(orgId: string, skill: Versioned, path: string): Promise<StoredBytes> {
    const { sha256 } = fileAt((await this.open(orgId, skill)).files, path, skill.key);
    return (await this.fetch(orgId, skill, [sha256]))(sha256);
  }

  async files(orgId: string, skill: Versioned): Promise<BundleFile[]> {
    const { files } = await this.open(orgId, skill);
    const found = await this.blobs.filesOf(orgId, files);
    if (!found) throw purged(skill.key, skill.revision.version);
    return found;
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
      yield [skill, file ? parseSkillDocument(file).body : ''];
  }

  /** The wanted files of each of many versions, fetched in bulk and past the cache. A purged version has none. */
  async *filesOfEach<Skill extends Versioned>(
    orgId: string,
    skills: readonly Skill[],
    isWanted: (file: StoredFile) => boolean,
  ): AsyncGenerator<[Skill, BundleFile[]]> {
    for await (const { skill, list = [], found } of this.inBulk(orgId, skills, isWanted)) {
      const read = ({ path, executable, sha256 }: StoredFile) => {
        const stored = found.get(sha256);
        return stored ? { path, executable, ...stored } : [];
      };
      yield [skill, list.filter(isWanted).flatMap(read)];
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
        const stored = found.get(file.sha256);
        if (!stored) throw purged(skill.key, skill.revision.version);
        return inMemory({ path: file.path, executable: file.executable, ...stored }, file.sha256);
      };
      if (!list) throw purged(skill.key, skill.revision.version);
      yield [skill, list.map(read)];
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

  private async fetch(
    orgId: string,
    { key, revision }: Versioned,
    digests: string[],
  ): Promise<(digest: string) => StoredBytes> {
    const found = await this.blobs.readFiles(orgId, digests);
    return (digest) => {
      const stored = found.get(digest);
      if (!stored) throw purged(key, revision.version);
      return stored;
    };
  }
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
