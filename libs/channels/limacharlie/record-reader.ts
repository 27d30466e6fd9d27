import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { HiveListing, HiveRecord, HiveUserMetadata } from '#libs/shared/contracts';
import { GLOBAL_SCOPE } from '#libs/tenancy/orgs';
import { textCursor, toPage } from '#libs/infra/platform';
import {
  atStable,
  Contents,
  holdReasonsOf,
  mayRead,
  ReadRights,
  ServedSkills,
  stateOf,
  type Skill,
} from '#libs/library/skills';
import { chunks } from '#libs/shared/kernel';
import { checkKey, type HiveCaller } from './access.js';
import type { RecordData } from './domain/data.js';
import { held, HiveRefusal, noSuchRecord, toHiveError } from './domain/errors.js';
import { toRecordData } from './domain/folder.js';
import { jsonSize } from './domain/shape.js';
import { RecordLabels } from './labels.js';
import { etagOf, guidOf, isRecord, recordAt, type StoredRecord } from './stored-record.js';

export interface ListQuery {
  /** Absent for the whole hive in one response. */
  page: { limit: number; cursor: string | undefined; maxBytes: number } | undefined;
  withData: boolean;
  tagPrefix: string | undefined;
}

/** A response is one string, which this keeps well below the longest that Node can make. */
export const MAX_RESPONSE_BYTES = 256 << 20;
const CACHE_BYTES = 64 << 20;
const READ_AT_ONCE = 8;
const RESTRICTED = 'An acl: tag keeps this record from every agent. Remove the tag to serve it.';

type Listed = Skill & { entry: StoredRecord };

function asListed(skill: Listed): Listed {
  const { rollout } = skill.entry;
  return rollout ? { ...skill, entry: atStable(skill.entry), revision: rollout.stable.revision } : skill;
}

@Injectable()
export class RecordReader {
  private readonly data = new LRUCache<string, RecordData>({
    maxSize: CACHE_BYTES,
    sizeCalculation: (data) => 2 * jsonSize(data),
  });

  constructor(
    private readonly rights: ReadRights,
    private readonly contents: Contents,
    private readonly served: ServedSkills,
    private readonly labels: RecordLabels,
  ) {}

  async get(caller: HiveCaller, key: string, withData: boolean): Promise<HiveRecord> {
    const access = await this.rights.of(caller);
    const [found] = access.snapshot.entriesOf(checkKey(key), [GLOBAL_SCOPE]);
    const entry = recordAt(key, found);
    if (!entry || !access.may(withData ? 'ai_skill.get' : 'ai_skill.get.mtd', entry))
      throw noSuchRecord(caller.orgId, key);
    const metadataOf = await this.labels.reader(caller.orgId, [entry]);
    const record = await this.describe(caller, entry, metadataOf(entry), withData);
    if (withData)
      await this.served.record(caller, 'download', 'hive', [
        { key, entry, revision: entry.current, state: stateOf(entry) },
      ]);
    return record;
  }

  async list(caller: HiveCaller, { page, withData, tagPrefix }: ListQuery): Promise<HiveListing> {
    const after = textCursor(page ?? {}) ?? '';
    const access = await this.rights.of(caller);
    const { all } = access.snapshot.view([GLOBAL_SCOPE]);
    const following = all
      .filter(
        (skill): skill is Listed =>
          skill.key > after && isRecord(skill.entry) && access.may('ai_skill.get', skill.entry),
      )
      .map(asListed);
    // One more than the page holds shows that it is not the last.
    const candidates = page && !tagPrefix ? following.slice(0, page.limit + 1) : following;
    const metadataOf = await this.labels.reader(
      caller.orgId,
      candidates.map(({ entry }) => entry),
    );
    const matching = tagPrefix
      ? candidates.filter(({ entry }) => metadataOf(entry).tags?.some((tag) => tag.startsWith(tagPrefix)))
      : candidates;

    const fitting = await fill(
      matching.slice(0, page?.limit),
      page?.maxBytes ?? MAX_RESPONSE_BYTES,
      ({ entry }) => this.describe(caller, entry, metadataOf(entry), withData),
    );
    if (!page && fitting.length < matching.length) {
      throw new HiveRefusal(
        'HIVE_LISTING_TOO_LARGE',
        `the records are over ${MAX_RESPONSE_BYTES} bytes together. Read them in pages, with limit`,
      );
    }
    const { items, nextCursor } = toPage(matching, { limit: fitting.length }, ({ key }) => key);
    if (withData) await this.served.record(caller, 'download', 'hive', items);
    const records = Object.fromEntries(fitting);
    return page ? { records, next_cursor: nextCursor ?? '' } : records;
  }

  private async describe(
    caller: HiveCaller,
    record: StoredRecord,
    metadata: HiveUserMetadata,
    withData: boolean,
  ): Promise<HiveRecord> {
    const { origin, changed, heldAt } = record.standing;
    const notices = await this.noticesOf(caller, record);
    return {
      data: withData ? await this.dataOf(caller.orgId, record) : {},
      usr_mtd: metadata,
      sys_mtd: {
        etag: etagOf(record),
        guid: guidOf(caller.orgId, record),
        created_by: origin.actor,
        created_at: Date.parse(origin.at),
        last_author: changed.actor,
        last_mod: Date.parse(changed.at),
        last_error: notices.join('; '),
        last_error_ts: notices.length > 0 ? Date.parse(heldAt ?? changed.at) : 0,
      },
    };
  }

  private async noticesOf(
    caller: HiveCaller,
    { key, held: revision, labels, owner }: StoredRecord,
  ): Promise<string[]> {
    const notices = labels?.restricted ? [RESTRICTED] : [];
    if (!revision) return notices;
    // Findings name files, which are data.
    const readsData = caller.granted.includes('ai_skill.get') && mayRead(caller, 'ai_skill.get', owner);
    const opened = readsData ? await this.contents.open(caller.orgId, { key, revision }) : null;
    return [
      toHiveError(held(key, opened ? { audit: opened.audit, heldFor: holdReasonsOf(revision) } : undefined))
        .body.error,
      ...notices,
    ];
  }

  private async dataOf(orgId: string, { key, current: revision }: StoredRecord): Promise<RecordData> {
    const cacheKey = `${orgId}/${revision.digest}`;
    const cached = this.data.get(cacheKey);
    if (cached) return cached;
    const data = toRecordData(await this.contents.files(orgId, { key, revision }));
    this.data.set(cacheKey, data);
    return data;
  }
}

/** The first records that fit `maxBytes` together, and never fewer than one. */
async function fill(
  skills: Listed[],
  maxBytes: number,
  read: (skill: Listed) => Promise<HiveRecord>,
): Promise<(readonly [string, HiveRecord])[]> {
  const fitting = [];
  let room = maxBytes;
  for (const some of chunks(skills, READ_AT_ONCE)) {
    for (const pair of await Promise.all(
      some.map(async (skill) => [skill.key, await read(skill)] as const),
    )) {
      room -= jsonSize(pair);
      if (room < 0 && fitting.length > 0) return fitting;
      fitting.push(pair);
    }
  }
  return fitting;
}
