import { Injectable } from '@nestjs/common';
import type { Resemblance } from '#libs/shared/contracts';
import { compareText, getOrInsert } from '#libs/shared/kernel';
import { GLOBAL_SCOPE, type Caller } from '#libs/tenancy/orgs';
import { ReadRights } from '#libs/library/skills';
import { likenessOf, topicOf } from './domain/similarity.js';
import { DraftReadModel, visibleTo } from './draft-read-model.js';
import type { DraftRecord } from './records.js';

const MAX_RESEMBLANCES = 5;

/** Compares descriptions by their stems. Search scores would rank them too, but cannot say "nothing is alike". */
@Injectable()
export class SimilarSkills {
  private readonly topics = new WeakMap<object, ReadonlySet<string>>();

  constructor(
    private readonly rights: ReadRights,
    private readonly readModel: DraftReadModel,
  ) {}

  /** Among the skills and drafts of its own scope and the org's. */
  async of(caller: Caller, draft: DraftRecord): Promise<Resemblance[]> {
    const { head } = caller;
    const scopes = [...new Set([draft.state.scope, GLOBAL_SCOPE])];
    const [access, index] = await Promise.all([this.rights.of(caller), this.readModel.at(head)]);
    const topic = this.topicOf(draft);
    // A version that is held may have come from any project's draft.
    const approved = access.snapshot
      .view(scopes)
      .all.filter(({ entry }) => entry.current && access.sees(entry))
      .filter(({ key, entry }) => key !== draft.edits?.key || entry.scope !== draft.edits.scope);
    const skills = approved.map(({ key, entry: { scope }, revision }): Resemblance => {
      return { kind: 'skill', key, scope, similarity: likenessOf(topic, this.topicOf(revision.manifest)) };
    });
    const drafts = index.open
      .filter(({ state }) => state.number !== draft.state.number && scopes.includes(state.scope))
      .filter(visibleTo(caller, access))
      .map((other): Resemblance => {
        const { key, state } = other;
        return { kind: 'draft', key, scope: state.scope, similarity: likenessOf(topic, this.topicOf(other)) };
      });
    return [...skills, ...drafts]
      .filter(({ similarity }) => similarity > 0)
      .sort((left, right) => right.similarity - left.similarity || compareText(left.key, right.key))
      .slice(0, MAX_RESEMBLANCES);
  }

  private topicOf(described: { description: string }): ReadonlySet<string> {
    return getOrInsert(this.topics, described, () => topicOf(described.description));
  }
}
