import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { passagesOfQuery } from '#libs/formats/search';
import type { Head } from '#libs/infra/event-store';
import { KeyedMutex } from '#libs/infra/platform';
import { VectorWorker } from '../jobs/vector-worker.js';
import { SkillReadModel } from '../reading/skill-read-model.js';
import { Embedders, type Embedder } from './embedders.js';
import type { Servable } from './org-index.js';
import { OrgVectors, type ViewVectors } from './org-vectors.js';
import { TextVectors } from './text-vectors.js';
import { recipeOf, VectorStore } from './vector-store.js';

const CACHE_BYTES = 256 << 20;
/** More texts than this at once would keep queries waiting. */
const MAX_URGENT_TEXTS = 32;
const MISFITS_BEFORE_STARTING_OVER = 3;

export type ModelIdentity = Pick<Embedder, 'model' | 'isLocal'>;

export interface Meaning extends ModelIdentity {
  /** A vector for each passage of the query. */
  query: Float32Array[];
  vectors: ViewVectors['vectors'];
}

interface Options {
  /** Gives nothing rather than send the text to the org's provider. */
  localOnly?: boolean;
}

const identityOf = ({ model, isLocal }: Embedder): ModelIdentity => ({ model, isLocal });

/** The vectors of texts and skills, from the org's endpoint or else the server's model. There may be neither. */
@Injectable()
export class Embeddings {
  private readonly mutex = new KeyedMutex();
  private readonly orgs = new LRUCache<string, { vectors: OrgVectors }>({
    maxSize: CACHE_BYTES,
    // An org that alone fills the cache is still kept; reading its vectors for each request would cost more.
    sizeCalculation: ({ vectors }) => Math.min(vectors.bytes, CACHE_BYTES),
  });
  /** For each org, how many queries in a row had another size than its skills. */
  private readonly misfits = new LRUCache<string, number>({ max: 10_000 });

  constructor(
    private readonly embedders: Embedders,
    private readonly texts: TextVectors,
    private readonly store: VectorStore,
    private readonly library: SkillReadModel,
    private readonly worker: VectorWorker,
  ) {}

  /** A unit vector for each text; or nothing, if there is no model or it fails. Jobs ask for `background`. */
  async embed(
    head: Head,
    texts: readonly string[],
    { background, ...options }: Options & { background?: boolean } = {},
  ): Promise<(ModelIdentity & { vectors: Float32Array[] }) | undefined> {
    const embedder = await this.embedderOf(head, options);
    if (!embedder) return undefined;
    const urgency = background || texts.length > MAX_URGENT_TEXTS ? 'background' : 'query';
    const cleaned = texts.map((text) => embedder.clean(text));
    const vectors = await this.texts.embed(embedder, cleaned, urgency);
    return vectors && { ...identityOf(embedder), vectors };
  }

  /** For a request that someone waits on: a slow model gives nothing. */
  async ofQuery(
    head: Head,
    text: string,
    options: Options = {},
  ): Promise<(ModelIdentity & { vector: Float32Array }) | undefined> {
    const embedder = await this.embedderOf(head, options);
    if (!embedder) return undefined;
    const [vector] = (await this.texts.embedQuery(embedder, passagesOfQuery(embedder.clean(text)))) ?? [];
    return vector && { ...identityOf(embedder), vector };
  }

  /** The stored vectors. They are the same object for the same `skills`, until more are stored. */
  async ofSkills(head: Head, skills: readonly Servable[]): Promise<Partial<ModelIdentity> & ViewVectors> {
    const embedder = await this.embedders.of(head);
    if (!embedder) return { vectors: [], indexing: this.embedders.isLocalOnItsWay };
    const { vectors, indexing } = await this.stored(head, embedder, skills);
    return { ...identityOf(embedder), vectors, indexing };
  }

  /** A query's vectors with those of the skills, all of one size. */
  async meaningOf(
    head: Head,
    text: string,
    skills: readonly Servable[],
    options: Options = {},
  ): Promise<{ indexing: boolean; meaning?: Meaning }> {
    const embedder = await this.embedderOf(head, options);
    if (!embedder) return { indexing: this.embedders.isLocalOnItsWay };
    const { vectors, indexing } = await this.stored(head, embedder, skills);
    if (!text.trim() || !vectors.some(Boolean)) return { indexing };
    const passages = passagesOfQuery(embedder.clean(text));
    const query = await this.texts.embedQuery(embedder, passages);
    if (!query?.[0]) return { indexing };

    const size = query[0].length;
    const fits = (some: Float32Array[] = []) => some.every(({ length }) => length === size);
    if (embedder.isLocal || (fits(query) && vectors.every((some) => fits(some)))) {
      this.misfits.delete(head.orgId);
      return { indexing, meaning: { ...identityOf(embedder), query, vectors } };
    }
    this.texts.reject(embedder, passages);
    await this.noteMisfit(head.orgId, embedder, size);
    return { indexing: true };
  }

  private async embedderOf(head: Head, { localOnly }: Options): Promise<Embedder | undefined> {
    const embedder = await this.embedders.of(head);
    return localOnly && !embedder?.isLocal ? undefined : embedder;
  }

  private async stored(head: Head, embedder: Embedder, skills: readonly Servable[]): Promise<ViewVectors> {
    const [{ orgId }, recipe] = [head, recipeOf(embedder)];
    const kept = () => {
      const vectors = this.orgs.get(orgId)?.vectors;
      return vectors?.recipe === recipe ? vectors : undefined;
    };
    return (
      kept()?.complete(skills) ??
      this.mutex.take(orgId, async () => {
        const vectors = kept() ?? new OrgVectors(orgId, recipe, this.store);
        const view = await vectors.read(await this.library.snapshot(head), skills);
        // The cache weighs a value again only if it is another object.
        this.orgs.set(orgId, { vectors });
        return view;
      })
    );
  }

  /** Vectors that keep coming in another size mean that the name now stands for another model. */
  private async noteMisfit(orgId: string, embedder: Embedder, size: number): Promise<void> {
    const misfits = (this.misfits.get(orgId) ?? 0) + 1;
    this.misfits.set(orgId, misfits % MISFITS_BEFORE_STARTING_OVER);
    if (misfits < MISFITS_BEFORE_STARTING_OVER) return;
    await this.store.removeOtherSizes(orgId, recipeOf(embedder), size);
    this.orgs.delete(orgId);
    await this.worker.wake(orgId);
  }
}
