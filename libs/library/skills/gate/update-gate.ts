import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { NO_REACH, widening } from '#libs/formats/audit';
import { Blobs, type Head } from '#libs/infra/event-store';
import type { Audit, Finding, Policy, Reach } from '#libs/shared/contracts';
import { OrgSettings, systemCaller } from '#libs/tenancy/orgs';
import type { SkillEntry } from '../domain/entry.js';
import { baselineOf, gateReasonsOf, isUpdate, trustOf, wasApproved } from '../domain/gate.js';
import { isHeldFor } from '../domain/hold.js';
import { SkillWrites, type SkillWrite } from '../skill-writes.js';
import { DomainIndex } from './domain-index.js';
import { Reaches } from './reaches.js';

const MAX_CACHED_DOMAINS = 200_000;

/** Files that are about to become a version. */
interface Candidate {
  digest: string;
  reach: Reach;
  commit: string | null | undefined;
  waived: Finding[];
}

/** Holds an update that reaches further than what the org has approved, whatever its words are. */
@Injectable()
export class UpdateGate {
  /** By org and blob, the domains for which held versions wait. */
  private readonly awaited = new LRUCache<string, Reach['domains']>({
    maxSize: MAX_CACHED_DOMAINS,
    sizeCalculation: ({ length }) => length + 1,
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
    { digest, reach, commit, waived }: Candidate,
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
    const domains =
      open.length > 0 ? await this.index.unknownAmong(orgId, open, { ...write.address, commit }) : [];
    const found = { ...wider, domains };
    return gateReasonsOf(found).length > 0 ? found : undefined;
  }

  /** Ends the held version's wait for its domains if the org trusts them all by now. Tells whether it tried. */
  async settle(
    head: Head,
    { scope, key, held, waived: ids = [] }: SkillEntry,
    policy: Policy,
  ): Promise<boolean> {
    const blob = held && isHeldFor(held, 'new_domain') && held.hold?.gate;
    if (!blob || policy.trustedDomains.length + policy.trustedInstallers.length + ids.length === 0)
      return false;
    const id = `${head.orgId} ${blob}`;
    const domains = this.awaited.get(id) ?? (await this.blobs.findJson<Reach>(head.orgId, blob))?.domains;
    if (!domains) return false;
    this.awaited.set(id, domains);
    const audit = ids.length > 0 ? await this.blobs.findJson<Audit>(head.orgId, held.blobs.audit) : undefined;
    const waived = audit?.findings.filter((finding) => ids.includes(finding.id)) ?? [];
    if (!domains.every(trustOf(policy, waived))) return false;
    await this.writes.runAs(systemCaller(head), { scope, key }, async (write) => {
      const now = await this.settings.policyIn(write.changes);
      if (domains.every(trustOf(now, waived)))
        await write.decide({
          type: 'settleGate',
          version: held.version,
          requireApproval: now.requireApproval,
        });
    });
    return true;
  }
}
