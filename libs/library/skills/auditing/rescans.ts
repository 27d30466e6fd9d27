import { Injectable } from '@nestjs/common';
import type { Receipt, SkillAddress } from '#libs/shared/contracts';
import { jsonBlob, type Head } from '#libs/infra/event-store';
import { Refusal } from '#libs/shared/kernel';
import { OrgSettings, systemCaller } from '#libs/tenancy/orgs';
import { createBundle } from '#libs/formats/skill-format';
import { versionHolder } from '../aggregates.js';
import type { Revision } from '../domain/events.js';
import { lineOfSuccession } from '../domain/fallback.js';
import { endOf, servedVersionsOf } from '../domain/fixed-versions.js';
import { gateReasonsOf } from '../domain/gate.js';
import { currentOf, heldOf, waivedIn, type SkillHistory } from '../domain/history.js';
import { versionOf } from '../domain/refusals.js';
import { UpdateGate } from '../gate/update-gate.js';
import { SkillHistoryStore } from '../history-store.js';
import { Contents, NO_LIMITS } from '../reading/contents.js';
import { SkillWrites } from '../skill-writes.js';
import { Auditor, basisOf, judgementOf, type Assessment } from './auditor.js';

export const isStale = (revision: Revision, basisFor: (installers?: string[]) => string): boolean =>
  revision.trust !== 'builtin' && revision.basis !== basisFor(revision.scripts);

@Injectable()
export class Rescans {
  constructor(
    private readonly historyStore: SkillHistoryStore,
    private readonly writes: SkillWrites,
    private readonly contents: Contents,
    private readonly auditor: Auditor,
    private readonly gate: UpdateGate,
    private readonly settings: OrgSettings,
  ) {}

  /** Audits a skill's held, current and fixed versions again, if anything that their audits rest on has changed. */
  async rescan(head: Head, address: SkillAddress): Promise<Receipt & { isComplete: boolean }> {
    return this.record(head, address, await this.assess(head, address));
  }

  /**
   * Before the bytes with this digest are withdrawn, blocks what would take their place against today's rules.
   * A withdrawal is urgent, so it waits for no model, and goes ahead if no audit can be had: the worker follows.
   */
  async auditFallback(head: Head, address: SkillAddress, digest: string): Promise<void> {
    try {
      const blocked = await this.assess(head, address, digest);
      if (blocked.size > 0) await this.record(head, address, blocked);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
  }

  /** For an approved version that is about to be served again. Like `auditFallback`, it waits for no model. */
  async blocksToday(head: Head, history: SkillHistory, number: number): Promise<boolean> {
    if (endOf(history, number)) return false;
    try {
      const audit = await this.auditorOf(head, history, { isUrgent: true });
      return !!(await audit(versionOf(history, number).revision))?.isBlocked;
    } catch (error) {
      if (error instanceof Refusal) return false;
      throw error;
    }
  }

  private record(head: Head, address: SkillAddress, assessments: Map<number, Assessment>) {
    return this.writes.runAs(systemCaller(head), address, async (write) => {
      const policy = await this.settings.policyIn(write.changes);
      let isComplete = true;
      for (const [version, assessment] of assessments) {
        const { judged, facts, blobs, audit } = judgementOf(
          assessment,
          policy,
          waivedIn(await write.history()),
        );
        const { reach } = assessment.record;
        const found = reach && (await this.gate.checkHeld(write, { version, reach, audit }, policy));
        const gated = found && jsonBlob(found);
        const { events } = await write.decide({
          type: 'rescan',
          version,
          judged,
          audit: facts,
          requireApproval: policy.requireApproval,
          gate: found && gated && { reasons: gateReasonsOf(found), blob: gated.digest },
        });
        if (events.length > 0)
          write.changes.hold(versionHolder(address, version), gated ? [...blobs, gated] : blobs);
        isComplete &&= judged.basis !== null;
      }
      return { isComplete };
    });
  }

  private async assess(head: Head, address: SkillAddress, ending?: string): Promise<Map<number, Assessment>> {
    const history = await this.historyStore.load(head.orgId, address);
    const assessments = new Map<number, Assessment>();
    if (ending && currentOf(history)?.revision.digest !== ending) return assessments;
    const audit = await this.auditorOf(head, history, { isUrgent: !!ending });

    const blocks = async (revision: Revision) => {
      const audited = await audit(revision);
      // An audit that lacks the model's review proves a block, and not a pass.
      if (audited && (audited.isBlocked || !ending)) assessments.set(revision.version, audited.assessment);
      return !!audited?.isBlocked;
    };
    // The next in line is kept ready too, as a recall or a rejection serves it at once.
    let wanted = ending ? 1 : 2;
    for (const { revision } of lineOfSuccession(history)) {
      if (revision.digest !== ending && !(await blocks(revision)) && --wanted === 0) break;
    }
    if (ending) return assessments;
    for (const version of [...servedVersionsOf(history).slice(1), heldOf(history)])
      if (version && !assessments.has(version.revision.version)) await blocks(version.revision);
    return assessments;
  }

  /** Gives the function that audits one of a skill's versions, unless its audit is up to date. */
  private async auditorOf(head: Head, history: SkillHistory, { isUrgent }: { isUrgent: boolean }) {
    const caller = systemCaller(head);
    const { policy } = await this.settings.read(head);
    const waivers = waivedIn(history);
    const method = await this.auditor.methodOf(caller);
    return async (revision: Revision) => {
      if (!isStale(revision, (installers) => basisOf(method, policy, waivers, installers))) return undefined;
      const bundle = createBundle(
        await this.contents.files(head.orgId, { key: history.key, revision }),
        NO_LIMITS,
      );
      const assessment = await (isUrgent
        ? this.auditor.audit(caller, bundle, false, revision.confidential, false)
        : this.auditor.assess(caller, bundle, false, revision.confidential));
      return { assessment, isBlocked: judgementOf(assessment, policy, waivers).audit.verdict === 'block' };
    };
  }
}
