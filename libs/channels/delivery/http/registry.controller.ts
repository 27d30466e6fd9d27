import { Controller, Get, Param, Query, Req, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { MAX_PAGE_SIZE, type RegistryDownload, type RegistryResults } from '#libs/shared/contracts';
import { Admission } from '#libs/tenancy/limits';
import { Config, Endpoint, publicUrlOf, sendDownload } from '#libs/infra/platform';
import { Registry } from '../registry/registry.js';
import { RegistrySearchQuery } from './requests.js';

@ApiTags('Registry')
@Controller('v1/orgs/:org/registry')
export class RegistryController {
  constructor(
    private readonly registry: Registry,
    private readonly config: Config,
    private readonly admission: Admission,
  ) {}

  @Get('search')
  @Endpoint({
    summary: 'Search the skills that the org publishes',
    needs: 'public',
    refuses: ['not_found'],
  })
  search(@Param('org') org: string, @Query() { q, limit }: RegistrySearchQuery): Promise<RegistryResults> {
    return this.registry.search(org, q ?? '', limit ?? MAX_PAGE_SIZE);
  }

  @Get('skills/:namespace/:key')
  @Endpoint({
    summary: "Find the archive of a published skill's served version",
    needs: 'public',
    refuses: ['not_found'],
  })
  async locate(
    @Param('org') org: string,
    @Param('namespace') namespace: string,
    @Param('key') key: string,
    @Req() request: FastifyRequest,
  ): Promise<RegistryDownload> {
    const path = await this.registry.archivePath(org, `${namespace}/${key}`);
    return { url: publicUrlOf(this.config, request) + path };
  }

  @Get('archives/:name/:file')
  @Endpoint({
    summary: 'Download a published skill',
    description: 'The archive of a version that is no longer on offer gives 404.',
    needs: 'public',
    produces: 'application/zip',
    refuses: ['not_found'],
  })
  async archive(
    @Param('org') org: string,
    @Param('name') name: string,
    @Param('file') file: string,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const archive = await this.registry.download(org, name, file, (orgId, identifyAgain) =>
      this.admission.enter({
        party: `${orgId}/registry`,
        weight: 'heavy',
        reply,
        isPatient: false,
        identifyAgain,
      }),
    );
    await sendDownload(reply.header('etag', archive.etag), archive, 'application/zip');
  }
}
