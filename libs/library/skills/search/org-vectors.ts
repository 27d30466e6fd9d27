import { chunks } from '#libs/shared/kernel';
import type { SkillSnapshot } from '../reading/skill-snapshot.js';
import { servableOn, type Servable } from './org-index.js';
import { vectorIdOf, type VectorStore } from './vector-store.js';

/** An org chooses its endpoint, and so the size of its vectors. Skills beyond this are found by their words. */
const MAX_BYTES = 512 << 20;
const BYTES_PER_VECTOR = 150;
const SKILLS_PER_READ = 250;

export interface ViewVectors {
  /** For each skill, a vector for each of its passages. */
  vectors: readonly (Float32Array[] | undefined)[];
  /** Some skills have none yet. */
  indexing: boolean;
}

/** This node's copy of one org's stored vectors. Its user makes sure that no two calls of `read` overlap. */
export class OrgVectors {
  private readonly vectors = new Map<string, Float32Array[]>();
  private readonly views = new WeakMap<readonly Servable[], ViewVectors & { stamp: string }>();
  private snapshot: WeakRef<SkillSnapshot> | undefined;
  private weight = 1;

  constructor(
    private readonly orgId: string,
    readonly recipe: string,
    private readonly store: VectorStore,
  ) {}

  get bytes(): number {
    return this.weight;
  }

  /** Without a query, if the view is known to lack nothing. */
  complete(skills: readonly Servable[]): ViewVectors | undefined {
    const view = this.views.get(skills);
    return view?.indexing ? undefined : view;
  }

  async read(snapshot: SkillSnapshot, skills: readonly Servable[]): Promise<ViewVectors> {
    this.keepTo(snapshot);
    const ids = skills.map(vectorIdOf);
    const missing = ids.filter((id) => !this.vectors.has(id));
    const stamp = missing.length > 0 ? await this.store.stampOf(this.orgId, this.recipe) : '';
    const known = this.views.get(skills);
    if (known?.stamp === stamp) return known;

    const stored = missing.length > 0 ? await this.store.storedAmong(this.orgId, this.recipe, missing) : [];
    for (const some of chunks(stored, SKILLS_PER_READ)) {
      if (this.weight > MAX_BYTES) break;
      for (const [id, vectors] of await this.store.read(this.orgId, this.recipe, some)) {
        this.vectors.set(id, vectors);
        this.weight += weightOf(vectors);
      }
    }
    const vectors = ids.map((id) => this.vectors.get(id));
    const view = { vectors, indexing: this.weight <= MAX_BYTES && vectors.includes(undefined), stamp };
    this.views.set(skills, view);
    return view;
  }

  private keepTo(snapshot: SkillSnapshot): void {
    if (this.snapshot?.deref() === snapshot) return;
    this.snapshot = new WeakRef(snapshot);
    const wanted = new Set([...servableOn(snapshot).values()].map(vectorIdOf));
    for (const [id, vectors] of this.vectors) {
      if (wanted.has(id)) continue;
      this.vectors.delete(id);
      this.weight -= weightOf(vectors);
    }
  }
}

function weightOf(vectors: Float32Array[]): number {
  return vectors.reduce((sum, { byteLength }) => sum + byteLength + BYTES_PER_VECTOR, 0);
}
