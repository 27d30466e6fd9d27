import { Injectable } from '@nestjs/common';
import { NO_REACH } from '#libs/formats/audit';
import { createBundle } from '#libs/formats/skill-format';
import { Blobs } from '#libs/infra/event-store';
import { Config } from '#libs/infra/platform';
import type { Reach } from '#libs/shared/contracts';
import { Refusal } from '#libs/shared/kernel';
import type { StoredRecord } from '../auditing/auditor.js';
import { Contents, NO_LIMITS, type Versioned } from '../reading/contents.js';
import { SkillThreads } from '../skill-threads.js';

/** Gives what stored versions name and grant. */
@Injectable()
export class Reaches {
  constructor(
    private readonly blobs: Blobs,
    private readonly contents: Contents,
    private readonly threads: SkillThreads,
    private readonly config: Config,
  ) {}

  async of(orgId: string, version: Versioned): Promise<Reach> {
    return (await this.recorded(orgId, [version]))[0] ?? this.fromFiles(orgId, version);
  }

  /** Undefined for a built-in, and for a version that was last audited before audits recorded it. */
  async recorded(orgId: string, versions: readonly Versioned[]): Promise<(Reach | undefined)[]> {
    const digests = versions.map(({ revision }) => revision.blobs.record ?? '');
    const records = await this.blobs.readJson<StoredRecord>(orgId, digests.filter(Boolean));
    return digests.map((digest) => records.get(digest)?.reach);
  }

  /** The domains that each version's files spell out. A purged version has none. */
  async *named<Version extends Versioned>(
    orgId: string,
    versions: readonly Version[],
  ): AsyncGenerator<[Version, string[]]> {
    const { auditTimeoutMs } = this.config;
    for await (const [version, files] of this.contents.filesOfEach(orgId, versions, () => true))
      yield [version, (await this.threads.runWithin(auditTimeoutMs, orgId, 'domainsNamedIn', files)) ?? []];
  }

  private async fromFiles(orgId: string, version: Versioned): Promise<Reach> {
    try {
      const bundle = createBundle(await this.contents.files(orgId, version), NO_LIMITS);
      const task = { bundle, v2: true };
      return (
        (await this.threads.runWithin(this.config.auditTimeoutMs, orgId, 'inspect', task))?.reach ?? NO_REACH
      );
    } catch (error) {
      if (error instanceof Refusal && error.code === 'purged') return NO_REACH;
      throw error;
    }
  }
}
