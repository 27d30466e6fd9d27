import { Body, Controller, Get, Param, Post, Query, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import {
  FOLDER_ARCHIVE_TYPE,
  type CopyStatus,
  type FolderFetch,
  type FolderFiles,
  type FolderIndex,
} from '#libs/shared/contracts';
import { Acting, type Caller } from '#libs/tenancy/orgs';
import { Endpoint, sendDownload, withJsonHeaders, type Json, type TaggedJson } from '#libs/infra/platform';
import { CopyStatuses } from '../folders/copy-statuses.js';
import { FolderArchives } from '../folders/folder-archives.js';
import { Folders } from '../folders/folders.js';
import { FolderArchiveRequest, FolderFetchRequest, FolderIndexQuery, FolderQuery } from './requests.js';

const USE = { needs: 'skill.use', scoped: true } as const;
const ARCHIVE_REQUEST_BYTES = 2 << 20;

@ApiTags('Folders')
@Controller('v1/orgs/:org/folders')
export class FoldersController {
  constructor(
    private readonly folders: Folders,
    private readonly archives: FolderArchives,
    private readonly statuses: CopyStatuses,
  ) {}

  @Get()
  @Endpoint({
    name: 'folders.index',
    weight: 'medium',
    args: [],
    ...USE,
    summary: 'List every served skill with its digest, unpaged',
  })
  async index(
    @Acting() caller: Caller,
    @Query() query: FolderIndexQuery,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Json<FolderIndex>> {
    return withJsonHeaders(reply, await this.folders.index(caller, query));
  }

  @Post('archive')
  @Endpoint({
    name: 'folders.archive',
    weight: 'heavy',
    ...USE,
    lane: 'downloads',
    summary: 'Download many served skills as one gzipped tar',
    description:
      "Each skill's files lie below `<name>/`, and `.digests/<name>` follows them. One that is not served with that digest is left out.",
    produces: FOLDER_ARCHIVE_TYPE,
    maxJsonBytes: ARCHIVE_REQUEST_BYTES,
  })
  async archive(
    @Acting() caller: Caller,
    @Body() body: FolderArchiveRequest,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    await sendDownload(reply, await this.archives.open(caller, body), FOLDER_ARCHIVE_TYPE);
  }

  @Post('fetches')
  @Endpoint({
    name: 'folders.fetch',
    weight: 'medium',
    ...USE,
    summary: 'Record the download of many skills as one',
    description: 'A download that brings its ticket on the same day is not recorded again.',
  })
  fetch(@Acting() caller: Caller, @Body() body: FolderFetchRequest): Promise<FolderFetch> {
    return this.folders.fetch(caller, body);
  }

  @Get(':key/:digest/status')
  @Endpoint({ name: 'folders.getStatus', ...USE, summary: 'Say whether agents may still use a copy' })
  status(
    @Acting() caller: Caller,
    @Param('key') key: string,
    @Param('digest') digest: string,
  ): Promise<CopyStatus> {
    return this.statuses.of(caller, key, digest);
  }

  @Get(':key/:digest')
  @Endpoint({
    name: 'folders.getFiles',
    weight: 'heavy',
    ...USE,
    summary: "Download a served skill's files",
    description: 'It gives 404 once that digest is no longer served.',
  })
  async files(
    @Acting() caller: Caller,
    @Param('key') key: string,
    @Param('digest') digest: string,
    @Query() query: FolderQuery,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Json<FolderFiles>> {
    // Fastify sends a stream as it sends bytes.
    return withJsonHeaders(
      reply,
      (await this.folders.files(caller, key, digest, query)) as TaggedJson<FolderFiles>,
    );
  }
}
