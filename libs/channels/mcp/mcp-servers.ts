import { Injectable } from '@nestjs/common';
import {
  McpServer,
  ProtocolError,
  ProtocolErrorCode,
  type CallToolResult,
} from '@modelcontextprotocol/server';
import {
  SKILLS_EXTENSION_ID,
  SKILLS_GET_METHOD,
  SKILLS_LIST_METHOD,
} from '@modelcontextprotocol/server/ext/skills';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/server/validators/ajv';
import { z } from 'zod';
import { ERROR_STATUS } from '#libs/shared/contracts';
import type { Refusal } from '#libs/shared/kernel';
import { OrgSettings, type Caller } from '#libs/tenancy/orgs';
import { VERSION } from '#libs/infra/platform';
import { ToolRegistry } from '#libs/library/tools';
import type { JsonSplice } from './json-splice.js';
import { SkillEntries } from './skill-entries.js';
import { SkillPrompts } from './skill-prompts.js';
import { FILE_TEMPLATE, SkillResources } from './skill-resources.js';

/** No stream is kept open to announce a change. */
const SILENT = { listChanged: false };

/** A recall must count at once, and each caller has a view of its own. The SDK adds the same to its own methods. */
const UNCACHED = { ttlMs: 0, cacheScope: 'private' };

const LIST_SKILLS = { params: z.object({ cursor: z.string().optional() }) };
const GET_SKILL = { params: z.object({ uri: z.string() }) };

const OPTIONS = {
  capabilities: {
    tools: SILENT,
    prompts: SILENT,
    resources: SILENT,
    extensions: { [SKILLS_EXTENSION_ID]: {} },
  },
  instructions:
    "This server holds your organisation's approved skills: procedures for tasks that come up again. Before you " +
    'start a task, call search_skills with a few words about it. If a skill fits, call read_skill and follow it. ' +
    'Read a skill afresh each time, as it may have been changed or withdrawn. Its scripts are not on your disk. ' +
    'If you have report_run, call it once when the task is over, to say how it went.',
  // The default makes a new validator for each server, and so for each request.
  jsonSchemaValidator: new AjvJsonSchemaValidator(),
};

/** Makes any failure fit to show, as the SDK would otherwise send an internal error's own message. */
export type ToRefusal = (error: unknown) => Refusal;

/** A server for one request and one caller. No session is kept, so any node can answer the next. */
@Injectable()
export class McpServers {
  constructor(
    private readonly tools: ToolRegistry,
    private readonly prompts: SkillPrompts,
    private readonly resources: SkillResources,
    private readonly entries: SkillEntries,
    private readonly settings: OrgSettings,
  ) {}

  async create(caller: Caller, toRefusal: ToRefusal, splice: JsonSplice): Promise<McpServer> {
    const features = await this.settings.features(caller);
    const offersSkills = features.isOn('ENABLE_SKILLS');
    const guarded = async <Result>(work: () => Promise<Result>): Promise<Result> => {
      try {
        features.assertEnabled('ENABLE_SKILLS');
        return await work();
      } catch (error) {
        const { code, message } = toRefusal(error);
        const rpcCode =
          ERROR_STATUS[code] < 500 ? ProtocolErrorCode.InvalidParams : ProtocolErrorCode.InternalError;
        throw new ProtocolError(rpcCode, message, { code });
      }
    };

    const list = async (source: SkillPrompts | SkillResources | SkillEntries, cursor: string | undefined) => {
      if (!offersSkills) return { items: [], nextCursor: undefined };
      const { items, nextCursor } = await guarded(() => source.list(caller, cursor));
      return { items: splice.standIn(items), nextCursor };
    };

    // What is on offer depends on the caller, so the handlers are set on the low-level server.
    const mcp = new McpServer({ name: 'skillhive', version: VERSION }, OPTIONS);
    const { server } = mcp;
    server.setRequestHandler('tools/list', async () => ({
      tools: (await this.tools.list(caller)).map(({ readOnly, inputSchema, ...tool }) => ({
        ...tool,
        inputSchema: { ...inputSchema, type: 'object' as const },
        annotations: { readOnlyHint: readOnly, openWorldHint: false },
      })),
    }));
    server.setRequestHandler('tools/call', ({ params }) =>
      this.call(caller, params.name, params.arguments, toRefusal),
    );
    server.setRequestHandler('prompts/list', async ({ params }) => {
      const { items, nextCursor } = await list(this.prompts, params?.cursor);
      return { prompts: items, nextCursor };
    });
    server.setRequestHandler('prompts/get', ({ params }) =>
      guarded(() => this.prompts.get(caller, params.name, params.arguments)),
    );
    server.setRequestHandler('resources/list', async ({ params }) => {
      const { items, nextCursor } = await list(this.resources, params?.cursor);
      return { resources: items, nextCursor };
    });
    server.setRequestHandler('resources/templates/list', () => ({
      resourceTemplates: offersSkills ? [FILE_TEMPLATE] : [],
    }));
    server.setRequestHandler('resources/read', ({ params }) =>
      guarded(() => this.resources.read(caller, params.uri)),
    );
    server.setRequestHandler(SKILLS_LIST_METHOD, LIST_SKILLS, async ({ cursor }) => {
      const { items, nextCursor } = await list(this.entries, cursor);
      return { skills: items, nextCursor, ...UNCACHED };
    });
    server.setRequestHandler(SKILLS_GET_METHOD, GET_SKILL, async ({ uri }) => ({
      ...(await guarded(() => this.entries.get(caller, uri))),
      ...UNCACHED,
    }));
    return mcp;
  }

  /** A tool's failure is a result, so that the model reads it and can fix its call. */
  private async call(
    caller: Caller,
    name: string,
    input: unknown,
    toRefusal: ToRefusal,
  ): Promise<CallToolResult> {
    try {
      return { content: [{ type: 'text', text: (await this.tools.call(caller, name, input, 'mcp')).text }] };
    } catch (error) {
      const { code, message } = toRefusal(error);
      return { isError: true, content: [{ type: 'text', text: `${code}: ${message}` }] };
    }
  }
}
