import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { ReviewPage, SkillReceipt } from '#libs/contracts';
import { Acting, type Caller } from '#libs/orgs';
import { Endpoint, PageParams } from '#libs/platform';
import { Regressions } from '../review/regressions.js';
import { ReviewQueue } from '../review/review-queue.js';
import { SkillCommands } from '../skill-commands.js';
import { DecisionBody, DismissalBody } from './requests.js';

const DECIDES = { needs: 'skill.approve', scoped: true, answers: { 200: 'SkillReceipt' } } as const;

@ApiTags('Review')
@Controller('v1/orgs/:org')
export class ReviewController {
  constructor(
    private readonly commands: SkillCommands,
    private readonly queue: ReviewQueue,
    private readonly regressions: Regressions,
  ) {}

  @Get('reviews')
  @Endpoint({
    summary: 'List the held versions with their findings, oldest first, and the regressions',
    needs: 'history.read',
    scoped: true,
    answers: { 200: 'ReviewPage' },
  })
  list(@Acting() caller: Caller, @Query() page: PageParams): Promise<ReviewPage> {
    return this.queue.list(caller, page);
  }

  @Post('skills/:key/approve')
  @Endpoint({
    ...DECIDES,
    summary: 'Approve the held version, by its digest',
    refuses: ['stale_digest', 'audit_incomplete'],
  })
  approve(
    @Acting() caller: Caller,
    @Param('key') key: string,
    @Body() body: DecisionBody,
  ): Promise<SkillReceipt> {
    return this.commands.review(caller, key, 'approve', body);
  }

  @Post('skills/:key/reject')
  @Endpoint({
    ...DECIDES,
    summary: 'Reject the held version, and keep the served one',
    refuses: ['stale_digest'],
  })
  reject(
    @Acting() caller: Caller,
    @Param('key') key: string,
    @Body() body: DecisionBody,
  ): Promise<SkillReceipt> {
    return this.commands.review(caller, key, 'reject', body);
  }

  @Post('skills/:key/regression/dismiss')
  @Endpoint({ ...DECIDES, summary: 'Keep a version that was flagged as a regression, and end its flag' })
  dismiss(
    @Acting() caller: Caller,
    @Param('key') key: string,
    @Body() body: DismissalBody,
  ): Promise<SkillReceipt> {
    return this.regressions.dismiss(caller, key, body);
  }
}
