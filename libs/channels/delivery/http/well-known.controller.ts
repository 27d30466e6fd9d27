import { Controller, Get, Param, Res, type Type } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import type { DiscoveryIndex } from '#libs/shared/contracts';
import { Admission } from '#libs/tenancy/limits';
import { Acting, type Caller } from '#libs/tenancy/orgs';
import { Endpoint, sendDownload, withJsonHeaders, type Json } from '#libs/infra/platform';
import type { Base } from '../bases.js';
import { Discovery } from '../well-known/discovery.js';

export function wellKnownControllerAt({ path, access }: Base): Type {
  @ApiTags('Well-known index')
  @Controller(`${path}/.well-known/agent-skills`)
  class WellKnownController {
    constructor(
      private readonly discovery: Discovery,
      private readonly admission: Admission,
    ) {}

    @Get('index.json')
    @Endpoint({
      summary: "List the view's skills as a discovery index",
      weight: 'medium',
      ...access,
    })
    async index(
      @Acting() caller: Caller,
      @Res({ passthrough: true }) reply: FastifyReply,
    ): Promise<Json<DiscoveryIndex>> {
      return withJsonHeaders(reply, await this.discovery.index(caller));
    }

    @Get(':name/:file')
    @Endpoint({
      summary: 'Download an archive that the index names',
      description: 'The archive of a version that is no longer served gives 404.',
      lane: 'downloads',
      weight: 'heavy',
      produces: 'application/zip',
      ...access,
    })
    async archive(
      @Acting() caller: Caller,
      @Param('name') name: string,
      @Param('file') file: string,
      @Res() reply: FastifyReply,
    ): Promise<void> {
      const archive = await this.discovery.download(caller, name, file, () =>
        this.admission.stepAside(reply),
      );
      await sendDownload(reply.header('etag', archive.etag), archive, 'application/zip');
    }
  }
  return WellKnownController;
}
