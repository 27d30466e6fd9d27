import { Injectable } from '@nestjs/common';
import type { Dismissal, RegressionEvidence, SkillAddress, SkillReceipt } from '#libs/shared/contracts';
import { SYSTEM, type Caller } from '#libs/tenancy/orgs';
import { keepReason, receiptOf } from '../skill-commands.js';
import { SkillWrites } from '../skill-writes.js';

/** Flags on versions that do worse than an earlier one. Whoever counts the runs brings the evidence. */
@Injectable()
export class Regressions {
  constructor(private readonly writes: SkillWrites) {}

  /** Safe to repeat. */
  async flag(orgId: string, address: SkillAddress, evidence: RegressionEvidence): Promise<void> {
    await this.writes.runAs({ orgId, actor: SYSTEM }, address, async (write) => {
      await write.decide({ type: 'flagRegression', evidence });
    });
  }

  dismiss(caller: Caller, key: string, { version, reason }: Dismissal): Promise<SkillReceipt> {
    return this.writes.run(caller, key, 'skill.approve', async (write) => {
      const kept = reason ? keepReason(write, reason) : null;
      await write.decide({ type: 'dismissRegression', version, reason: kept });
      return receiptOf(write, version);
    });
  }
}
