import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import { chunks, getOrInsert } from '#libs/shared/kernel';
import { PASSAGES_VERSION } from '#libs/formats/search';
import { LocalModel } from '#libs/infra/embedding';
import { Reactor, type Head } from '#libs/infra/event-store';
import { JobRunner, type DueOrgs } from '#libs/infra/jobs';
import { Extends, timeSlices } from '#libs/infra/platform';
import { ActiveOrgs } from '#libs/tenancy/limits';
import { Contents } from '../reading/contents.js';
import { SkillReadModel } from '../reading/skill-read-model.js';
import { Embedders, type Embedder } from '../search/embedders.js';
import { passagesOfSkill, servableOn, type Servable } from '../search/org-index.js';
import { Pause } from '../search/pause.js';
import { recipeOf, vectorIdOf, VectorStore } from '../search/vector-store.js';

/** After this long an org lets the others have a turn. */
const TURN_MS = 2000;
const SKILLS_PER_BATCH = 16;
/** Nobody waits for this work, and a read that waits for it should hardly take longer. */
const SLICE_MS = 0.5;
/** The time at which an org is due that has no model. It is due as soon as the server's model is ready. */
const WHEN_MODEL_IS_READY = new Date('9999-01-01');

interface Retries {
  pause: Pause;
  /** Skills of calls that failed. They go last and alone, so that a text the provider refuses stops no other. */
  suspects: Set<string>;
}

function batchesOf(missing: Map<string, Servable>, suspects: Set<string>): Servable[][] {
  for (const id of suspects) if (!missing.has(id)) suspects.delete(id);
  const others = [...missing].flatMap(([id, skill]) => (suspects.has(id) ? [] : skill));
  return [...chunks(others, SKILLS_PER_BATCH), ...[...suspects].map((id) => [missing.get(id) as Servable])];
}

/** Stores the vectors of what an org may serve, and removes all others, those of purged versions among them. */
@Extends(JobRunner)
export class VectorWorker extends Reactor {
  /** Losing these only brings a retry forward. */
  private readonly retries = new LRUCache<string, Retries>({ max: 10_000 });

  constructor(
    private readonly embedders: Embedders,
    private readonly local: LocalModel,
    private readonly store: VectorStore,
    private readonly library: SkillReadModel,
    private readonly contents: Contents,
    private readonly activeOrgs: ActiveOrgs,
  ) {
    super({ queue: 'vectors', version: `${local.id} ${PASSAGES_VERSION}`, concurrency: 8 });
  }

  override due(now: Date): DueOrgs {
    if (this.local.status.state !== 'ready') return super.due(now);
    return sql`${super.due(now)} UNION ALL ${this.dueAt(WHEN_MODEL_IS_READY)}`;
  }

  wake(orgId: string): Promise<void> {
    return this.makeDue(orgId);
  }

  async react(head: Head): Promise<Date | undefined> {
    const { orgId } = head;
    const embedder = await this.embedders.of(head);
    const missing = await this.prune(head, embedder && recipeOf(embedder));
    if (!embedder) return WHEN_MODEL_IS_READY;
    if (missing.size === 0) return undefined;

    const { pause, suspects } = getOrInsert(this.retries, embedder.circumstances, () => ({
      pause: new Pause(this.clock),
      suspects: new Set<string>(),
    }));
    if (pause.isOn) return pause.endsAt;
    const isStopping = () => this.tasks.isStopping;
    const turnEnds = performance.now() + TURN_MS;
    for (const batch of batchesOf(missing, suspects)) {
      if (isStopping() || performance.now() > turnEnds) return this.clock.now();
      const start = performance.now();
      if (await this.tasks.start({ orgId }, (signal) => this.embed(orgId, embedder, batch, signal))) {
        pause.end();
        // Even at a low priority, the model's core is missed by other orgs' requests.
        if (embedder.isLocal && this.activeOrgs.areActive(orgId))
          await sleep(Math.min(performance.now() - start, TURN_MS));
        continue;
      }
      if (isStopping()) return this.clock.now();
      for (const id of batch.map(vectorIdOf)) {
        // To the end of the line.
        suspects.delete(id);
        suspects.add(id);
      }
      pause.start();
      return pause.endsAt;
    }
    return undefined;
  }

  /** Gives the skills that lack vectors. Without a recipe, those of any model stay, in case it comes back. */
  private async prune(head: Head, wantedRecipe: string | undefined): Promise<Map<string, Servable>> {
    const stored = await this.store.list(head.orgId);
    if (!wantedRecipe && stored.length === 0) return new Map();
    const servable = [...servableOn(await this.library.snapshot(head)).values()];
    const wanted = new Map(servable.map((skill) => [vectorIdOf(skill), skill]));
    const missing = new Map(wanted);
    const stale = new Map<string, string[]>();
    for (const { recipe, id } of stored) {
      if (wanted.has(id) && recipe === (wantedRecipe ?? recipe)) missing.delete(id);
      else getOrInsert(stale, recipe, () => []).push(id);
    }
    for (const [recipe, ids] of stale) await this.store.remove(head.orgId, recipe, ids);
    return missing;
  }

  private async embed(orgId: string, embedder: Embedder, skills: Servable[], signal: AbortSignal) {
    const giveWay = timeSlices(SLICE_MS);
    const passages: [string, string[]][] = [];
    for await (const [skill, text] of this.contents.bodies(orgId, skills)) {
      passages.push([vectorIdOf(skill), passagesOfSkill(skill, text, (each) => embedder.clean(each))]);
      await giveWay();
    }
    const texts = passages.flatMap(([, some]) => some);
    const vectors = await embedder.embed(texts, 'background', signal);
    if (!vectors) return false;
    await this.store.write(
      orgId,
      recipeOf(embedder),
      passages.map(([id, { length }]) => [id, vectors.splice(0, length)]),
    );
    return true;
  }
}
