import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { UsageReport } from '#libs/shared/contracts';
import { Acting, type Caller } from '#libs/tenancy/orgs';
import { Endpoint } from '#libs/infra/platform';
import { ReportService } from '../report-service.js';
import { UsageReportQuery } from './requests.js';

@ApiTags('Outcomes')
@Controller('v1/orgs/:org/report')
export class ReportController {
  constructor(private readonly reports: ReportService) {}

  @Get()
  @Endpoint({
    name: 'org.getReport',
    summary: "Report each skill's and team's users, outcomes and tokens over a period, and what to retire",
    needs: 'history.read',
    inTeam: true,
  })
  get(@Acting() caller: Caller, @Query() query: UsageReportQuery): Promise<UsageReport> {
    return this.reports.of(caller, query);
  }
}
