import { Injectable } from '@nestjs/common';
import type { Resemblance } from '#libs/shared/contracts';
import { compareText } from '#libs/shared/kernel';
import { GLOBAL_SCOPE, type Caller } from '#libs/tenancy/orgs';
import { nearCopiesOf } from '#libs/formats/search';
import { summaryOf } from '#libs/formats/skill-format';
import { inSlices } from '#libs/infra/platform';
import { Meanings, ReadRights } from '#libs/library/skills';
import { DraftReadModel, visibleTo } from './draft-read-model.js';
import type { DraftRecord } from './records.js';

const MAX_RESEMBLANCES = 5;
/** From here on a description is worth a reviewer's look. */
const MIN_SIMILARITY = 0.3;

/** What a draft's description is like. */
@Injectable()
export class SimilarSkills {
  constructor(
    private readonly rights: ReadRights,
    private readonly readModel: DraftReadModel,
    private readonly meanings: Meanings,
  ) {}

  /** Among the skills and drafts of its own scope and the org's. */
  async of(caller: Caller, draft: DraftRecord): Promise<Resemblance[]> {
    const { head } = caller;
    const scopes = [...new Set([draft.state.scope, GLOBAL_SCOPE])];
    const [access, index] = await Promise.all([this.rights.of(caller), this.readModel.at(head)]);
    // A version that is held may have come from any project's draft.
    const approved = access.snapshot
      .view(scopes)
      .all.filter(({ entry }) => entry.current && access.sees(entry))
      .filter(({ key, entry }) => key !== draft.edits?.key || entry.scope !== draft.edits.scope);
    const drafts = index.open
      .filter(({ state }) => state.number !== draft.state.number && scopes.includes(state.scope))
      .filter(visibleTo(caller, access));
    const others = [
      ...approved.map(({ key, entry: { scope }, revision }) => ({
        named: { kind: 'skill' as const, key, scope },
        description: summaryOf(revision.manifest),
      })),
      ...drafts.map(({ key, state: { scope }, description }) => ({
        named: { kind: 'draft' as const, key, scope },
        description,
      })),
    ];
    const texts = [draft, ...drafts].map(({ description }) => description);
    const vectorOf = await this.meanings.of(head, texts, approved);
    // By place, since a skill and a draft may have one key.
    const summaries = others.map(({ description }, at) => ({ key: String(at), description }));
    const candidate = { key: '', description: draft.description };
    const [alike = []] = await inSlices(nearCopiesOf([candidate], summaries, vectorOf, MIN_SIMILARITY));
    return alike
      .flatMap(({ key, similarity }) => {
        const other = others[Number(key)];
        return other ? { ...other.named, similarity } : [];
      })
      .sort((left, right) => right.similarity - left.similarity || compareText(left.key, right.key))
      .slice(0, MAX_RESEMBLANCES);
  }
}
