import { Body, Controller, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { GRADING_LIMITS, type Grading } from '#libs/shared/contracts';
import { Endpoint } from '#libs/infra/platform';
import { Acting, type Caller } from '#libs/tenancy/orgs';
import { Grader } from '../grader.js';
import { GradingRequest } from './requests.js';

@ApiTags('Evals')
@Controller('v1/orgs/:org')
export class GradingController {
  constructor(private readonly grader: Grader) {}

  @Post('gradings')
  @Endpoint({
    name: 'evals.judge',
    needs: 'eval.record',
    scoped: true,
    inTeam: true,
    summary: "Have the org's judge grade one trial's assertions in words",
    description: 'What cannot be graded comes back with `passed: null` and the reason. Nothing is stored.',
    maxJsonBytes: GRADING_LIMITS.requestBytes,
    timeoutMs: 600_000,
  })
  grade(@Acting() caller: Caller, @Body() body: GradingRequest): Promise<Grading> {
    return this.grader.grade(caller, body);
  }
}
