import { Injectable } from '@nestjs/common';
import {
  isWaivable,
  type Audit,
  type Finding,
  type Receipt,
  type SkillPageQuery,
  type WaiverPage,
  type WaiverRequest,
} from '#libs/shared/contracts';
import { Blobs, type Reason } from '#libs/infra/event-store';
import { byText, Refusal } from '#libs/shared/kernel';
import { OrgSettings, type Caller } from '#libs/tenancy/orgs';
import { pageOf } from '#libs/infra/platform';
import { openVersionsOf } from '../domain/fixed-versions.js';
import type { SkillHistory } from '../domain/history.js';
import { noSuchWarning } from '../domain/waivers.js';
import { FourEyes } from '../four-eyes.js';
import { UpdateGate } from '../gate/update-gate.js';
import { SkillFinder } from '../reading/skill-finder.js';
import { keepReason } from '../skill-commands.js';
import { SkillWrites, type SkillWrite } from '../skill-writes.js';
import { Rescans } from './rescans.js';

/** A waiver binds a finding's rule, path and matched text, so it outlasts edits elsewhere in the skill. */
@Injectable()
export class Waivers {
  constructor(
    private readonly writes: SkillWrites,
    private readonly rescans: Rescans,
    private readonly gate: UpdateGate,
    private readonly settings: OrgSettings,
    private readonly finder: SkillFinder,
    private readonly fourEyes: FourEyes,
    private readonly blobs: Blobs,
  ) {}

  waive(caller: Caller, key: string, { finding: id, reason }: WaiverRequest): Promise<Receipt> {
    return this.change(caller, key, async (write) => {
      const finding = (await this.findingsOf(caller, await write.history())).get(id);
      if (!finding) throw noSuchWarning(key);
      if (!isWaivable(finding))
        throw new Refusal('invalid_request', `A finding of ${finding.rule} cannot be waived.`);
      await write.decide({
        type: 'waive',
        finding: id,
        rule: finding.rule,
        reason: keepReason(write, reason),
        barred: await this.fourEyes.barredVersions(write),
      });
    });
  }

  revoke(caller: Caller, key: string, finding: string): Promise<Receipt> {
    return this.change(caller, key, async (write) => {
      await write.decide({ type: 'revokeWaiver', finding });
    });
  }

  async list(caller: Caller, key: string, page: SkillPageQuery): Promise<WaiverPage> {
    const history = await this.finder.historyOf(caller, key, { scope: page.scope, orSubmitter: true });
    const findings = await this.findingsOf(caller, history);
    const reasons = await this.blobs.readJson<Reason>(
      caller.orgId,
      history.waivers.map(({ reason }) => reason),
    );
    const waivers = history.waivers.map(({ finding: id, rule, reason, actor, at }) => ({
      id,
      rule,
      finding: findings.get(id) ?? null,
      reason: reasons.get(reason)?.text ?? '',
      waivedBy: actor,
      waivedAt: at,
    }));
    return pageOf(waivers.sort(byText(({ id }) => id)), page, ({ id }) => id);
  }

  /** The worker would judge the skill again within a moment; doing it here lets the next read show the result. */
  private async change(
    caller: Caller,
    key: string,
    work: (write: SkillWrite) => Promise<void>,
  ): Promise<Receipt> {
    const { entry } = await this.writes.run(caller, key, 'skill.approve', async (write) => {
      await write.rights.assertMayChange();
      await work(write);
      return { entry: await write.entry() };
    });
    if (entry) await this.gate.settle(caller.head, entry, (await this.settings.read(caller.head)).policy);
    const { position } = await this.rescans.rescan(caller.head, { scope: caller.view.scope, key });
    return { position };
  }

  private async findingsOf({ orgId }: Caller, history: SkillHistory): Promise<Map<string, Finding>> {
    const digests = openVersionsOf(history)
      .map(({ revision }) => revision.blobs.audit)
      .reverse();
    const audits = await this.blobs.readJson<Audit>(orgId, digests);
    return new Map(
      [...audits.values()].flatMap(({ findings }) => findings.map((finding) => [finding.id, finding])),
    );
  }
}
