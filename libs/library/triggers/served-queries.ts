import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { StoredFile } from '#libs/shared/contracts';
import { QUERY_SOURCES, readPromptsOf, readQueriesOf, type SuiteFile } from '#libs/formats/evals';
import { timeSlices } from '#libs/infra/platform';
import { Contents, type Skill } from '#libs/library/skills';

const CACHE_BYTES = 64 << 20;
/** A larger file would hold the event loop while it is parsed. */
const MAX_FILE_BYTES = 256 << 10;
const MAX_QUERIES = 100;

const PATHS = new Set(QUERY_SOURCES);
const mayHoldQueries = ({ path, size }: StoredFile) => PATHS.has(path) && size <= MAX_FILE_BYTES;

const queriesIn = (files: SuiteFile[]) =>
  readQueriesOf(files)
    .flatMap(({ query, shouldTrigger }) => (shouldTrigger ? query : []))
    .slice(0, MAX_QUERIES);

/** The eval queries that skills bring with them. Callers decide who may see a skill. */
@Injectable()
export class ServedQueries {
  private readonly known = new LRUCache<string, string[]>({
    maxSize: CACHE_BYTES,
    sizeCalculation: (queries) => queries.reduce((sum, { length }) => sum + 32 + 2 * length, 300),
  });

  constructor(private readonly contents: Contents) {}

  /** Those that should trigger. */
  async of(orgId: string, skills: readonly Skill[]): Promise<Map<Skill, string[] | undefined>> {
    const idOf = ({ revision }: Skill) => `${orgId}/${revision.digest}`;
    const found = new Map(skills.map((skill) => [skill, this.known.get(idOf(skill))]));
    const unread = skills.filter((skill) => !found.get(skill));
    const giveWay = timeSlices();
    for await (const [skill, files] of this.contents.filesOfEach(orgId, unread, mayHoldQueries)) {
      const queries = queriesIn(files);
      found.set(skill, queries);
      this.known.set(idOf(skill), queries);
      await giveWay();
    }
    return found;
  }

  /** All of them, and the prompts of its cases. They are read anew each time. */
  async promptsOf(orgId: string, skill: Skill): Promise<string[]> {
    for await (const [, files] of this.contents.filesOfEach(orgId, [skill], mayHoldQueries))
      return readPromptsOf(files);
    return [];
  }
}
