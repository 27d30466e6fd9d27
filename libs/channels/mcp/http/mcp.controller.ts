import { Controller, Delete, Get, Post, Req, Res } from '@nestjs/common';
import { ApiBody, ApiExcludeEndpoint, ApiResponse, ApiTags } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Refusal } from '#libs/shared/kernel';
import { Acting, MCP_ROUTES, type Caller } from '#libs/tenancy/orgs';
import { sendMcpRefusal } from '#libs/tenancy/sign-in';
import { Config, Endpoint, Log, refusalOf } from '#libs/infra/platform';
import { JsonSplice } from '../json-splice.js';
import { McpServers } from '../mcp-servers.js';
import { respond } from './exchange.js';
import { assertOwnOrigin } from './origin.js';

const ACCESS = { needs: 'skill.use', scoped: true, sendRefusal: sendMcpRefusal } as const;

@ApiTags('Agents')
@Controller(MCP_ROUTES)
export class McpController {
  constructor(
    private readonly servers: McpServers,
    private readonly config: Config,
    private readonly log: Log,
  ) {}

  @Post()
  @Endpoint({
    ...ACCESS,
    summary: 'Speak MCP: tools, prompts, resources and skills',
    weight: 'medium',
    description:
      'Streamable HTTP without sessions, in revision 2026-07-28 or an earlier one. A notification gets a 202. An OAuth access token for this endpoint stands in for a key.',
    produces: 'application/json',
  })
  @ApiResponse({
    status: 202,
    description: 'Accepted',
    content: { 'text/plain': { schema: { type: 'string' } } },
  })
  @ApiBody({ description: 'A JSON-RPC message.', schema: { type: 'object' } })
  async post(
    @Acting() caller: Caller,
    @Req() request: FastifyRequest,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    assertOwnOrigin(this.config, request);
    // A batch could cancel its own request, whose response the transport would then await for ever.
    if (Array.isArray(request.body))
      throw new Refusal('invalid_request', 'MCP no longer has batches. Send one message in each request.');
    const splice = new JsonSplice();
    const server = await this.servers.create(caller, (error) => refusalOf(error, request, this.log), splice);
    try {
      const { status, type, text } = await respond(server, request);
      await reply.status(status).type(type).send(splice.into(text));
    } finally {
      await server.close();
    }
  }

  @Get()
  @Endpoint({ ...ACCESS, summary: 'Refuse a stream' })
  @ApiExcludeEndpoint()
  stream(@Res({ passthrough: true }) reply: FastifyReply): never {
    this.refuseMethod(reply);
  }

  @Delete()
  @Endpoint({ ...ACCESS, summary: 'Refuse to end a session' })
  @ApiExcludeEndpoint()
  endSession(@Res({ passthrough: true }) reply: FastifyReply): never {
    this.refuseMethod(reply);
  }

  private refuseMethod(reply: FastifyReply): never {
    assertOwnOrigin(this.config, reply.request);
    void reply.header('allow', 'POST');
    throw new Refusal(
      'method_not_allowed',
      'This MCP server keeps no session and no stream. Send JSON-RPC by POST.',
    );
  }
}
