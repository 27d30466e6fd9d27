import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import { BackupWriter } from '#libs/backup-format';
import { Heads } from '#libs/event-store';
import { Refusal } from '#libs/kernel';
import { Clock, Log, VERSION } from '#libs/platform';
import { UsageRecorder } from '#libs/usage';
import { Credentials } from '../credentials.js';
import { SCHEMA } from '../schema.js';
import { decoupled } from './decoupled.js';
import { Snapshots } from './snapshots.js';

export interface Backup {
  /** Opens the credentials in it, and nothing else. */
  key: string;
  /** It ends with an error if any org could not be read. */
  content: Readable;
}

const ORGS_PER_PAGE = 1000;

@Injectable()
export class Backups {
  /** Each lane uses one connection, however many ask. Owners cannot hold up the operator. */
  private readonly lanes = { operator: pLimit(1), owners: pLimit(1) };
  private readonly exporting = new Set<string>();

  constructor(
    private readonly snapshots: Snapshots,
    private readonly credentials: Credentials,
    private readonly heads: Heads,
    private readonly usage: UsageRecorder,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  /** Without an org, of all. */
  forOperator(requestId: string, orgId?: string): Backup {
    this.log.info('The operator began a back-up', { orgId, requestId });
    return this.start(requestId, orgId ? [orgId] : this.allOrgIds(), 'operator');
  }

  /** One at a time, which bounds the disk that an org can fill by reading slowly. */
  forOwner(requestId: string, orgId: string): Readable {
    if (this.exporting.has(orgId))
      throw new Refusal('rate_limited', 'A back-up of this org is under way. Wait for its end.');
    this.exporting.add(orgId);
    this.log.info('An owner began a back-up', { orgId, requestId });
    return this.start(requestId, [orgId], 'owners').content.once('close', () => this.exporting.delete(orgId));
  }

  private start(
    requestId: string,
    orgIds: Iterable<string> | AsyncIterable<string>,
    lane: keyof Backups['lanes'],
  ): Backup {
    const id = randomUUID();
    const key = this.credentials.keyOf(id);
    const content = Readable.from(this.chunks(id, key, orgIds, lane), { objectMode: false });
    // Once bytes have been sent, the client learns only that the answer broke off.
    content.once('error', (error) =>
      this.log.warn('A back-up failed', error.message, { backupId: id, requestId }),
    );
    return { key, content };
  }

  private async *chunks(
    id: string,
    key: string,
    orgIds: Iterable<string> | AsyncIterable<string>,
    lane: keyof Backups['lanes'],
  ): AsyncGenerator<Buffer> {
    const writer = new BackupWriter();
    yield* decoupled(async (write) => {
      await write(
        writer.start({ release: VERSION, schema: SCHEMA, id, createdAt: this.clock.now().toISOString() }),
      );
      for await (const orgId of orgIds) {
        // It fails for an org that has just been deleted, and the recorder deals with that.
        await this.usage.flush(orgId).catch(() => undefined);
        await this.lanes[lane](() => this.snapshots.write(orgId, { writer, key, write }));
      }
      await write(writer.end());
    });
  }

  /** Listed before the first is read, so that none which takes another slug meanwhile comes twice. */
  private async *allOrgIds(): AsyncGenerator<string> {
    const ids = new Set<string>();
    for (let after: string | undefined = ''; after !== undefined;) {
      const page = await this.heads.list(after, ORGS_PER_PAGE);
      for (const { id } of page) ids.add(id);
      after = page[ORGS_PER_PAGE - 1]?.slug;
    }
    yield* ids;
  }
}
