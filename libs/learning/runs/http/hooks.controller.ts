import { Controller, Post, Query, Req } from '@nestjs/common';
import { ApiBody, ApiHeader, ApiTags } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { MAX_HOOK_BYTES, VIEW_BASES, VIEW_PATHS, type HookReply } from '#libs/shared/contracts';
import { Acting, type Caller } from '#libs/tenancy/orgs';
import { Endpoint } from '#libs/infra/platform';
import { HookIntake } from '../hooks/hook-intake.js';
import { HookQuery } from './requests.js';

@ApiTags('Runs')
@Controller(Object.values(VIEW_BASES).map((base) => `${base}/${VIEW_PATHS.hooks}`))
export class HooksController {
  constructor(private readonly hooks: HookIntake) {}

  @Post()
  @Endpoint({
    summary: "Take in one of Claude Code's hook events",
    description: 'The events of one `prompt_id` make one run. An unknown event is ignored.',
    needs: 'run.report',
    scoped: true,
    maxJsonBytes: MAX_HOOK_BYTES,
  })
  @ApiHeader({
    name: 'X-Skillhive-Person',
    required: false,
    description: "Whom the agent works for: UTF-8, or percent-encoded after `UTF-8''`.",
  })
  @ApiBody({
    description: 'The event, as Claude Code posts it.',
    schema: {
      type: 'object',
      required: ['hook_event_name'],
      properties: { hook_event_name: { type: 'string' } },
    },
  })
  async receive(
    @Acting() caller: Caller,
    @Query() { visibility }: HookQuery,
    @Req() { body }: FastifyRequest,
  ): Promise<HookReply> {
    await this.hooks.receive(caller, body, { visibility, person: caller.namedPerson });
    return {};
  }
}
