import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { getOrInsert, sha256 } from '#libs/shared/kernel';
import type { Urgency } from '#libs/infra/embedding';
import { Clock, timeSlices, within } from '#libs/infra/platform';
import type { Embedder } from './embedders.js';
import { Pause } from './pause.js';

const CACHE_BYTES = 64 << 20;
const BYTES_PER_ENTRY = 300;
/** The local model may have to start its process first. */
const QUERY_WAIT_MS = { local: 5000, endpoint: 500 };

interface Health {
  pause: Pause;
  lateQueries: number;
}

/** The vectors of texts that are not stored, such as queries. It keeps recent ones, and spares a model that fails. */
@Injectable()
export class TextVectors {
  /** Each org has its own entries, so that a quick answer does not tell what another has asked. */
  private readonly recent = new LRUCache<string, Float32Array>({
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ byteLength }) => byteLength + BYTES_PER_ENTRY,
  });
  private readonly health = new LRUCache<string, Health>({ max: 10_000 });

  constructor(private readonly clock: Clock) {}

  async embed(embedder: Embedder, texts: string[], urgency: Urgency): Promise<Float32Array[] | undefined> {
    const giveWay = timeSlices();
    const found = new Map<string, Float32Array | undefined>();
    for (const text of texts) {
      found.set(text, this.recent.get(keyOf(embedder, text)));
      await giveWay();
    }
    const missing = [...found.keys()].filter((text) => !found.get(text));
    if (missing.length > 0) {
      const { pause } = this.healthOf(embedder);
      const vectors = pause.isOn ? undefined : await embedder.embed(missing, urgency);
      if (!vectors) {
        pause.start();
        return undefined;
      }
      pause.end();
      missing.forEach((text, at) => {
        found.set(text, vectors[at]);
        this.recent.set(keyOf(embedder, text), vectors[at]);
      });
    }
    return texts.map((text) => found.get(text) as Float32Array);
  }

  /** Waits briefly. Late vectors are kept for the next search, and until they come no search waits for others. */
  async embedQuery(embedder: Embedder, texts: string[]): Promise<Float32Array[] | undefined> {
    const health = this.healthOf(embedder);
    if (health.lateQueries > 0) return undefined;
    const work = this.embed(embedder, texts, 'query').then((vectors) => ({ vectors }));
    const done = await within(QUERY_WAIT_MS[embedder.isLocal ? 'local' : 'endpoint'], work);
    if (done) return done.vectors;
    health.lateQueries++;
    void work.then(() => health.lateQueries--);
    return undefined;
  }

  /** For vectors that have turned out to be of no use, which counts as a failure. */
  reject(embedder: Embedder, texts: string[]): void {
    this.healthOf(embedder).pause.start();
    for (const text of texts) this.recent.delete(keyOf(embedder, text));
  }

  private healthOf({ circumstances }: Embedder): Health {
    return getOrInsert(this.health, circumstances, () => ({ pause: new Pause(this.clock), lateQueries: 0 }));
  }
}

function keyOf({ circumstances }: Embedder, text: string): string {
  return sha256(`${circumstances}\n${text}`);
}
