import { Injectable } from '@nestjs/common';
import {
  Blobs,
  Catalog,
  CatalogCache,
  Heads,
  Streams,
  type Head,
  type Snapshot,
} from '#libs/infra/event-store';
import { getOrInsert, Refusal } from '#libs/shared/kernel';
import { GLOBAL_SCOPE, isBound, type Caller } from '#libs/tenancy/orgs';
import type { BundleFile } from '#libs/formats/skill-format';
import type { ReadAccess } from '#libs/library/skills';
import { draftAggregate } from './aggregates.js';
import type { DraftState } from './domain/draft.js';
import { DraftIndex } from './draft-index.js';
import { changedMeanwhile, type Content, type DraftRecord, type Origin } from './records.js';

const CACHE_BYTES = 64 << 20;

/** Without a scope, a caller sees the whole org's drafts. Text that may be any project's is kept from bound keys, and an edit from those who may not see its skill. */
export const visibleTo =
  ({ key, view }: Caller, access: ReadAccess) =>
  ({ state, edits }: DraftRecord): boolean =>
    (!edits || access.sees(edits)) &&
    (view.scope === GLOBAL_SCOPE || view.scopes.includes(state.scope)) &&
    !(key && isBound(key) && !state.sourceScope);

/** Joins the catalog's drafts with their text. */
@Injectable()
export class DraftReadModel {
  private readonly cache = new CatalogCache(this.catalog, draftAggregate, {
    maxBytes: CACHE_BYTES,
    hydrate: (orgId, entries) => this.recordsOf(orgId, entries),
  });
  private readonly indexes = new WeakMap<Snapshot<DraftRecord | null>, DraftIndex>();

  constructor(
    private readonly blobs: Blobs,
    private readonly heads: Heads,
    private readonly streams: Streams,
    private readonly catalog: Catalog,
  ) {}

  async at(head: Head): Promise<DraftIndex> {
    const snapshot = await this.cache.at(head);
    const records = () => [...snapshot.values()].filter((record) => !!record);
    return getOrInsert(this.indexes, snapshot, () => new DraftIndex(records(), snapshot.size));
  }

  /** With every write that has been acknowledged by now. */
  async latest(orgId: string): Promise<DraftIndex> {
    return this.at(await this.headOf(orgId));
  }

  async headOf(orgId: string): Promise<Head> {
    const head = await this.heads.read(orgId);
    if (!head) throw new Refusal('not_found', 'This org no longer exists.');
    return head;
  }

  /** Null for one that is deleted. One whose text a later write has replaced is given as that write left it. */
  async recordsOf(orgId: string, states: DraftState[]): Promise<(DraftRecord | null)[]> {
    const kept = states.filter(({ status }) => status !== 'deleted');
    const texts = await this.blobs.readJson<unknown>(
      orgId,
      kept.flatMap(({ origin, content }) => [origin, content]),
    );
    const recordOf = async (state: DraftState): Promise<DraftRecord | null> => {
      if (state.status === 'deleted') return null;
      const origin = texts.get(state.origin) as Origin | undefined;
      if (!origin) return this.successorOf(orgId, state);
      const { key, task, sources, provenance, edits } = origin;
      const { description = '' } = (texts.get(state.content) as Content | undefined) ?? {};
      return { key, task, sources, provenance, edits, state, description };
    };
    return Promise.all(states.map(recordOf));
  }

  async contentOf(orgId: string, { key, state }: DraftRecord): Promise<Content> {
    const content = await this.blobs.findJson<Content>(orgId, state.content);
    if (!content) throw changedMeanwhile(key);
    return content;
  }

  async filesOf(orgId: string, key: string, files: Content['files']): Promise<BundleFile[]> {
    const found = await this.blobs.filesOf(orgId, files);
    if (!found) throw changedMeanwhile(key);
    return found;
  }

  private async successorOf(orgId: string, { number, origin }: DraftState): Promise<DraftRecord | null> {
    const { state } = await this.streams.load(orgId, draftAggregate, String(number));
    return state && state.origin !== origin ? ((await this.recordsOf(orgId, [state]))[0] ?? null) : null;
  }
}
