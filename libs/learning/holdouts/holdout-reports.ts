import { Injectable } from '@nestjs/common';
import type { HoldoutReport, Scope } from '#libs/shared/contracts';
import { Refusal } from '#libs/shared/kernel';
import type { Caller } from '#libs/tenancy/orgs';
import { Holdouts } from '#libs/library/skills';
import { resultOf } from './domain/result.js';
import { HoldoutStore } from './holdout-store.js';

@Injectable()
export class HoldoutReports {
  constructor(
    private readonly holdouts: Holdouts,
    private readonly store: HoldoutStore,
  ) {}

  async newest(caller: Caller, key: string, scope: Scope | undefined): Promise<HoldoutReport> {
    const holdout = await this.holdouts.of(caller, key, scope);
    if (!holdout)
      throw Refusal.withFix(
        'not_found',
        `${key} has had no holdout.`,
        `Start one: skillhive skill holdout start ${key}`,
      );
    return { ...holdout, ...resultOf(await this.store.totalsOf(caller.orgId, holdout.id), holdout.percent) };
  }
}
