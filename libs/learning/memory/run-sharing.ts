import { Injectable } from '@nestjs/common';
import type { OwnRun, RunSharingReceipt, ShareRunRequest } from '#libs/shared/contracts';
import { isShared, quote, Refusal } from '#libs/shared/kernel';
import { Database, Redactor } from '#libs/infra/platform';
import { OrgSettings, type Caller } from '#libs/tenancy/orgs';
import { documentIdOf, ownerOf, StoredRuns, type RunRow } from '#libs/learning/runs';
import { DocumentCopiers } from './document-copiers.js';
import { MemoryStore } from './memory-store.js';
import { readerOf } from './reader.js';
import { memoryOfRun } from './stored-memory.js';
import type { Tx } from './tables.js';

/** Another's run looks like a missing one, and so does one outside the project of a bound key. */
async function ownRun(runs: StoredRuns, caller: Caller, id: string): Promise<RunRow> {
  const run = await runs.reportedBy(ownerOf(caller), id);
  const { bound, project } = readerOf(caller);
  if (run && !(bound && run.provenance && run.project !== project)) return run;
  throw new Refusal('not_found', `You have reported no run ${quote(id)}. Check the id and the key.`);
}

/** Lets whoever reported a run share it later, and take that back. The run counts once all along. */
@Injectable()
export class RunSharing {
  constructor(
    private readonly database: Database,
    private readonly store: MemoryStore,
    private readonly settings: OrgSettings,
    private readonly redactor: Redactor,
    private readonly copiers: DocumentCopiers,
  ) {}

  async read(caller: Caller, id: string): Promise<OwnRun> {
    const { orgId, head } = caller;
    const { keptAfter } = await this.store.retention(head);
    const run = await this.database.inOrg(orgId, (tx: Tx) => ownRun(new StoredRuns(tx, orgId), caller, id));
    const isKept = run.provenance && run.ingested_at > keptAfter;
    return { id: run.id, outcome: run.outcome, document: isKept ? memoryOfRun(run).document : null };
  }

  async share(caller: Caller, request: ShareRunRequest): Promise<RunSharingReceipt> {
    const { orgId, head, view } = caller;
    if (!(await this.settings.features(caller)).isOn('session_search'))
      throw new Refusal(
        'feature_disabled',
        'This org keeps no text of runs. An admin can turn on session_search.',
      );
    if (await this.redactor.holdsSecret(orgId, request.prompt, request.answer, request.task))
      throw new Refusal(
        'invalid_request',
        'The text holds a secret, so it was not shared. Take the secret out.',
      );
    const { keptAfter, days } = await this.store.retention(head);
    const run = await this.store.change(orgId, async (memory) => {
      const stored = await ownRun(memory.runs, caller, request.id);
      if (stored.ingested_at <= keptAfter)
        throw new Refusal(
          'invalid_request',
          `The run ${quote(request.id)} was reported over ${days} days ago, and this org keeps text no longer. Share a later one.`,
        );
      return memory.reindex(await memory.runs.share(stored, request, view));
    });
    return receiptOf(caller, run);
  }

  async unshare(caller: Caller, id: string): Promise<RunSharingReceipt> {
    const run = await this.store.change(caller.orgId, async (memory) => {
      const stored = await ownRun(memory.runs, caller, id);
      return stored.provenance && isShared(stored.provenance)
        ? memory.reindex(await memory.runs.unshare(stored))
        : stored;
    });
    // Also for a run that is private already, so that a repeat finishes what a crash left undone.
    for (const copier of this.copiers.all) await copier.eraseCopyOf(caller, documentIdOf(run.seq));
    return receiptOf(caller, run);
  }
}

const receiptOf = ({ head }: Caller, { id, seq, provenance, outcome }: RunRow): RunSharingReceipt => ({
  id,
  docId: documentIdOf(seq),
  visibility: provenance === 'shared' ? 'shared' : 'private',
  outcome,
  position: head.position,
});
