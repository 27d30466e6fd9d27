import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { AlertDismissal, LiftReceipt, RecallPreview, RecallReceipt } from '#libs/shared/contracts';
import { Acting, type Caller } from '#libs/tenancy/orgs';
import { Endpoint } from '#libs/infra/platform';
import { Dismissal, ReasonedVersionRequest, VersionRequest } from './requests.js';
import { RecallAlerts } from '../recall/recall-alerts.js';
import { Recalls } from '../recall/recalls.js';

const DECIDES = { needs: 'skill.approve', scoped: true, inTeam: true } as const;

@ApiTags('Recall')
@Controller('v1/orgs/:org/skills/:key')
export class RecallController {
  constructor(
    private readonly recalls: Recalls,
    private readonly alerts: RecallAlerts,
  ) {}

  @Post('recall')
  @Endpoint({
    name: 'skills.recall',
    summary: "Withdraw a version's bytes from the whole org, and serve the newest earlier approved version",
    lane: 'safety',
    ...DECIDES,
  })
  recall(
    @Acting() caller: Caller,
    @Param('key') key: string,
    @Body() body: ReasonedVersionRequest,
  ): Promise<RecallReceipt> {
    return this.recalls.recall(caller, key, body);
  }

  @Get('recall-preview')
  @Endpoint({
    name: 'skills.previewRecall',
    args: ['version'],
    summary: 'Tell what a recall would withdraw, and what would be served in its place',
    lane: 'safety',
    ...DECIDES,
  })
  preview(
    @Acting() caller: Caller,
    @Param('key') key: string,
    @Query() { version }: VersionRequest,
  ): Promise<RecallPreview> {
    return this.recalls.preview(caller, key, version);
  }

  @Post('unrecall')
  @Endpoint({
    name: 'skills.unrecall',
    summary: "Let a recalled version's bytes be installed again",
    ...DECIDES,
  })
  lift(
    @Acting() caller: Caller,
    @Param('key') key: string,
    @Body() body: ReasonedVersionRequest,
  ): Promise<LiftReceipt> {
    return this.recalls.lift(caller, key, body);
  }

  @Post('alert/dismiss')
  @Endpoint({
    name: 'skills.dismissAlert',
    summary: 'End the alert for the uses of a recalled version so far',
    description: 'A use by another device or key raises it again.',
    ...DECIDES,
  })
  dismissAlert(
    @Acting() caller: Caller,
    @Param('key') key: string,
    @Body() body: Dismissal,
  ): Promise<AlertDismissal> {
    return this.alerts.dismiss(caller, key, body);
  }
}
