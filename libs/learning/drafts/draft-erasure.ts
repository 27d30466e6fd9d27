import type { Caller } from '#libs/tenancy/orgs';
import { Extends } from '#libs/infra/platform';
import { ErasureSteps, type Erased, type ErasureSubject } from '#libs/tenancy/erasure';
import { DocumentCopiers } from '#libs/learning/memory';
import { DraftFence } from './draft-fence.js';
import { DraftReviser } from './draft-reviser.js';
import { authorsOf, isJoined, isOpen, isUntouched, skillKeyOf, type DraftSource } from './records.js';

@Extends(ErasureSteps)
@Extends(DocumentCopiers)
export class DraftErasure {
  constructor(
    private readonly fence: DraftFence,
    private readonly reviser: DraftReviser,
  ) {}

  /**
   * A draft that was made from their run is written anew from its other runs. It goes if it has none, or if a person
   * has worked on it, as their words cannot then be told apart. One that their run only repeats loses that evidence.
   */
  erase(caller: Caller, subject: ErasureSubject): Promise<Erased> {
    const isTheirs = ({ agentId, person }: DraftSource) =>
      'agentId' in subject ? agentId === subject.agentId : person === subject.person;
    return this.fence.behind(caller, async (unitOfWork) => {
      const keys = new Set<string>();
      let deleted = 0;
      for (const known of unitOfWork.index.records.filter(({ sources }) => sources.some(isTheirs))) {
        const draft = await unitOfWork.current(known);
        if (!draft) continue;
        const others = draft.sources.filter((source) => !isTheirs(source));
        const isMadeFromTheirs = authorsOf(draft).some(isTheirs);
        // A version that is held for approval has left the drafts too.
        if (isMadeFromTheirs && (!isOpen(draft) || draft.state.submitted)) keys.add(skillKeyOf(draft));
        if (!isMadeFromTheirs || !isOpen(draft))
          await unitOfWork.setSources(draft, isMadeFromTheirs && !isJoined(draft) ? [] : others);
        else if (
          !(await this.reviser.keepOnly(
            caller,
            unitOfWork,
            draft,
            isUntouched(draft) ? others : [],
            'erased',
          ))
        )
          deleted++;
      }
      return { drafts: deleted, publishedSkills: [...keys].sort() };
    });
  }

  /** Takes this document's text out of the drafts that are no more than copies of runs. */
  eraseCopyOf(caller: Caller, docId: string): Promise<void> {
    const isCopied = (source: DraftSource) => source.docId === docId;
    return this.fence.behind(caller, async (unitOfWork) => {
      for (const known of unitOfWork.index.open.filter((each) => authorsOf(each).some(isCopied))) {
        const draft = await unitOfWork.current(known);
        if (!draft || !isUntouched(draft)) continue;
        const others = draft.sources.filter((source) => !isCopied(source));
        await this.reviser.keepOnly(caller, unitOfWork, draft, others, 'erased');
      }
    });
  }
}
