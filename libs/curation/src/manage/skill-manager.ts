import { Injectable } from '@nestjs/common';
import type { Audit, Receipt, Scope, SkillState } from '#libs/contracts';
import { Refusal } from '#libs/kernel';
import type { Caller } from '#libs/orgs';
import {
  AGENT_SOURCES,
  Contents,
  demandSkillKey,
  Installer,
  isOccupied,
  noSuchSkill,
  resolve,
  revisionOf,
  SkillWrites,
  stateOf,
  type InstallOutcome,
  type SkillEntry,
  type SkillWrite,
} from '#libs/skills';
import { UseCounts } from '#libs/usage';
import { lifecycleAggregate } from '../aggregates.js';
import { applyEdit, type Edit } from '../domain/edits.js';
import { idOf } from '../domain/events.js';
import { isEdit, type Change, type Switch } from './arguments.js';
import { demandMayBuildOnHeld, demandMayChange } from './rights.js';

export interface Managed {
  key: string;
  scope: Scope;
  state: SkillState | 'removed';
  pinned?: boolean;
  version?: number;
  digest?: string;
  change?: 'created' | 'updated' | 'unchanged';
  audit?: Audit;
  /** The wider scope whose skill of this key it replaces. */
  shadows?: Scope | undefined;
}

type Outcome = Managed | Extract<InstallOutcome, { rejection: unknown }>;

/** The audit, as the tool spells it. */
export const auditOf = (audit: Audit, isHeld: boolean) => ({
  status: audit.verdict,
  ...audit,
  approval_required: isHeld,
});

const widerEntries = async (write: SkillWrite) =>
  (await write.entriesInView()).filter((entry) => entry.scope !== write.address.scope && isOccupied(entry));

/** The writes of `skill_manage`. Each reads and changes the skill in one command, so none loses another's. */
@Injectable()
export class SkillManager {
  constructor(
    private readonly writes: SkillWrites,
    private readonly installer: Installer,
    private readonly contents: Contents,
    private readonly counts: UseCounts,
  ) {}

  async apply(caller: Caller, key: string, change: Change): Promise<Managed & Receipt> {
    if (change.action === 'create') demandSkillKey(key);
    let target: { scope: Scope; key: string; version: number } | undefined;
    try {
      const outcome = await this.writes.run<Outcome>(caller, key, async (write) => {
        const [entry, history] = [await write.entry(), await write.history()];
        if (entry && revisionOf(entry))
          target = { scope: entry.scope, key: entry.key, version: history.versions.length };
        return this.decide(caller, write, entry, change);
      });
      if (!('rejection' in outcome)) return outcome;
      const { code, message, details } = outcome.rejection;
      const audit = details.audit ? auditOf(details.audit as Audit, false) : undefined;
      throw new Refusal(code, message, { ...details, audit, position: outcome.position });
    } catch (error) {
      if (target && error instanceof Refusal) await this.counts.countWriteError(caller.orgId, target);
      throw error;
    }
  }

  private async decide(
    caller: Caller,
    write: SkillWrite,
    entry: SkillEntry | null,
    change: Change,
  ): Promise<Outcome> {
    const { key, scope } = write.address;
    if (change.action === 'create') {
      if (!isOccupied(entry)) return this.create(caller, write, change);
      throw new Refusal(
        'key_conflict',
        `The key ${key} is taken in the scope ${scope}. Change that skill with edit or patch, or choose another name.`,
      );
    }
    if (!entry || !revisionOf(entry)) {
      const wider = resolve(await widerEntries(write));
      if (wider?.state !== 'active' || wider.entry.scope !== 'global') throw noSuchSkill(key, scope);
      throw new Refusal('not_found', `${key} belongs to the org, not to ${scope}. Pass scope "global".`);
    }
    demandMayChange(caller, change, entry);
    return isEdit(change) ? this.edit(caller, write, entry, change) : this.flip(write, entry, change.action);
  }

  private async create(caller: Caller, write: SkillWrite, edit: Edit): Promise<Outcome> {
    const wider = await widerEntries(write);
    for (const entry of wider) demandMayChange(caller, edit, entry);
    const source = AGENT_SOURCES.created;
    const outcome = await this.installer.installIn(caller, write, applyEdit([], edit), { source });
    return { ...outcome, shadows: resolve(wider)?.entry.scope };
  }

  private async edit(caller: Caller, write: SkillWrite, entry: SkillEntry, edit: Edit): Promise<Outcome> {
    demandMayBuildOnHeld(caller, await write.history());
    const { key, held, current } = entry;
    const revision = held ?? current;
    if (!revision && edit.action !== 'edit') {
      throw new Refusal(
        'not_found',
        `Every version of ${key} was recalled or blocked. Write it anew with the action edit.`,
      );
    }
    const files = revision ? await this.contents.files(caller.orgId, { key, revision }) : [];
    return this.installer.installIn(caller, write, applyEdit(files, edit), {});
  }

  private async flip(write: SkillWrite, { key, scope }: SkillEntry, action: Switch): Promise<Managed> {
    const { events } = await write.decide(
      action === 'delete' ? { type: 'remove' } : { type: action, coversWider: false },
    );
    if ((action === 'restore' || action === 'unpin') && events.length === 0) {
      const refreshed = { type: 'SkillRefreshed', scope, key } as const;
      await write.changes.decide(lifecycleAggregate, idOf(refreshed), refreshed);
    }
    const after = await write.entry();
    return { key, scope, state: after ? stateOf(after) : 'removed', pinned: after?.pinned ?? false };
  }
}
