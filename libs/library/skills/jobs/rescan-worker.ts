import { LRUCache } from 'lru-cache';
import { auditFingerprint } from '#libs/formats/audit';
import { Reactor, type Head } from '#libs/infra/event-store';
import { backoffMs } from '#libs/shared/backoff';
import { sha256 } from '#libs/shared/kernel';
import { OrgSettings, systemCaller } from '#libs/tenancy/orgs';
import { JobRunner } from '#libs/infra/jobs';
import { Extends, isOutage } from '#libs/infra/platform';
import { servedRevisionsOf, type SkillEntry } from '../domain/entry.js';
import { UpdateGate } from '../gate/update-gate.js';
import { SkillReadModel } from '../reading/skill-read-model.js';
import { Auditor, basisOf } from '../auditing/auditor.js';
import { isStale, Rescans } from '../auditing/rescans.js';
import { REVIEW_PROMPT_VERSION } from '../domain/llm-review/prompt.js';

/** After this long an org lets the others have a turn. */
const TURN_MS = 2000;
const BACKOFF = { firstMs: 30_000, longestMs: 3600_000 };

/**
 * Audits skills again, unasked, when the rules, the reviewer or the policy change, or an audit was incomplete.
 * It also releases what waited for domains that are trusted by now, or that older versions turn out to name.
 */
@Extends(JobRunner)
export class RescanWorker extends Reactor {
  /** Losing these only brings a retry forward. */
  private readonly pauses = new LRUCache<string, { failures: number; until: number }>({ max: 100_000 });

  constructor(
    private readonly rescans: Rescans,
    private readonly auditor: Auditor,
    private readonly gate: UpdateGate,
    private readonly library: SkillReadModel,
    private readonly settings: OrgSettings,
  ) {
    super({ queue: 'audits', version: `${auditFingerprint('')} ${REVIEW_PROMPT_VERSION}` });
  }

  async react(head: Head): Promise<Date | undefined> {
    const method = await this.auditor.methodOf(systemCaller(head));
    const { policy } = await this.settings.read(head);
    const usual = basisOf(method, policy, []);
    const snapshot = await this.library.snapshot(head);

    let next = Infinity;
    const turnEnds = performance.now() + TURN_MS;
    // Corrected settings deserve a retry at once.
    const circumstances = sha256(JSON.stringify([head.orgId, method.connections]));
    for (const entry of snapshot.withPluginsIn(snapshot.scopes())) {
      const settling = entry.held ? await this.gate.settle(head, entry, policy) : 'idle';
      if (settling === 'reading') next = this.clock.now().getTime();
      if (settling !== 'idle' && performance.now() > turnEnds) return this.clock.now();
      const basis = entry.waived ? basisOf(method, policy, entry.waived) : usual;
      const revisions = [...servedRevisionsOf(entry).map(({ revision }) => revision), entry.held];
      const basisFor = (installers?: string[]) =>
        installers ? basisOf(method, policy, entry.waived ?? [], installers) : basis;
      if (!revisions.some((revision) => revision && isStale(revision, basisFor))) continue;
      const id = `${circumstances} ${entry.scope} ${entry.key} ${basis} ${revisions.map((revision) => revision?.version).join()}`;
      if ((this.pauses.get(id)?.until ?? 0) <= this.clock.now().getTime()) {
        await this.attempt(head, entry, id);
        if (performance.now() > turnEnds) return this.clock.now();
      }
      next = Math.min(next, this.pauses.get(id)?.until ?? Infinity);
    }
    return next === Infinity ? undefined : new Date(next);
  }

  /** One skill's failure delays that skill alone. */
  private async attempt(head: Head, { scope, key }: SkillEntry, id: string): Promise<void> {
    try {
      if ((await this.rescans.rescan(head, { scope, key })).isComplete) {
        this.pauses.delete(id);
        return;
      }
    } catch (error) {
      if (isOutage(error)) throw error;
      this.log.warn('A rescan failed and will run again', error, { orgId: head.orgId, scope, key });
    }
    const failures = this.pauses.get(id)?.failures ?? 0;
    this.pauses.set(id, {
      failures: failures + 1,
      until: this.clock.now().getTime() + backoffMs(BACKOFF, failures),
    });
  }
}
