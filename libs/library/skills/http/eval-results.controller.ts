import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { EvalReceipt, EvalResultDetail, EvalResultPage, SkillReceipt } from '#libs/shared/contracts';
import { Acting, type Caller } from '#libs/tenancy/orgs';
import { Endpoint } from '#libs/infra/platform';
import { EvalCommands } from '../evals/eval-commands.js';
import { EvalQueries } from '../evals/eval-queries.js';
import { EvalReportRequest, EvalResultQuery } from './eval.requests.js';
import { Dismissal, SkillScopeQuery } from './requests.js';

const OF_SKILL = { scoped: true, inTeam: true } as const;

@ApiTags('Evals')
@Controller('v1/orgs/:org/skills/:key/evals')
export class EvalResultsController {
  constructor(
    private readonly commands: EvalCommands,
    private readonly queries: EvalQueries,
  ) {}

  @Post()
  @Endpoint({
    name: 'evals.record',
    ...OF_SKILL,
    needs: 'eval.record',
    summary: "Record the result of a version's evals, before or after its upload",
    description: 'A pass releases the held version, if nothing but its evals holds it.',
    status: 201,
    refuses: ['purged'],
  })
  record(
    @Acting() caller: Caller,
    @Param('key') key: string,
    @Body() body: EvalReportRequest,
  ): Promise<EvalReceipt> {
    return this.commands.record(caller, key, body);
  }

  @Get()
  @Endpoint({
    name: 'evals.list',
    ...OF_SKILL,
    needs: 'history.read',
    summary: "List the results of a skill's evals, newest first",
  })
  list(
    @Acting() caller: Caller,
    @Param('key') key: string,
    @Query() query: EvalResultQuery,
  ): Promise<EvalResultPage> {
    return this.queries.list(caller, key, query);
  }

  @Get(':id')
  @Endpoint({
    name: 'evals.get',
    ...OF_SKILL,
    needs: 'history.read',
    summary: 'Read one result, with its cases, trials and evidence',
  })
  get(
    @Acting() caller: Caller,
    @Param('key') key: string,
    @Param('id') id: string,
    @Query() query: SkillScopeQuery,
  ): Promise<EvalResultDetail> {
    return this.queries.get(caller, key, id, query.scope);
  }

  @Post('dismiss')
  @Endpoint({
    name: 'evals.dismissRegression',
    ...OF_SKILL,
    needs: 'skill.approve',
    summary: 'Keep a served version that now fails its evals, and end its flag',
  })
  dismiss(
    @Acting() caller: Caller,
    @Param('key') key: string,
    @Body() body: Dismissal,
  ): Promise<SkillReceipt> {
    return this.commands.dismiss(caller, key, body);
  }
}
