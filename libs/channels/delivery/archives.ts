import { createHash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { paced, type Download } from '#libs/infra/platform';
import { deliveredDescription, SKILL_FILE, skillBodyOf } from '#libs/formats/skill-format';
import { deliveredName, ServedSkills, type Skill, type StreamedFile } from '#libs/library/skills';
import { SkillCache } from './caches.js';
import { chunksOf, reproducibleZip, type ZipPart } from './well-known/zip.js';

const ARCHIVES_BYTES = 64 << 20;
const ARCHIVE_OVERHEAD_BYTES = 2000;

export interface Archive extends Download {
  /** In hex. */
  sha256: string;
  etag: string;
  /** As clients get it. */
  description: string;
  parts: ZipPart[];
}

function descriptionOf(skill: Skill, files: StreamedFile[]): string {
  const { description } = skill.revision.manifest;
  const bytes = description ? undefined : files.find(({ path }) => path === SKILL_FILE)?.bytes;
  return deliveredDescription(deliveredName(skill), description, bytes ? skillBodyOf({ bytes }) : '');
}

async function archiveOf(parts: ZipPart[], description: string): Promise<Archive> {
  const hash = createHash('sha256');
  let size = 0;
  for await (const chunk of paced(chunksOf(parts))) {
    hash.update(chunk);
    size += chunk.length;
  }
  const sha256 = hash.digest('hex');
  const bytes = parts.length === 1 ? (parts[0] as Buffer) : undefined;
  const etag = `"${sha256.slice(0, 32)}"`;
  return { sha256, etag, description, parts, size, bytes, chunks: () => chunksOf(parts) };
}

/** Served skills as zips, with SKILL.md at the top. */
@Injectable()
export class Archives {
  private readonly cache = new SkillCache<Archive>({
    maxBytes: ARCHIVES_BYTES,
    bytesOf: ({ parts }) =>
      parts.reduce(
        (sum, part) => sum + (Buffer.isBuffer(part) ? part.buffer.byteLength : 0),
        ARCHIVE_OVERHEAD_BYTES,
      ),
    makeEach: (orgId, skills) => this.make(orgId, skills),
  });

  constructor(private readonly served: ServedSkills) {}

  get(orgId: string, skill: Skill): Promise<Archive> {
    return this.cache.get(orgId, skill);
  }

  inBatches(orgId: string, skills: readonly Skill[]): AsyncIterable<Archive[]> {
    return this.cache.inBatches(orgId, skills);
  }

  private async *make(orgId: string, skills: readonly Skill[]): AsyncGenerator<Archive> {
    for await (const [skill, files] of this.served.filesOfEach(orgId, skills))
      yield archiveOf(await reproducibleZip(files), descriptionOf(skill, files));
  }
}
