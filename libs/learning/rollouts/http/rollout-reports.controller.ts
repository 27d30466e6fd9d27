import { Controller, Get, Param, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { RolloutReport } from '#libs/shared/contracts';
import { Endpoint } from '#libs/infra/platform';
import { Acting, type Caller } from '#libs/tenancy/orgs';
import { SkillScopeQuery } from '#libs/library/skills';
import { RolloutReports } from '../rollout-reports.js';

@ApiTags('Rollouts')
@Controller('v1/orgs/:org/skills/:key')
export class RolloutReportsController {
  constructor(private readonly reports: RolloutReports) {}

  @Get('rollout')
  @Endpoint({
    name: 'rollouts.get',
    summary: "Compare the arms of the skill's newest rollout, running or ended",
    needs: 'history.read',
    inTeam: true,
    scoped: true,
  })
  get(
    @Acting() caller: Caller,
    @Param('key') key: string,
    @Query() { scope }: SkillScopeQuery,
  ): Promise<RolloutReport> {
    return this.reports.of(caller, key, scope);
  }
}
