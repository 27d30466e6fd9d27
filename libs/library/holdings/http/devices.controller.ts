import { Body, Controller, Get, Param, Post, Put, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Endpoint } from '#libs/infra/platform';
import {
  MAX_REPORT_BYTES,
  type DeviceDetail,
  type DevicePage,
  type DeviceReportReceipt,
  type Receipt,
} from '#libs/shared/contracts';
import { Acting, type Caller } from '#libs/tenancy/orgs';
import { DeviceQueries } from '../device-queries.js';
import { DeviceReports } from '../device-reports.js';
import { WriteOffs } from '../write-offs.js';
import { DEVICE_SCHEME } from './device-guard.js';
import { DeviceListQuery, DeviceReportRequest, WriteOffRequest } from './requests.js';

const WHO_SEES = 'Reviewers and owners of the whole org see every device, and anyone else their own.';

@ApiTags('Devices')
@Controller('v1/orgs/:org/devices')
export class DevicesController {
  constructor(
    private readonly queries: DeviceQueries,
    private readonly reports: DeviceReports,
    private readonly writeOffs: WriteOffs,
  ) {}

  @Get()
  @Endpoint({
    name: 'devices.list',
    summary: 'List devices with what is behind on each, oldest first',
    description: WHO_SEES,
    needs: 'key',
  })
  list(@Acting() caller: Caller, @Query() query: DeviceListQuery): Promise<DevicePage> {
    return this.queries.list(caller, query);
  }

  @Get(':id')
  @Endpoint({
    name: 'devices.get',
    summary: 'Read a device, with each version that it holds or lacks',
    description: WHO_SEES,
    needs: 'key',
  })
  get(@Acting() caller: Caller, @Param('id') id: string): Promise<DeviceDetail> {
    return this.queries.get(caller, id);
  }

  @Put(':id/report')
  @Endpoint({
    name: 'devices.report',
    summary: 'Say what a device holds, and learn which of it is recalled',
    description:
      'Each report replaces the last. A device whose access has ended can still give copies up, and is told nothing.',
    needs: 'skill.use',
    scoped: true,
    via: DEVICE_SCHEME,
    lane: 'downloads',
    maxJsonBytes: MAX_REPORT_BYTES,
    refuses: [
      'invalid_request',
      'unauthorized',
      'forbidden',
      'not_found',
      'body_too_large',
      'rate_limited',
      'unavailable',
    ],
  })
  report(
    @Acting() caller: Caller,
    @Param('id') id: string,
    @Body() body: DeviceReportRequest,
  ): Promise<DeviceReportReceipt> {
    return this.reports.receive(caller, id, body);
  }

  @Post(':id/write-off')
  @Endpoint({
    name: 'devices.writeOff',
    summary: 'Give a lost device up: revoke it, and let no recall wait for it',
    needs: 'org.admin',
    lane: 'safety',
  })
  writeOff(
    @Acting() caller: Caller,
    @Param('id') id: string,
    @Body() body: WriteOffRequest,
  ): Promise<Receipt> {
    return this.writeOffs.add(caller, id, body.reason);
  }
}
