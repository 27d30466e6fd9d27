import { Injectable } from '@nestjs/common';
import type { Approval, SkillReceipt, SkillSwitch } from '#libs/shared/contracts';
import { saltedBlob, type Reason } from '#libs/infra/event-store';
import { Refusal } from '#libs/shared/kernel';
import { isOrgOwner, type Caller } from '#libs/tenancy/orgs';
import { redact } from '#libs/formats/audit';
import { skillHolder } from './aggregates.js';
import { Rescans } from './auditing/rescans.js';
import { entryOf, resolve, type SkillEntry } from './domain/entry.js';
import type { Revision } from './domain/events.js';
import { rolloutNoteOf } from './domain/rollout-start.js';
import { FourEyes } from './four-eyes.js';
import type { Prepared } from './intake/batch.js';
import { wishOf } from './rollouts/default-rollouts.js';
import { SkillWrites, type SkillWrite } from './skill-writes.js';

type Verb = 'approve' | 'reject';
type Outcome = Omit<SkillReceipt, 'position'>;

function receipt({ address }: SkillWrite, entries: SkillEntry[], concerned?: Revision): Outcome {
  const resolved = resolve(entries);
  const revision = concerned ?? resolved?.revision;
  return {
    ...address,
    state: resolved?.state ?? 'removed',
    version: revision?.version ?? null,
    digest: revision?.digest ?? null,
    pinned: resolved?.entry.pinned ?? false,
  };
}

/** The state of the write's own scope, and the version that the write concerned. */
export async function receiptOf(write: SkillWrite, version: number): Promise<Outcome> {
  const history = await write.history();
  const concerned = history.versions[version - 1]?.revision;
  return receipt(write, [entryOf(history) ?? []].flat(), concerned);
}

/** Stores a reason outside the chain, and gives its digest. Whoever purges a secret may well quote it. */
export function keepReason({ changes, address }: SkillWrite, reason: string): string {
  const blob = saltedBlob({ text: redact(reason.trim()).text } satisfies Reason);
  changes.hold(skillHolder(address), [blob]);
  return blob.digest;
}

function assertMayOverride(caller: Caller, reason: string | undefined): void {
  if (!isOrgOwner(caller))
    throw new Refusal('forbidden', 'Only an owner of the org can serve a version without passing evals.');
  if (!reason)
    throw new Refusal('invalid_request', 'An override of the evals is recorded with why. Give a reason.');
}

/** The writes that bring no new content. Those that do go through the Installer. */
@Injectable()
export class SkillCommands {
  constructor(
    private readonly writes: SkillWrites,
    private readonly fourEyes: FourEyes,
    private readonly rescans: Rescans,
  ) {}

  async review(caller: Caller, key: string, type: Verb, decision: Approval): Promise<SkillReceipt> {
    return (await this.prepareReview(caller, key, type, decision)).commit();
  }

  async prepareReview(
    caller: Caller,
    key: string,
    type: Verb,
    { digest, reason, rollout: asked, overrideEvals }: Approval,
  ): Promise<Prepared<SkillReceipt>> {
    if (overrideEvals) assertMayOverride(caller, reason);
    if (type === 'reject')
      await this.rescans.auditFallback(caller.head, { scope: caller.view.scope, key }, digest);
    const decide = async (write: SkillWrite) => {
      const barred = await this.fourEyes.barredVersions(write);
      const kept = reason ? keepReason(write, reason) : null;
      const wish = wishOf(asked);
      const decision = await write.decide({
        type,
        digest,
        reason: kept,
        barred,
        rollout: wish,
        overrideEvals,
      });
      const [version = 0] = decision.events.flatMap((event) =>
        event.type === 'SkillApproved' || event.type === 'SkillRejected' ? event.version : [],
      );
      const rollout = type === 'approve' ? rolloutNoteOf(version, wish, decision) : undefined;
      return { ...(await receiptOf(write, version)), ...(rollout && { rollout }) };
    };
    return { bytes: 0, commit: () => this.writes.run(caller, key, 'skill.approve', decide) };
  }

  flip(caller: Caller, key: string, type: SkillSwitch): Promise<SkillReceipt> {
    return this.writes.run(caller, key, 'ai_skill.set.mtd', async (write) => {
      const wider = (await write.entriesInView()).filter(({ scope }) => scope !== write.address.scope);
      const covered = resolve(wider);
      await write.decide({ type, coversWider: !!covered }, covered?.entry.key);
      return receipt(write, await write.entriesInView());
    });
  }

  remove(caller: Caller, key: string): Promise<SkillReceipt> {
    return this.writes.run(caller, key, 'ai_skill.del', async (write) => {
      await write.decide({ type: 'remove' });
      return receipt(write, []);
    });
  }
}
