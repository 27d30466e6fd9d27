import { LRUCache } from 'lru-cache';
import { getOrInsert } from '#libs/shared/kernel';
import { timeSlices } from '#libs/infra/platform';
import { passagesOf, Ranker, SearchIndex, type SearchDocument } from '#libs/formats/search';
import { summaryOf } from '#libs/formats/skill-format';
import { servedEarlyTo } from '../domain/hold.js';
import type { Contents } from '../reading/contents.js';
import { identityOf } from '../reading/identity.js';
import type { Described, SkillSnapshot, Skill } from '../reading/skill-snapshot.js';

export type Servable = Pick<Skill, 'key' | 'revision'>;

/** Each view has a ranker of its own, and an org may have a view for each team. */
const RANKERS_BYTES = 64 << 20;

const ids = new WeakMap<Described, string>();

/** Remembered, since each change of the catalog asks for the id of every skill. */
function idOf({ key, revision }: Servable): string {
  let id = ids.get(revision);
  if (!id) ids.set(revision, (id = [key, revision.version, revision.digest].join(' ')));
  return id;
}

/** What some view of the snapshot may serve. */
export function servableOn(snapshot: SkillSnapshot): Map<string, Servable> {
  const servable = new Map<string, Servable>();
  for (const { key, current, held, mode, fixed = [], rollout } of snapshot.entriesIn(snapshot.scopes())) {
    if (mode !== 'enabled') continue;
    const early = held && servedEarlyTo(held) ? held : null;
    for (const revision of [
      current,
      early,
      rollout?.stable.revision,
      ...fixed.map((each) => each.revision),
    ]) {
      if (revision) servable.set(idOf({ key, revision }), { key, revision });
    }
  }
  return servable;
}

export function documentOf(
  { key, revision: { manifest, ownNames } }: Servable,
  body: string,
): SearchDocument {
  const { name = '', description, whenToUse = '', tags } = manifest;
  return {
    name: [key, ...new Set([name, ...ownNames])].join('\n'),
    description: [description, whenToUse, ...tags].join('\n'),
    body,
  };
}

/** The first is what an agent is shown of the skill. `clean` takes out what the model may not see. */
export function passagesOfSkill(
  { key, revision }: Servable,
  body: string,
  clean = (text: string) => text,
): string[] {
  return passagesOf({
    name: clean(key),
    description: clean(summaryOf(revision.manifest)),
    body: clean(body),
  });
}

/** The skills of all scopes of one org. Its user makes sure that no two calls overlap. */
export class OrgIndex {
  private readonly index = new SearchIndex();
  private readonly rankers = new LRUCache<number, Ranker>({
    maxSize: RANKERS_BYTES,
    sizeCalculation: ({ bytes }) => Math.min(bytes, RANKERS_BYTES),
  });
  /** Weak, so that the library's cache alone decides how long a snapshot takes up memory. */
  private snapshot: WeakRef<SkillSnapshot> | undefined;

  constructor(
    private readonly orgId: string,
    private readonly contents: Contents,
  ) {}

  get bytes(): number {
    return this.index.bytes + this.rankers.calculatedSize;
  }

  /** Indexes what is new on this snapshot and drops what has left it. After a failure it goes on where it was. */
  async follow(snapshot: SkillSnapshot): Promise<void> {
    if (this.snapshot?.deref() === snapshot) return;
    this.snapshot = undefined;
    this.rankers.clear();
    const giveWay = timeSlices();

    const wanted = servableOn(snapshot);
    for (const id of this.index.ids()) {
      if (wanted.delete(id)) continue;
      this.index.remove(id);
      await giveWay();
    }
    const known = new Map<string, string[]>();
    for await (const [skill, body] of this.contents.bodies(this.orgId, [...wanted.values()])) {
      this.index.add(idOf(skill), documentOf(skill, body), known);
      await giveWay();
    }
    this.snapshot = new WeakRef(snapshot);
  }

  /** For the served skills of one view of the snapshot last followed. */
  rankerOf(served: readonly Skill[]): Ranker {
    return getOrInsert(this.rankers, identityOf(served), () => new Ranker(this.index, served.map(idOf)));
  }
}
