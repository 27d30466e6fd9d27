import { Controller, Get, Param, Query, Res } from '@nestjs/common';
import { ApiQuery, ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import type {
  PluginPage,
  SearchPage,
  SkillDetail,
  SkillDiff,
  SkillPage,
  VersionPage,
} from '#libs/shared/contracts';
import { Acting, type Caller } from '#libs/tenancy/orgs';
import {
  Endpoint,
  InputPipe,
  sendDownload,
  variantEtag,
  withJsonHeaders,
  type Json,
} from '#libs/infra/platform';
import { Listings } from '../reading/listings.js';
import { SkillDetails } from '../reading/skill-details.js';
import { SkillQueries } from '../reading/skill-queries.js';
import { VersionQueries } from '../reading/version-queries.js';
import { SkillSearch } from '../search/skill-search.js';
import {
  SkillDetailQuery,
  DiffQuery,
  ListingQuery,
  SkillListQuery,
  SearchQuery,
  VersionListQuery,
  VersionQuery,
} from './requests.js';

const USE = { needs: 'skill.use', scoped: true } as const;
const HISTORY = { needs: 'history.read', scoped: true, inTeam: true } as const;

@ApiTags('Skills')
@Controller('v1/orgs/:org')
export class ReadingController {
  private readonly input = new InputPipe();

  constructor(
    private readonly skills: SkillQueries,
    private readonly details: SkillDetails,
    private readonly versions: VersionQueries,
    private readonly listings: Listings,
    private readonly searches: SkillSearch,
  ) {}

  @Get('skills')
  @Endpoint({ name: 'skills.list', ...USE, summary: 'List skills, and the uploads that were refused' })
  list(@Acting() caller: Caller, @Query() query: SkillListQuery): Promise<SkillPage> {
    return this.skills.list(caller, query);
  }

  @Get('plugins')
  @Endpoint({
    name: 'plugins.list',
    ...USE,
    summary: 'List plugins, and those that were refused',
    description:
      "A plugin's key, such as `plugin:deploy`, works in the routes that read, review and change one skill.",
  })
  plugins(@Acting() caller: Caller, @Query() query: SkillListQuery): Promise<PluginPage> {
    return this.skills.plugins(caller, query);
  }

  @Get('skills/:key')
  @Endpoint({ name: 'skills.get', ...USE, summary: 'Read a skill', refuses: ['purged'], direct: true })
  @ApiQuery({ type: SkillDetailQuery })
  async get(reply: FastifyReply): Promise<Json<SkillDetail>> {
    const { caller, params, query: asked } = reply.request;
    if (!caller) throw new Error('This route admits callers who belong to no org.');
    const { key } = params as { key: string };
    const query = (await this.input.transform(asked, {
      type: 'query',
      metatype: SkillDetailQuery,
    })) as SkillDetailQuery;
    return withJsonHeaders(reply, await this.details.read(caller, key, query));
  }

  @Get('skills/:key/files/*')
  @Endpoint({
    name: 'skills.getFile',
    weight: 'heavy',
    ...USE,
    summary: 'Download a file as it was uploaded',
    produces: 'application/octet-stream',
    refuses: ['purged'],
  })
  async file(
    @Acting() caller: Caller,
    @Param('key') key: string,
    @Param('*') path: string,
    @Query() query: VersionQuery,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const { file, tag } = await this.skills.file(caller, key, path, query);
    await sendDownload(reply.header('etag', variantEtag(tag, file.sha256)), file);
  }

  @Get('skills/:key/versions')
  @Endpoint({ name: 'skills.listVersions', ...HISTORY, summary: "List a skill's versions, oldest first" })
  history(
    @Acting() caller: Caller,
    @Param('key') key: string,
    @Query() query: VersionListQuery,
  ): Promise<VersionPage> {
    return this.versions.list(caller, key, query);
  }

  @Get('skills/:key/diff')
  @Endpoint({ name: 'skills.diff', ...HISTORY, summary: 'Compare two versions', refuses: ['purged'] })
  diff(@Acting() caller: Caller, @Param('key') key: string, @Query() query: DiffQuery): Promise<SkillDiff> {
    return this.versions.diff(caller, key, query);
  }

  @Get('listing')
  @Endpoint({
    name: 'skills.listing',
    weight: 'medium',
    ...USE,
    summary: 'List the served skills for a system prompt, within a budget',
    produces: 'text/plain',
  })
  async listing(@Acting() caller: Caller, @Query() query: ListingQuery): Promise<string> {
    return (await this.listings.deliver(caller, query)).text;
  }

  @Get('search')
  @Endpoint({
    name: 'skills.search',
    ...USE,
    summary: 'Search the served skills by name, description and body, best first',
  })
  search(@Acting() caller: Caller, @Query() query: SearchQuery): Promise<SearchPage> {
    return this.searches.page(caller, query);
  }
}
