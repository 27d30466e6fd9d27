import { Controller, Get, Param, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { HoldoutReport } from '#libs/shared/contracts';
import { Endpoint } from '#libs/infra/platform';
import { Acting, type Caller } from '#libs/tenancy/orgs';
import { SkillScopeQuery } from '#libs/library/skills';
import { HoldoutReports } from '../holdout-reports.js';

@ApiTags('Rollouts')
@Controller('v1/orgs/:org/skills/:key')
export class HoldoutsController {
  constructor(private readonly reports: HoldoutReports) {}

  @Get('holdout')
  @Endpoint({
    name: 'holdouts.get',
    summary: "Compare the arms of the skill's newest holdout",
    needs: 'history.read',
    inTeam: true,
    scoped: true,
  })
  get(
    @Acting() caller: Caller,
    @Param('key') key: string,
    @Query() { scope }: SkillScopeQuery,
  ): Promise<HoldoutReport> {
    return this.reports.newest(caller, key, scope);
  }
}
