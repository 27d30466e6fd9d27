import { Controller, Get } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { DemandReport } from '#libs/shared/contracts';
import { Endpoint } from '#libs/infra/platform';
import { Acting, type Caller } from '#libs/tenancy/orgs';
import { DemandReports } from '../demand-reports.js';

@ApiTags('Outcomes')
@Controller('v1/orgs/:org/demand')
export class DemandController {
  constructor(private readonly reports: DemandReports) {}

  @Get()
  @Endpoint({
    name: 'demand.get',
    summary: 'Report what several people searched for, and no skill covers',
    needs: 'history.read',
    inTeam: true,
    scoped: true,
  })
  get(@Acting() caller: Caller): Promise<DemandReport> {
    return this.reports.of(caller);
  }
}
