import { Body, Controller, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { TRIGGER_LIMITS, type NearCopyPage, type TriggerEstimate } from '#libs/shared/contracts';
import { Endpoint } from '#libs/infra/platform';
import { Acting, type Caller } from '#libs/tenancy/orgs';
import { TriggerEstimates } from '../trigger-estimates.js';
import { NearCopyRequest, TriggerEstimateRequest } from './requests.js';

const READS = {
  needs: 'skill.use',
  scoped: true,
  maxJsonBytes: TRIGGER_LIMITS.requestBytes,
  refuses: ['queue_full'],
} as const;

@ApiTags('Evals')
@Controller('v1/orgs/:org')
export class TriggersController {
  constructor(private readonly estimates: TriggerEstimates) {}

  @Post('trigger-estimates')
  @Endpoint({
    name: 'evals.estimateTriggers',
    ...READS,
    summary: 'Estimate which queries would load a skill, and whose queries it would take',
    description: 'It calls no model, and stores nothing.',
  })
  estimate(@Acting() caller: Caller, @Body() body: TriggerEstimateRequest): Promise<TriggerEstimate> {
    return this.estimates.estimate(caller, body);
  }

  @Post('near-copies')
  @Endpoint({
    name: 'evals.findNearCopies',
    ...READS,
    summary: 'Find the served skills whose descriptions these nearly copy',
    description: 'It stores nothing.',
  })
  nearCopies(@Acting() caller: Caller, @Body() body: NearCopyRequest): Promise<NearCopyPage> {
    return this.estimates.nearCopies(caller, body);
  }
}
