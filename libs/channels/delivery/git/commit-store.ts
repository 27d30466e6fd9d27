import { Injectable } from '@nestjs/common';
import { Clock, Database } from '#libs/infra/platform';
import { DAY_MS } from '#libs/shared/kernel';

/** For each org. The commits that were served last are kept. */
export const KEPT = { ms: 30 * DAY_MS, commits: 5000, bytes: 64 << 20 };

const STORE = {
  name: 'store_git_commit',
  text: 'SELECT store_git_commit($1, $2, $3, $4, $5, $6) AS missing',
};
const FIND = { name: 'find_git_commits', text: 'SELECT * FROM find_git_commits($1, $2, $3, $4)' };
const READ_PAGES = { name: 'read_git_pages', text: 'SELECT * FROM read_git_pages($1, $2)' };
const TRIM = { name: 'trim_git_commits', text: 'SELECT trim_git_commits($1, $2, $3, $4)' };

export interface StoredCommit {
  id: string;
  /** The digests of the pages of its index, in order. */
  pages: string[];
}

/** The tables `git_commits` and `git_pages`. */
@Injectable()
export class CommitStore {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  /** Gives the digests of the commit's pages that are neither stored nor among `pages`. */
  async store(
    orgId: string,
    commit: StoredCommit,
    readers: string[],
    pages: [digest: string, bytes: Buffer][],
  ): Promise<string[]> {
    const given = JSON.stringify(
      Object.fromEntries(pages.map(([digest, bytes]) => [digest, bytes.toString('base64')])),
    );
    const values = [commit.id, commit.pages, readers, given, this.clock.now()];
    const [row] = await this.database.call<{ missing: string[] }>(STORE, [orgId, ...values]);
    return row?.missing ?? [];
  }

  /** Of these commits, the latest that were served to the reader. */
  find(orgId: string, ids: string[], reader: string, limit: number): Promise<StoredCommit[]> {
    return this.database.call<StoredCommit>(FIND, [orgId, ids, reader, limit]);
  }

  async readPages(orgId: string, digests: string[]): Promise<Buffer[]> {
    const rows = await this.database.inBulk(orgId, () =>
      this.database.call<{ base64: string }>(READ_PAGES, [orgId, digests]),
    );
    return rows.map(({ base64 }) => Buffer.from(base64, 'base64'));
  }

  async trim(orgId: string): Promise<void> {
    const oldest = new Date(this.clock.now().getTime() - KEPT.ms);
    await this.database.call(TRIM, [orgId, oldest, KEPT.commits, KEPT.bytes]);
  }
}
