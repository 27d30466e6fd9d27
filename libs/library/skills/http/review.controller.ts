import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { ReviewDetail, ReviewPage, SkillReceipt } from '#libs/shared/contracts';
import { Acting, type Caller } from '#libs/tenancy/orgs';
import { Endpoint, PageQuery } from '#libs/infra/platform';
import { Regressions } from '../review/regressions.js';
import { ReviewDetails } from '../review/review-details.js';
import { ReviewQueue } from '../review/review-queue.js';
import { SkillCommands } from '../skill-commands.js';
import { Approval, Decision, Dismissal, ReviewQuery } from './requests.js';

const DECIDES = { needs: 'skill.approve', scoped: true, inTeam: true } as const;

@ApiTags('Review')
@Controller('v1/orgs/:org')
export class ReviewController {
  constructor(
    private readonly commands: SkillCommands,
    private readonly queue: ReviewQueue,
    private readonly details: ReviewDetails,
    private readonly regressions: Regressions,
  ) {}

  @Get('reviews')
  @Endpoint({
    name: 'skills.listReviews',
    summary:
      'List the held versions with their findings, oldest first, and all else that waits for a reviewer',
    needs: 'history.read',
    inTeam: true,
    scoped: true,
  })
  list(@Acting() caller: Caller, @Query() page: PageQuery): Promise<ReviewPage> {
    return this.queue.list(caller, page);
  }

  @Get('skills/:key/review')
  @Endpoint({
    name: 'skills.getReview',
    summary: 'Read what a reviewer is shown of a version, or was shown when it was decided',
    needs: 'history.read',
    inTeam: true,
    scoped: true,
    refuses: ['purged'],
  })
  read(
    @Acting() caller: Caller,
    @Param('key') key: string,
    @Query() query: ReviewQuery,
  ): Promise<ReviewDetail> {
    return this.details.read(caller, key, query);
  }

  @Post('skills/:key/approve')
  @Endpoint({
    name: 'skills.approve',
    ...DECIDES,
    summary: 'Approve the held version, by its digest',
    refuses: ['stale_digest', 'audit_incomplete', 'conflict'],
  })
  approve(
    @Acting() caller: Caller,
    @Param('key') key: string,
    @Body() body: Approval,
  ): Promise<SkillReceipt> {
    return this.commands.review(caller, key, 'approve', body);
  }

  @Post('skills/:key/reject')
  @Endpoint({
    name: 'skills.reject',
    ...DECIDES,
    summary: 'Reject the held version, and keep the served one',
    refuses: ['stale_digest'],
  })
  reject(@Acting() caller: Caller, @Param('key') key: string, @Body() body: Decision): Promise<SkillReceipt> {
    return this.commands.review(caller, key, 'reject', body);
  }

  @Post('skills/:key/regression/dismiss')
  @Endpoint({
    name: 'outcomes.dismissRegression',
    ...DECIDES,
    summary: 'Keep a version that was flagged as a regression, and end its flag',
  })
  dismiss(
    @Acting() caller: Caller,
    @Param('key') key: string,
    @Body() body: Dismissal,
  ): Promise<SkillReceipt> {
    return this.regressions.dismiss(caller, key, body);
  }
}
