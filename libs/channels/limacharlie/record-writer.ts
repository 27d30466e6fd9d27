import { Injectable } from '@nestjs/common';
import { HIVE_NAME, type Audit, type HiveAck, type HiveValidation } from '#libs/shared/contracts';
import { Refusal } from '#libs/shared/kernel';
import type { Caller } from '#libs/tenancy/orgs';
import type { BundleFile } from '#libs/formats/skill-format';
import {
  Contents,
  Installer,
  Renames,
  SkillWrites,
  type InstallOutcome,
  type SkillWrite,
} from '#libs/library/skills';
import { checkKey } from './access.js';
import { blocked, held, HiveRefusal, invalid, noSuchRecord, type Held } from './domain/errors.js';
import { toFolder } from './domain/folder.js';
import { checkMetadata, DEFAULT_METADATA } from './domain/metadata.js';
import { RecordLabels } from './labels.js';
import { etagOf, guidOf, recordAt, type StoredRecord } from './stored-record.js';

/** As the client sent it. Null is the same as absent. */
export interface Mutation {
  data?: unknown;
  metadata: unknown;
  etag: string | undefined;
}

/** Ends a command before it commits, with what it would have done. */
class DryRun extends Error {
  constructor(readonly outcome: InstallOutcome) {
    super('A dry run stores nothing.');
  }
}

function assertEtag(record: StoredRecord | undefined, etag: string | undefined): void {
  if (record && etag && etag !== etagOf(record))
    throw new HiveRefusal('ETAG_MISMATCH', `read '${record.key}' again`);
}

const areSameFiles = (left: BundleFile[], right: BundleFile[]) =>
  left.length === right.length &&
  left.every(({ path, bytes }) =>
    right.some((file) => file.path === path && Buffer.compare(file.bytes, bytes) === 0),
  );

async function existing(write: SkillWrite): Promise<StoredRecord> {
  const { key } = write.address;
  const record = recordAt(key, await write.entry());
  if (!record) throw noSuchRecord(write.changes.orgId, key);
  return record;
}

const ackOf = (orgId: string, record: StoredRecord, name = record.key): HiveAck => ({
  guid: guidOf(orgId, record),
  hive: { name: HIVE_NAME, partition: orgId },
  name,
});

/** Undefined unless the write waits for approval. A write that was turned away throws. */
function holdOf(outcome: InstallOutcome): Held | undefined {
  if (!('rejection' in outcome)) return outcome.state === 'pending' ? outcome : undefined;
  const { code, message, details } = outcome.rejection;
  if (code === 'empty_body') throw invalid('data.content is empty. Write the instructions in it');
  throw code === 'audit_blocked' ? blocked(details.audit as Audit) : new Refusal(code, message);
}

/** Each write is one command on the skill's stream, so its etag is compared and set atomically. */
@Injectable()
export class RecordWriter {
  constructor(
    private readonly writes: SkillWrites,
    private readonly installer: Installer,
    private readonly renames: Renames,
    private readonly contents: Contents,
    private readonly labels: RecordLabels,
  ) {}

  async set(caller: Caller, key: string, mutation: Mutation): Promise<HiveAck> {
    const { outcome, record } = await this.writes.runUpload(caller, checkKey(key), async (write) => ({
      outcome: await this.install(caller, write, mutation),
      record: recordAt(key, await write.entry()),
    }));
    const hold = holdOf(outcome);
    if (hold || !record) throw held(key, hold);
    return ackOf(caller.orgId, record);
  }

  async validate(caller: Caller, key: string, mutation: Mutation): Promise<HiveValidation> {
    try {
      return await this.writes.runUpload<never>(caller, checkKey(key), async (write) => {
        throw new DryRun(await this.install(caller, write, mutation));
      });
    } catch (error) {
      if (!(error instanceof DryRun)) throw error;
      const audit = holdOf(error.outcome)?.audit;
      return audit ? { valid: true, audit } : {};
    }
  }

  async setMetadata(caller: Caller, key: string, { metadata, etag }: Mutation): Promise<HiveAck> {
    if (metadata === undefined || metadata === null) throw invalid('usr_mtd is required: a JSON object');
    const { settings, blobs } = this.labels.toSettings(caller.orgId, checkMetadata(metadata));
    const { record } = await this.writes.run(caller, checkKey(key), 'ai_skill.set.mtd', async (write) => {
      const record = await existing(write);
      assertEtag(record, etag);
      await write.decide({ type: 'configure', settings });
      write.keep(...blobs);
      return { record };
    });
    return ackOf(caller.orgId, record);
  }

  /** It also withdraws a first version that is still held. */
  async delete(caller: Caller, key: string): Promise<Record<string, never>> {
    await this.writes.run(caller, checkKey(key), 'ai_skill.del', async (write) => {
      const entry = await write.entry();
      if (entry?.key !== key || !(entry.current ?? entry.held)) throw noSuchRecord(caller.orgId, key);
      await write.decide({ type: 'remove' });
    });
    return {};
  }

  async rename(caller: Caller, key: string, newKey: string): Promise<HiveAck> {
    checkKey(newKey, 'new_name');
    const taken = new HiveRefusal('RECORD_EXISTS', `the key '${newKey}' is in use. Choose another new_name`);
    const { record } = await this.writes.run(caller, checkKey(key), 'ai_skill.del', async (write) => {
      const record = await existing(write);
      if (newKey === key) throw taken;
      await this.renames.renameIn(caller, write, newKey).catch((error: unknown) => {
        throw error instanceof Refusal && error.code === 'key_conflict' ? taken : error;
      });
      return { record };
    });
    return ackOf(caller.orgId, record, newKey);
  }

  private async install(caller: Caller, write: SkillWrite, mutation: Mutation): Promise<InstallOutcome> {
    const { data, metadata, etag } = mutation;
    if (data === undefined) throw invalid('data is required: a form field that holds a JSON object');
    const { key } = write.address;
    const entry = await write.entry();
    const record = recordAt(key, entry);
    assertEtag(record, etag);

    // Metadata that waits with a held version is kept, like a record's own.
    const unsaid = record || (await write.history()).deferred ? undefined : DEFAULT_METADATA;
    const wanted = metadata === undefined || metadata === null ? unsaid : checkMetadata(metadata);
    const earlier = record && (await this.contents.files(caller.orgId, { key, revision: record.current }));
    const sent = toFolder(data, earlier);
    // Writing back the stable version that was read changes nothing, and must not end the rollout.
    const candidate = entry?.rollout && earlier && areSameFiles(sent, earlier) && entry.current;
    const files = candidate ? await this.contents.files(caller.orgId, { key, revision: candidate }) : sent;
    const { settings, blobs = [] } = wanted ? this.labels.toSettings(caller.orgId, wanted) : {};
    const outcome = await this.installer
      .installIn(caller, write, files, { settings, requireDescription: false })
      .catch((error: unknown) => {
        // This protocol has no way to say "replace it anyway".
        if (!(error instanceof Refusal) || error.code !== 'held_by_another') throw error;
        throw invalid(
          `not saved: a version of '${key}' from someone else waits for a reviewer. Have it approved or rejected first`,
        );
      });
    if (!('rejection' in outcome)) write.keep(...blobs);
    return outcome;
  }
}
