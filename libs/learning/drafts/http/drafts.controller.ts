import { Body, Controller, Delete, Get, Param, Post, Put, Query, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import type {
  DraftDetail,
  DraftPage,
  DraftReceipt,
  InstallReceipt,
  Receipt,
  SynthesisReport,
} from '#libs/shared/contracts';
import { Acting, type Caller } from '#libs/tenancy/orgs';
import { Endpoint, PageQuery, sendDownload, variantEtag } from '#libs/infra/platform';
import { withStatus } from '#libs/library/skills';
import { DraftCommands, tagOfDraft } from '../draft-commands.js';
import { DraftQueries } from '../draft-queries.js';
import { DraftReadModel } from '../draft-read-model.js';
import { DraftEdit, GenerateRequest, PublishRequest } from './requests.js';
import { Synthesis } from '../synthesis/synthesis.js';

const READS = { needs: 'ai_skill.get', scoped: true } as const;
const WRITES = { needs: 'ai_skill.set', scoped: true } as const;

@ApiTags('Drafts')
@Controller('v1/orgs/:org/drafts')
export class DraftsController {
  constructor(
    private readonly synthesis: Synthesis,
    private readonly queries: DraftQueries,
    private readonly commands: DraftCommands,
    private readonly readModel: DraftReadModel,
  ) {}

  @Post('generate')
  @Endpoint({
    name: 'drafts.generate',
    ...WRITES,
    summary: "Draft skills from an agent's newest runs",
    description: 'It responds when the pass has ended, with the reason for each run that it skipped.',
    refuses: ['feature_disabled'],
  })
  generate(@Acting() caller: Caller, @Body() body: GenerateRequest): Promise<SynthesisReport> {
    return this.synthesis.generate(caller, body);
  }

  @Get()
  @Endpoint({
    name: 'drafts.list',
    ...READS,
    summary: 'List the drafts, those that the most people needed first',
    description: 'Those of the whole org, unless a scope is given.',
  })
  list(@Acting() caller: Caller, @Query() page: PageQuery): Promise<DraftPage> {
    return this.queries.page(caller, page);
  }

  @Get(':key')
  @Endpoint({ name: 'drafts.get', ...READS, summary: 'Read a draft, with what it resembles' })
  async get(
    @Acting() caller: Caller,
    @Param('key') key: string,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<DraftDetail> {
    const draft = await this.queries.get(caller, key);
    void reply.header('etag', variantEtag(tagOfDraft(draft.bundleHash), JSON.stringify(draft)));
    return draft;
  }

  @Get(':key/files/*')
  @Endpoint({
    name: 'drafts.file',
    ...READS,
    summary: "Download a draft's file",
    produces: 'application/octet-stream',
  })
  async file(
    @Acting() caller: Caller,
    @Param('key') key: string,
    @Param('*') path: string,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    await sendDownload(reply, await this.queries.file(caller, key, path));
  }

  @Put(':key')
  @Endpoint({
    name: 'drafts.edit',
    ...WRITES,
    summary: 'Edit a draft, and audit it again',
    description: 'It takes one of `body`, `content` and `files`. A refused edit changes nothing.',
    upload: 'skill',
    refuses: ['audit_blocked', 'parse_error', 'missing_description', 'empty_body', 'skill_too_large'],
  })
  async edit(
    @Acting() caller: Caller,
    @Param('key') key: string,
    @Body() body: DraftEdit,
  ): Promise<DraftReceipt> {
    // The text is read afterwards, so that the reply kept for an Idempotency-Key holds none of it.
    const receipt = await this.commands.edit(caller, key, body);
    const head = await this.readModel.headOf(caller.orgId);
    return { ...(await this.queries.get({ ...caller, head }, key)), ...receipt };
  }

  @Post(':key/publish')
  @Endpoint({
    name: 'drafts.publish',
    ...WRITES,
    summary: 'Install a draft as a skill',
    description: 'The draft goes once the install succeeds. It stays if that is refused, or held with 202.',
    status: [200, 201, 202],
    refuses: ['source_conflict', 'stale_digest', 'draft_incomplete', 'recalled', 'audit_blocked'],
  })
  async publish(
    @Acting() caller: Caller,
    @Param('key') key: string,
    @Body() body: PublishRequest,
    @Query() query: PublishRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<InstallReceipt> {
    const request = {
      force: body.force ?? query.force,
      to: body.to ?? query.to,
      acceptIncomplete: body.acceptIncomplete ?? query.acceptIncomplete,
    };
    return withStatus(reply, await this.commands.publish(caller, key, request));
  }

  @Delete(':key')
  @Endpoint({ name: 'drafts.remove', ...WRITES, summary: 'Delete a draft, and erase its text' })
  delete(@Acting() caller: Caller, @Param('key') key: string): Promise<Receipt> {
    return this.commands.delete(caller, key);
  }
}
