import { Body, Controller, Param, Post, Put, Query, Req, Res } from '@nestjs/common';
import { ApiBody, ApiConsumes, ApiTags } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Audit, ErrorCode, ImportReceipt, InstallReceipt, Receipt } from '#libs/shared/contracts';
import { Acting, type Caller } from '#libs/tenancy/orgs';
import { Endpoint } from '#libs/infra/platform';
import { decodeUpload } from '#libs/formats/skill-format';
import { Importer } from '../intake/importer.js';
import { Installer } from '../intake/installer.js';
import { Uploads } from '../intake/uploads.js';
import { FilesRequest, ImportQuery, RefusalReport, RollbackRequest, SkillUpload } from './requests.js';

export const MAX_ARCHIVE_BYTES = 64 << 20;
const INSTALLS = {
  needs: 'ai_skill.set',
  scoped: true,
  inTeam: true,
  status: [200, 201, 202],
  description:
    'Gives 201 for a new skill, 200 for a changed or unchanged one, and 202 for a version that is held.',
} as const;
const UNSOUND_FILES: ErrorCode[] = ['too_many_files', 'skill_too_large', 'invalid_path', 'duplicate_path'];
const UNSOUND_SKILL: ErrorCode[] = [
  'missing_skill_file',
  'skill_file_unreadable',
  'parse_error',
  'frontmatter_too_large',
  'invalid_plugin',
  'missing_description',
  'empty_body',
  'reference_path_traversal',
  'audit_blocked',
];

export function withStatus(reply: FastifyReply, receipt: InstallReceipt): InstallReceipt {
  void reply.status(receipt.state === 'pending' ? 202 : receipt.change === 'created' ? 201 : 200);
  return receipt;
}

@ApiTags('Skills')
@Controller('v1/orgs/:org')
export class IntakeController {
  constructor(
    private readonly installer: Installer,
    private readonly importer: Importer,
    private readonly uploads: Uploads,
  ) {}

  @Put('skills/:key')
  @Endpoint({
    name: 'skills.upload',
    ...INSTALLS,
    summary: 'Install or update a skill or a plugin from its files',
    upload: 'skill',
    refuses: [
      'source_conflict',
      'drift',
      'held_by_another',
      'conflict',
      'key_conflict',
      'recalled',
      'limit_reached',
      ...UNSOUND_FILES,
      ...UNSOUND_SKILL,
    ],
  })
  async put(
    @Acting() caller: Caller,
    @Param('key') key: string,
    @Body() body: SkillUpload,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<InstallReceipt> {
    return withStatus(reply, await this.uploads.install(caller, key, body));
  }

  @Post('skills/:key/refusals')
  @Endpoint({
    name: 'skills.reportRefusal',
    summary: 'Record that a skill could not be sent',
    description:
      'For a fault that only the client can see, such as a link. What the key serves does not change.',
    needs: 'ai_skill.set',
    scoped: true,
    inTeam: true,
    refuses: ['key_conflict'],
  })
  refuse(@Acting() caller: Caller, @Param('key') key: string, @Body() body: RefusalReport): Promise<Receipt> {
    return this.uploads.refuse(caller, key, body);
  }

  @Post('skills/:key/rollback')
  @Endpoint({
    name: 'skills.rollback',
    args: ['version'],
    ...INSTALLS,
    summary: "Make a new version with an earlier one's content",
    refuses: ['purged', 'recalled', 'audit_blocked', 'held_by_another'],
  })
  async rollback(
    @Acting() caller: Caller,
    @Param('key') key: string,
    @Body() { version, supersede }: RollbackRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<InstallReceipt> {
    return withStatus(reply, await this.installer.rollback(caller, key, version, supersede));
  }

  @Post('imports')
  @Endpoint({
    name: 'skills.importArchive',
    summary: 'Install every skill and plugin in a zip, .skill or tar.gz archive',
    needs: 'ai_skill.set',
    scoped: true,
    inTeam: true,
    rawBody: MAX_ARCHIVE_BYTES,
    refuses: ['archive_too_large', 'invalid_archive', 'missing_skill_file'],
  })
  @ApiConsumes('application/octet-stream')
  @ApiBody({ description: "The archive's bytes.", schema: { type: 'string', format: 'binary' } })
  import(
    @Acting() caller: Caller,
    @Query() { name = 'archive', force, replaceLatest }: ImportQuery,
    @Req() { body }: FastifyRequest,
  ): Promise<ImportReceipt> {
    return this.importer.import(caller, Buffer.isBuffer(body) ? body : Buffer.alloc(0), {
      name,
      force,
      replaceLatest,
    });
  }

  @Post('audit')
  @Endpoint({
    name: 'org.audit',
    args: ['files'],
    summary: 'Audit files, and store nothing',
    description: "Lint and the rules, under the org's policy. The LLM reviewer is not asked.",
    needs: 'skill.use',
    scoped: true,
    upload: 'skill',
    refuses: UNSOUND_FILES,
  })
  audit(@Acting() caller: Caller, @Body() { files }: FilesRequest): Promise<Audit> {
    return this.installer.audit(caller, decodeUpload(files));
  }
}
