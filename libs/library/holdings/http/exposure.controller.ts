import { Controller, Get, Param, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Endpoint } from '#libs/infra/platform';
import type { ExposurePage, IncidentReport } from '#libs/shared/contracts';
import { Acting, type Caller } from '#libs/tenancy/orgs';
import { Exposures } from '../exposures.js';
import { Incidents } from '../incidents.js';
import { ExposureQuery, IncidentQuery } from './requests.js';

const READS = { needs: 'history.read', inTeam: true, scoped: true } as const;

@ApiTags('Recall')
@Controller('v1/orgs/:org/skills/:key')
export class ExposureController {
  constructor(
    private readonly exposures: Exposures,
    private readonly incidents: Incidents,
  ) {}

  @Get('exposure')
  @Endpoint({
    name: 'skills.exposure',
    summary: 'List who loaded a skill, who downloaded it, and the devices that hold it',
    ...READS,
  })
  exposure(
    @Acting() caller: Caller,
    @Param('key') key: string,
    @Query() query: ExposureQuery,
  ): Promise<ExposurePage> {
    return this.exposures.list(caller, key, query);
  }

  @Get('incident')
  @Endpoint({
    name: 'skills.incident',
    summary: 'Tell who wrote, approved, fetched, loaded, recalled and removed a version, and when',
    ...READS,
  })
  incident(
    @Acting() caller: Caller,
    @Param('key') key: string,
    @Query() query: IncidentQuery,
  ): Promise<IncidentReport> {
    return this.incidents.report(caller, key, query);
  }
}
