import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { NO_REACH, widening } from '#libs/formats/audit';
import { Blobs, type Head } from '#libs/infra/event-store';
import type { Audit, Finding, Policy, Reach, SkillAddress } from '#libs/shared/contracts';
import { Refusal } from '#libs/shared/kernel';
import { OrgSettings, systemCaller } from '#libs/tenancy/orgs';
import type { SkillEntry } from '../domain/entry.js';
import type { Revision } from '../domain/events.js';
import { baselineOf, gateReasonsOf, isUpdate, trustOf, wasApproved } from '../domain/gate.js';
import { heldOf, waivedIn, type SkillHistory } from '../domain/history.js';
import { isHeldFor } from '../domain/hold.js';
import { SkillWrites, type SkillWrite } from '../skill-writes.js';
import { DomainIndex } from './domain-index.js';
import { Reaches } from './reaches.js';

const MAX_CACHED_DOMAINS = 200_000;
/** How long a write, and a turn of the worker, may spend on versions that the index has not read yet. */
const READING_MS = { write: 5000, worker: 1000 };

/** Files that are about to become a version. */
interface Candidate {
  digest: string;
  reach: Reach;
  commit: string | null | undefined;
  waived: Finding[];
  from?: SkillAddress;
}

/** Holds an update that reaches further than what the org has approved, whatever its words are. */
@Injectable()
export class UpdateGate {
  /** By org and blob, what held versions wait for. */
  private readonly awaited = new LRUCache<string, Reach>({
    maxSize: MAX_CACHED_DOMAINS,
    sizeCalculation: ({ domains, hooks, allowedTools }) =>
      domains.length + hooks.length + allowedTools.length + 1,
  });

  constructor(
    private readonly index: DomainIndex,
    private readonly reaches: Reaches,
    private readonly writes: SkillWrites,
    private readonly settings: OrgSettings,
    private readonly blobs: Blobs,
  ) {}

  /** What is new in it. Undefined if the gate lets it pass. */
  async check(
    write: SkillWrite,
    { digest, reach, commit, waived, from }: Candidate,
    policy: Policy,
  ): Promise<Reach | undefined> {
    if (gateReasonsOf(reach).length === 0) return undefined;
    const { orgId } = write.changes;
    const histories = await write.historiesUnder();
    const isGated = isUpdate(histories) ? policy.gateUpdates : policy.gateInstalls;
    if (!isGated || wasApproved(digest, histories)) return undefined;

    const revision = baselineOf(histories);
    const before = revision ? await this.reaches.of(orgId, { key: write.address.key, revision }) : NO_REACH;
    const wider = widening(reach, before);
    const isTrusted = trustOf(policy, waived);
    const open = wider.domains.filter((named) => !isTrusted(named));
    const { domains, isCertain } =
      open.length > 0
        ? await this.index.unknownAmong(orgId, open, { ...write.address, commit, from }, READING_MS.write)
        : { domains: [], isCertain: true };
    const found: Reach = { ...wider, domains, ...(!isCertain && { provisional: true }) };
    return gateReasonsOf(found).length > 0 ? found : undefined;
  }

  /** For a new audit of a version. One that is held, and came unaudited or before there was a gate, meets it now. */
  async checkHeld(
    write: SkillWrite,
    { version, reach, audit }: { version: number; reach: Reach; audit: Audit },
    policy: Policy,
  ): Promise<Reach | undefined> {
    const held = heldOf(await write.history())?.revision;
    if (held?.version !== version || held.hold?.gate) return undefined;
    const [seen] = await this.reaches.recorded(write.changes.orgId, [
      { key: write.address.key, revision: held },
    ]);
    if (seen && !held.unaudited) return undefined;
    const waived = audit.findings.filter((finding) => finding.waived);
    return this.check(write, { digest: held.digest, reach, commit: held.fetched?.commit, waived }, policy);
  }

  /** A rename cannot wait for a reviewer, so it is refused where its versions would be held as updates. */
  async assertMayMove(from: SkillHistory, revisions: readonly Revision[], target: SkillWrite): Promise<void> {
    if (!isUpdate(await target.historiesUnder())) return;
    const { orgId } = target.changes;
    const policy = await this.settings.policyIn(target.changes);
    for (const revision of revisions) {
      const reach = await this.reaches.of(orgId, { key: from.key, revision });
      const waived = await this.waivedOf(orgId, revision, waivedIn(from));
      const found = await this.check(
        target,
        { digest: revision.digest, reach, commit: null, waived, from },
        policy,
      );
      if (!found) continue;
      throw new Refusal(
        'invalid_request',
        `Version ${revision.version} of ${from.key} reaches further than the last skill under the key ${target.address.key} (${gateReasonsOf(found).join(', ')}). Upload the files under that key, or choose another.`,
      );
    }
  }

  /**
   * Ends the held version's wait for its domains if the org trusts them all by now, or if it was held provisionally
   * and they turn out to be known. `reading`: that is still open, so ask again.
   */
  async settle(head: Head, entry: SkillEntry, policy: Policy): Promise<'idle' | 'reading' | 'tried'> {
    const { scope, key, held, waived: ids = [] } = entry;
    const blob = held && isHeldFor(held, 'new_domain') && held.hold?.gate;
    if (!blob) return 'idle';
    const id = `${head.orgId} ${blob}`;
    const found = this.awaited.get(id) ?? (await this.blobs.findJson<Reach>(head.orgId, blob));
    if (!found) return 'idle';
    this.awaited.set(id, found);
    const asker = { scope, key, commit: held.fetched?.commit };
    const { domains, isCertain } = found.provisional
      ? await this.index.unknownAmong(head.orgId, found.domains, asker, READING_MS.worker)
      : { domains: found.domains, isCertain: true };
    const waived = await this.waivedOf(head.orgId, held, ids);
    if (!domains.every(trustOf(policy, waived))) return isCertain ? 'idle' : 'reading';
    await this.writes.runAs(systemCaller(head), { scope, key }, async (write) => {
      const now = await this.settings.policyIn(write.changes);
      if (domains.every(trustOf(now, waived)))
        await write.decide({
          type: 'settleGate',
          version: held.version,
          requireApproval: now.requireApproval,
        });
    });
    return 'tried';
  }

  private async waivedOf(orgId: string, { blobs }: Revision, ids: readonly string[]): Promise<Finding[]> {
    const audit = ids.length > 0 ? await this.blobs.findJson<Audit>(orgId, blobs.audit) : undefined;
    return audit?.findings.filter((finding) => ids.includes(finding.id)) ?? [];
  }
}
