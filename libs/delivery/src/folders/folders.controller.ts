import { Controller, Get, Param, Query, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { FOLDER_FORMS, type FolderFiles, type FolderForm } from '#libs/contracts';
import { Acting, type Caller } from '#libs/orgs';
import { Endpoint, OneOf } from '#libs/platform';
import { Folders } from './folders.js';

const USE = { needs: 'skill.use', scoped: true } as const;

class FolderParams {
  @OneOf('SKILL.md as agents receive it (the default), or as it was uploaded.', FOLDER_FORMS, {
    optional: true,
  })
  form?: FolderForm;
}

@ApiTags('Folders')
@Controller('v1/orgs/:org/folders')
export class FoldersController {
  constructor(private readonly folders: Folders) {}

  @Get()
  @Endpoint({
    ...USE,
    summary: 'List every served skill with its digest, unpaged',
    answers: { 200: 'FolderIndex' },
  })
  async index(@Acting() caller: Caller, @Res() reply: FastifyReply): Promise<void> {
    const { text, tag } = await this.folders.index(caller);
    await reply.header('etag', `"${tag}"`).type('application/json').send(text);
  }

  @Get(':key/:digest')
  @Endpoint({
    ...USE,
    summary: "Download a served skill's files",
    description: 'It answers 404 once that digest is no longer served.',
    answers: { 200: 'FolderFiles' },
  })
  files(
    @Acting() caller: Caller,
    @Param('key') key: string,
    @Param('digest') digest: string,
    @Query() { form = 'delivered' }: FolderParams,
  ): Promise<FolderFiles> {
    return this.folders.files(caller, key, digest, form);
  }
}
