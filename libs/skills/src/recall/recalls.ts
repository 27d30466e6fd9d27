import { Injectable } from '@nestjs/common';
import type { ExposurePage, ExposureQuery, RecallReceipt, SkillReceipt, Withdrawal } from '#libs/contracts';
import { Catalog, EventStore, type Changes } from '#libs/event-store';
import { Refusal } from '#libs/kernel';
import { isBound, type Caller } from '#libs/orgs';
import { Exposure } from '#libs/usage';
import { addressOf, recallAggregate, skillAggregate } from '../aggregate.js';
import { currentOf } from '../domain/history.js';
import type { RecallCommand } from '../domain/recall.js';
import { noSuchSkill, versionOf } from '../domain/refusals.js';
import { callerFor } from '../intake/batch.js';
import { SkillFinder } from '../reading/skill-finder.js';
import { keepReason, receiptOf } from '../skill-commands.js';
import { SkillWrite, SkillWrites } from '../skill-writes.js';

interface Request {
  version: number;
  reason: string;
}

/** A recall binds a digest in the whole org: it ends every copy, and bars the bytes from coming back. */
@Injectable()
export class Recalls {
  constructor(
    private readonly writes: SkillWrites,
    private readonly store: EventStore,
    private readonly catalog: Catalog,
    private readonly finder: SkillFinder,
    private readonly exposure: Exposure,
  ) {}

  async recall(caller: Caller, key: string, request: Request): Promise<RecallReceipt> {
    const { orgId, actor } = caller;
    const { digest, ...first } = await this.writes.run(caller, key, async (write) => {
      const digest = await this.decide(caller, write, 'recall', request);
      const withdrawn = await this.withdraw(write.changes, digest);
      return { ...(await receiptOf(write, request.version)), digest, withdrawn };
    });
    // An upload elsewhere may have committed these bytes just after they were looked for. Now none can.
    const { idempotency } = callerFor(caller, 'second look');
    const second = await this.store.execute(
      { orgId, actor, idempotency },
      `recall/${digest}`,
      async (changes) => {
        const stillHolds = await changes.read(recallAggregate, digest);
        return { withdrawn: stillHolds ? await this.withdraw(changes, digest) : first.withdrawn };
      },
    );
    return { ...first, ...second, digest };
  }

  /** The bytes may be installed again. Versions that were withdrawn stay so. */
  lift(caller: Caller, key: string, request: Request): Promise<SkillReceipt> {
    return this.writes.run(caller, key, async (write) => {
      await this.decide(caller, write, 'lift', request);
      return receiptOf(write, request.version);
    });
  }

  async exposureOf(caller: Caller, key: string, query: ExposureQuery): Promise<ExposurePage> {
    const history = await this.finder.historyOf(caller, key);
    const of = query.version
      ? { digest: versionOf(history, query.version).revision.digest }
      : { scope: history.scope, key: history.key };
    const scopes = caller.key && isBound(caller.key) ? caller.view.scopes : undefined;
    return this.exposure.list(caller.orgId, { of, scopes }, query);
  }

  private async decide(
    caller: Caller,
    write: SkillWrite,
    type: RecallCommand['type'],
    request: Request,
  ): Promise<string> {
    if (caller.key && isBound(caller.key)) {
      throw new Refusal(
        'forbidden',
        'A recall holds in the whole org, and this key is bound to one scope. Use an unbound key.',
      );
    }
    const history = await write.history();
    if (history.versions.length === 0) throw noSuchSkill(write.address.key, write.address.scope);
    const { digest } = versionOf(history, request.version).revision;
    const about = {
      scope: history.scope,
      key: history.key,
      digest,
      reason: keepReason(write, request.reason),
    };
    await write.changes.decide(recallAggregate, digest, { type, ...about });
    return digest;
  }

  private async withdraw(changes: Changes, digest: string): Promise<Withdrawal[]> {
    // Every version has been the current or the held one in some entry.
    const ids = await this.catalog.idsEverContaining(changes.orgId, skillAggregate, [
      { current: { digest } },
      { held: { digest } },
    ]);
    const withdrawn: Withdrawal[] = [];
    for (const id of ids) {
      const { after } = await new SkillWrite(changes, addressOf(id)).decide({ type: 'withdraw', digest });
      const ended = after.versions.filter(
        ({ revision, status }) => revision.digest === digest && status === 'recalled',
      );
      const served = after.mode === 'enabled' ? currentOf(after) : undefined;
      const versions = ended.map(({ revision }) => revision.version);
      if (versions.length > 0)
        withdrawn.push({
          key: after.key,
          scope: after.scope,
          versions,
          servedVersion: served?.revision.version ?? null,
        });
    }
    return withdrawn;
  }
}
