import type { Caller } from '#libs/tenancy/orgs';
import { Extends } from '#libs/infra/platform';
import { ErasureSteps, type Erased, type ErasureSubject } from '#libs/tenancy/erasure';
import { DocumentCopiers } from '#libs/learning/memory';
import { DraftFence } from './draft-fence.js';
import { isOpen, isUntouched, type DraftSource } from './records.js';

@Extends(ErasureSteps)
@Extends(DocumentCopiers)
export class DraftErasure {
  constructor(private readonly fence: DraftFence) {}

  /** A draft that was made from their run goes. One that their run only repeats loses that evidence. */
  erase(caller: Caller, subject: ErasureSubject): Promise<Erased> {
    const isTheirs = ({ agentId, person }: DraftSource) =>
      'agentId' in subject ? agentId === subject.agentId : person === subject.person;
    return this.fence.behind(caller, async (unitOfWork) => {
      const keys = new Set<string>();
      let deleted = 0;
      for (const known of unitOfWork.index.records.filter(({ sources }) => sources.some(isTheirs))) {
        const draft = await unitOfWork.current(known);
        if (!draft) continue;
        const { key, state, sources } = draft;
        const others = sources.filter((source) => !isTheirs(source));
        const isMadeFromTheirs = others[0] !== sources[0];
        // A version that is held for approval has left the drafts too.
        if (isMadeFromTheirs && (!isOpen(draft) || state.submitted)) keys.add(key);
        if (isMadeFromTheirs && isOpen(draft)) {
          await unitOfWork.delete(draft, 'erased');
          deleted++;
        } else await unitOfWork.setSources(draft, isMadeFromTheirs ? [] : others);
      }
      return { drafts: deleted, publishedSkills: [...keys].sort() };
    });
  }

  /** Deletes the draft that is no more than a copy of this document. */
  eraseCopyOf(caller: Caller, docId: string): Promise<void> {
    return this.fence.behind(caller, async (unitOfWork) => {
      for (const known of unitOfWork.index.open.filter(({ sources }) => sources[0]?.docId === docId)) {
        const draft = await unitOfWork.current(known);
        if (draft && isUntouched(draft)) await unitOfWork.delete(draft, 'erased');
      }
    });
  }
}
