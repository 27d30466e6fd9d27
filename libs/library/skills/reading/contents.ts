import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { isPluginKey, type Audit, type StoredFile } from '#libs/shared/contracts';
import { Blobs, type StoredBytes } from '#libs/infra/event-store';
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

const SKILLS_PER_FETCH = 100;
const BYTES_PER_FETCH = 1 << 20;

/** The files and text of versions. Callers decide who may see a version; this only fetches it. */
@Injectable()
export class Contents {
  private readonly opened = new LRUCache<string, Opened>({
    maxSize: CACHE_BYTES,
    sizeCalculation: (opened) => 2 * JSON.stringify(opened).length,
  });

  constructor(private readonly blobs: Blobs) {}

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
    const blob = await this.fetch(
      orgId,
      skill,
      files.map(({ sha256 }) => sha256),
    );
    return files.map(({ path, sha256, executable }) => ({ path, executable, ...blob(sha256) }));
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

  /** The wanted files of each of many versions, fetched in bulk and past the cache. */
  async *filesOfEach<Skill extends Versioned>(
    orgId: string,
    skills: readonly Skill[],
    isWanted: (file: StoredFile) => boolean,
  ): AsyncGenerator<[Skill, BundleFile[]]> {
    for (const some of chunks(skills, SKILLS_PER_FETCH)) {
      const lists = await this.blobs.readJson<StoredFile[]>(
        orgId,
        some.map(({ revision }) => revision.blobs.index),
      );
      const wanted = some.map((skill) => ({
        skill,
        files: lists.get(skill.revision.blobs.index)?.filter(isWanted) ?? [],
      }));
      for (const batch of batchesOf(wanted, ({ files }) => files.reduce((sum, { size }) => sum + size, 0))) {
        const found = await this.blobs.readFiles(
          orgId,
          batch.flatMap(({ files }) => files.map(({ sha256 }) => sha256)),
        );
        const read = ({ path, executable, sha256 }: StoredFile) => {
          const stored = found.get(sha256);
          return stored ? { path, executable, ...stored } : [];
        };
        for (const { skill, files } of batch) yield [skill, files.flatMap(read)];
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

function* batchesOf<Item>(items: Item[], bytesOf: (item: Item) => number): Generator<Item[]> {
  let batch: Item[] = [];
  let bytes = 0;
  for (const item of items) {
    batch.push(item);
    bytes += bytesOf(item);
    if (bytes < BYTES_PER_FETCH) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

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
