import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { OwnRun, RunSharingReceipt } from '#libs/shared/contracts';
import { Acting, type Caller } from '#libs/tenancy/orgs';
import { Endpoint } from '#libs/infra/platform';
import { RunSharing } from '../run-sharing.js';
import { OwnRunQuery, ShareRunRequest, UnshareRunRequest } from './requests.js';

const access = { needs: 'run.report', scoped: true } as const;

@ApiTags('Runs')
@Controller('v1/orgs/:org/runs')
export class RunSharingController {
  constructor(private readonly sharing: RunSharing) {}

  @Get('own')
  @Endpoint({ name: 'runs.getOwn', ...access, summary: 'Read a run that the caller has reported' })
  read(@Acting() caller: Caller, @Query() { id }: OwnRunQuery): Promise<OwnRun> {
    return this.sharing.read(caller, id);
  }

  @Post('share')
  @Endpoint({
    name: 'runs.share',
    ...access,
    summary: 'Share a run that the caller has reported',
    description: 'The text and the steps that are given replace those that it had. It still counts once.',
    refuses: ['feature_disabled'],
  })
  share(@Acting() caller: Caller, @Body() body: ShareRunRequest): Promise<RunSharingReceipt> {
    return this.sharing.share(caller, body);
  }

  @Post('unshare')
  @Endpoint({
    name: 'runs.unshare',
    ...access,
    summary: 'Make a run that the caller has reported private again',
    description: 'Its steps are deleted. Its copies in drafts go as they do when its document is deleted.',
  })
  unshare(@Acting() caller: Caller, @Body() { id }: UnshareRunRequest): Promise<RunSharingReceipt> {
    return this.sharing.unshare(caller, id);
  }
}
