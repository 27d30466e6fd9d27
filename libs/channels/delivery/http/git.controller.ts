import { Readable } from 'node:stream';
import { Controller, Get, Post, Req, Res, type Type } from '@nestjs/common';
import { ApiConsumes, ApiQuery, ApiTags } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { VIEW_PATHS, ERROR_STATUS } from '#libs/shared/contracts';
import { Refusal } from '#libs/shared/kernel';
import { Acting, originOf, type Caller } from '#libs/tenancy/orgs';
import { addRetryAfter, Endpoint, Log, paced, sendProblem } from '#libs/infra/platform';
import type { Base } from '../bases.js';
import { parseFetchRequest } from '../git/protocol.js';
import { decodeBody, MAX_REQUEST_BYTES } from '../git/request-body.js';
import { UploadPack } from '../git/upload-pack.js';

const SERVICE = 'git-upload-pack';
const ADVERTISEMENT_TYPE = `application/x-${SERVICE}-advertisement`;
const RESULT_TYPE = `application/x-${SERVICE}-result`;

/** git shows its user the body of an error only if that is plain text. */
function sendRefusal(reply: FastifyReply, refusal: Refusal): void {
  const status = ERROR_STATUS[refusal.code];
  const isGit = reply.request.headers['user-agent']?.startsWith('git/');
  if (!isGit || status === 401) sendProblem(reply, refusal, { basic: true });
  else
    void addRetryAfter(reply, refusal)
      .status(status)
      .type('text/plain; charset=utf-8')
      .send(`${refusal.message}\n`);
}

export function gitControllerAt({ path, access }: Base): Type {
  const common = { ...access, basic: !access.via, sendRefusal };

  @ApiTags('Git marketplace')
  @Controller(`${path}/${VIEW_PATHS.git}`)
  class GitController {
    constructor(
      private readonly uploads: UploadPack,
      private readonly log: Log,
    ) {}

    @Get('info/refs')
    @ApiQuery({ name: 'service', enum: [SERVICE] })
    @Endpoint({
      summary: "Name the view's one commit, for git",
      description: access.via ? undefined : 'git sends the key as the password, with any user name.',
      weight: 'medium',
      produces: ADVERTISEMENT_TYPE,
      ...common,
    })
    async advertise(
      @Acting() caller: Caller,
      @Req() request: FastifyRequest,
      @Res() reply: FastifyReply,
    ): Promise<void> {
      if ((request.query as { service?: unknown }).service !== SERVICE) {
        throw new Refusal(
          'forbidden',
          `This repository is read-only, and speaks only ${SERVICE}. Publish with "skillhive skill install".`,
        );
      }
      await reply.type(ADVERTISEMENT_TYPE).send(Buffer.from(await this.uploads.advertise(caller)));
    }

    @Post(SERVICE)
    @ApiConsumes(`application/x-${SERVICE}-request`)
    @Endpoint({
      summary: 'Send what the client lacks of that commit as a pack, for git',
      rawBody: MAX_REQUEST_BYTES,
      weight: 'heavy',
      produces: RESULT_TYPE,
      ...common,
    })
    async uploadPack(
      @Acting() caller: Caller,
      @Req() request: FastifyRequest,
      @Res() reply: FastifyReply,
    ): Promise<void> {
      const sent = (request.body as Buffer | undefined) ?? Buffer.alloc(0);
      const wanted = parseFetchRequest(await decodeBody(sent, request.headers['content-encoding']));
      const { lines, pack } = await this.uploads.answer(caller, wanted);
      const response = pack
        ? Readable.from(this.chunksOf(caller, lines, pack), { objectMode: false })
        : Buffer.from(lines);
      await reply.type(RESULT_TYPE).header('cache-control', 'no-store').send(response);
    }

    /** Once the response has begun, a failure can only break it off. git then finds the pack incomplete. */
    private async *chunksOf(
      caller: Caller,
      lines: string,
      pack: AsyncIterable<Buffer>,
    ): AsyncGenerator<Uint8Array> {
      yield Buffer.from(lines);
      try {
        yield* paced(pack);
      } catch (error) {
        this.log.warn('A pack was broken off', error, originOf(caller));
        throw error;
      }
    }
  }
  return GitController;
}
