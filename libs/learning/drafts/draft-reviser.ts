import { Injectable } from '@nestjs/common';
import { orRefusal, Refusal } from '#libs/shared/kernel';
import type { Caller } from '#libs/tenancy/orgs';
import { decodeText } from '#libs/formats/skill-format';
import { RunLog } from '#libs/learning/runs';
import { isSupportedBy, namedKeyOf } from './domain/draft-key.js';
import type { DeletionCause } from './domain/draft.js';
import { DraftAuditor } from './draft-auditor.js';
import type { DraftUnitOfWork } from './draft-unit-of-work.js';
import { isJoined, type DraftRecord, type DraftSource } from './records.js';
import { compose, isUsable, quotableIn, quoting, sourceScopeOf } from './synthesis/composition.js';
import { EditTargets } from './synthesis/edit-targets.js';

/** Takes runs out of a draft that nobody has worked on. It asks no model, as it runs inside a command. */
@Injectable()
export class DraftReviser {
  constructor(
    private readonly runs: RunLog,
    private readonly targets: EditTargets,
    private readonly auditor: DraftAuditor,
  ) {}

  /** Writes the draft anew from `sources` alone. If they give none, it deletes the draft and returns false. */
  async keepOnly(
    caller: Caller,
    unitOfWork: DraftUnitOfWork,
    draft: DraftRecord,
    sources: DraftSource[],
    cause: DeletionCause,
  ): Promise<boolean> {
    const made = isJoined(draft) ? await this.madeFrom(caller, draft, sources) : undefined;
    if (!made) {
      await unitOfWork.delete(draft, cause);
      return false;
    }
    const { name, ...revision } = made;
    // A key stays, unless it may hold a word that only the erased run had.
    const text = made.files.bundle.files.map(decodeText).join('\n');
    const keepsKey = cause !== 'erased' || !!draft.edits || isSupportedBy(draft.key, text);
    const key = keepsKey
      ? draft.key
      : namedKeyOf(name, (wanted) => unitOfWork.hasKey(draft.state.scope, wanted));
    await unitOfWork.revise(draft, { ...revision, key });
    return true;
  }

  private async madeFrom(caller: Caller, { edits }: DraftRecord, sources: DraftSource[]) {
    const target = edits && (await this.targets.find(caller.head, edits.key, edits.scope));
    if (edits && (target?.skill.scope !== edits.scope || target.isRestricted)) return undefined;
    const from = (await this.runs.stillKept(caller.head, quotableIn(sources))).filter(isUsable);
    const composition = compose(from, target);
    if (!composition || orRefusal(() => this.auditor.bundleOf(composition.files)) instanceof Refusal)
      return undefined;
    const files = await this.auditor.audit(caller, composition.files, { confidential: true });
    if (files.audit.verdict === 'block') return undefined;
    return {
      name: composition.name,
      task: composition.task,
      files,
      sources: quoting(sources, from),
      sourceScope: sourceScopeOf(from),
      edits: target?.skill,
      confidential: target?.confidential ?? false,
    };
  }
}
