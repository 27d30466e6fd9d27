import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { Audit, StoredFile } from '#libs/contracts';
import { Blobs } from '#libs/event-store';
import { quote, Refusal } from '#libs/kernel';
import { parseSkillDocument, SKILL_FILE, type BundleFile, type SkillDocument } from '#libs/skill-format';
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
}

const CACHE_BYTES = 128 << 20;

/** The files and text of versions. Callers decide who may see a version; this only fetches it. */
@Injectable()
export class Contents {
  private readonly opened = new LRUCache<string, Opened>({
    maxSize: CACHE_BYTES,
    sizeCalculation: (opened) => 2 * JSON.stringify(opened).length,
  });

  constructor(private readonly blobs: Blobs) {}

  async open(orgId: string, skill: Versioned): Promise<Opened> {
    const { index, audit } = skill.revision.blobs;
    const cacheKey = `${orgId}/${index}/${audit}`;
    const cached = this.opened.get(cacheKey);
    if (cached) return cached;

    const blob = await this.fetch(orgId, skill, [index, audit]);
    const files = JSON.parse(blob(index).toString()) as StoredFile[];
    const { sha256 } = fileAt(files, SKILL_FILE, skill.key);
    const document = parseSkillDocument((await this.fetch(orgId, skill, [sha256]))(sha256));
    const opened = { files, document, audit: JSON.parse(blob(audit).toString()) as Audit };
    this.opened.set(cacheKey, opened);
    return opened;
  }

  /** The bytes as they were uploaded. */
  async file(orgId: string, skill: Versioned, path: string): Promise<Buffer> {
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
    return files.map(({ path, sha256, executable }) => ({ path, executable, bytes: blob(sha256) }));
  }

  async source(orgId: string, { blobs: { source } }: Revision): Promise<string | undefined> {
    return (await this.blobs.readJson<string>(orgId, [source])).get(source);
  }

  private async fetch(
    orgId: string,
    { key, revision }: Versioned,
    digests: string[],
  ): Promise<(digest: string) => Buffer> {
    const found = await this.blobs.read(orgId, digests);
    return (digest) => {
      const bytes = found.get(digest);
      if (!bytes) throw purged(key, revision.version);
      return bytes;
    };
  }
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
