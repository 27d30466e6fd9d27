import { Body, Controller, Param, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { HoldoutReceipt, RolloutReceipt } from '#libs/shared/contracts';
import { Endpoint } from '#libs/infra/platform';
import { Acting, type Caller } from '#libs/tenancy/orgs';
import { Holdouts } from '../rollouts/holdouts.js';
import { Rollouts } from '../rollouts/rollouts.js';
import { HoldoutRequest, PromoteRequest, StopRolloutRequest } from './rollout.requests.js';

const OF_A_SKILL = { scoped: true, inTeam: true } as const;

@ApiTags('Rollouts')
@Controller('v1/orgs/:org/skills/:key')
export class RolloutsController {
  constructor(
    private readonly rollouts: Rollouts,
    private readonly holdouts: Holdouts,
  ) {}

  @Post('rollout/promote')
  @Endpoint({
    name: 'rollouts.promote',
    ...OF_A_SKILL,
    summary: 'Give the candidate to everyone, or take the next step',
    needs: 'skill.approve',
    refuses: ['conflict'],
  })
  promote(
    @Acting() caller: Caller,
    @Param('key') key: string,
    @Body() body: PromoteRequest,
  ): Promise<RolloutReceipt> {
    return this.rollouts.promote(caller, key, body);
  }

  @Post('rollout/stop')
  @Endpoint({
    name: 'rollouts.stop',
    ...OF_A_SKILL,
    summary: 'Stop the rollout, and give everyone the stable version',
    needs: 'ai_skill.set',
    refuses: ['conflict'],
  })
  stop(
    @Acting() caller: Caller,
    @Param('key') key: string,
    @Body() body: StopRolloutRequest,
  ): Promise<RolloutReceipt> {
    return this.rollouts.stop(caller, key, body);
  }

  @Post('holdout')
  @Endpoint({
    name: 'holdouts.start',
    ...OF_A_SKILL,
    summary: 'Withhold the skill from a share of people for a time',
    needs: 'ai_skill.set.mtd',
    refuses: ['conflict'],
  })
  startHoldout(
    @Acting() caller: Caller,
    @Param('key') key: string,
    @Body() body: HoldoutRequest,
  ): Promise<HoldoutReceipt> {
    return this.holdouts.start(caller, key, body);
  }

  @Post('holdout/stop')
  @Endpoint({
    name: 'holdouts.stop',
    ...OF_A_SKILL,
    summary: 'End the holdout early, and give everyone the skill',
    needs: 'ai_skill.set.mtd',
    refuses: ['conflict'],
  })
  stopHoldout(@Acting() caller: Caller, @Param('key') key: string): Promise<HoldoutReceipt> {
    return this.holdouts.stop(caller, key);
  }
}
