import { isUtf8 } from 'node:buffer';
import { Controller, Post, Req } from '@nestjs/common';
import { ApiBody, ApiHeader, ApiQuery, ApiTags } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { MAX_HOOK_BYTES, VISIBILITIES, type HookReply } from '#libs/contracts';
import { Refusal } from '#libs/kernel';
import { Acting, VIEW_BASES, type Caller } from '#libs/orgs';
import { Endpoint } from '#libs/platform';
import { HookIntake, type HookOptions } from './hook-intake.js';

function optionsOf({ query, headers }: FastifyRequest): HookOptions {
  const asked = (query as { visibility?: unknown }).visibility;
  const visibility = VISIBILITIES.find((known) => known === asked);
  if (asked !== undefined && !visibility)
    throw new Refusal('invalid_request', `visibility must be one of ${VISIBILITIES.join(', ')}.`);
  // Node reads a header as Latin-1, and an erasure must find the name as it was written.
  const person = Buffer.from(headers['x-skillhive-person']?.toString() ?? '', 'latin1');
  return { visibility, person: person.toString(isUtf8(person) ? 'utf8' : 'latin1') };
}

@ApiTags('Runs')
@Controller(VIEW_BASES.map((base) => `${base}/hooks`))
export class HooksController {
  constructor(private readonly hooks: HookIntake) {}

  @Post()
  @Endpoint({
    summary: "Take in one of Claude Code's hook events",
    description: 'The events of one `prompt_id` make one run. An unknown event is ignored.',
    needs: 'run.report',
    scoped: true,
    maxJsonBytes: MAX_HOOK_BYTES,
    answers: { 200: 'HookReply' },
  })
  @ApiQuery({ name: 'visibility', enum: VISIBILITIES, required: false, description: 'Default: `private`.' })
  @ApiHeader({ name: 'X-Skillhive-Person', required: false, description: 'Whom the agent works for.' })
  @ApiBody({
    description: 'The event, as Claude Code posts it.',
    schema: {
      type: 'object',
      required: ['hook_event_name'],
      properties: { hook_event_name: { type: 'string' } },
    },
  })
  async receive(@Acting() caller: Caller, @Req() request: FastifyRequest): Promise<HookReply> {
    await this.hooks.receive(caller, request.body, optionsOf(request));
    return {};
  }
}
