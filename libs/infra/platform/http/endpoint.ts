import { STATUS_CODES } from 'node:http';
import { applyDecorators, HttpCode, type Type } from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import { ApiExtension, ApiOperation, ApiResponse } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import type { Refusal } from '#libs/shared/kernel';
import { ERROR_STATUS, type ErrorCode, type Lane, type Permission } from '#libs/shared/contracts';
import type { DirectHandler } from './direct-routes.js';
import { PROBLEM_TYPE } from './problem.js';

/** Who may call a route. The server refuses to start with an API route that does not say. */
export interface Access {
  /** `public` needs no token, `operator` the operator's, `key` any key; else a key with that permission. */
  needs: Permission | 'public' | 'operator' | 'key';
  /** The operator's token is accepted too. With `needs: 'operator'`, it acts in the org that the path names. */
  orOperator?: boolean;
  /** The route takes `?project=` and `?profile=`. Otherwise it concerns the whole org, and a bound key is refused. */
  scoped?: boolean;
  /** A role in any team that has the permission is admitted too. The handler must then check it for each skill. */
  inTeam?: boolean;
  /** The key may also come as the password of HTTP Basic, and a 401 asks for that. */
  basic?: boolean;
  /** The name of the guard's scheme that admits callers, for routes whose credential is not a key. */
  via?: string;
  /** Which of the org's allowances a request counts against, if not that of ordinary requests. */
  lane?: Lane;
}

/** `heavy` sends skills' files, and `medium` is a list of a whole view or an MCP message. Each has its own line. */
export type Weight = 'heavy' | 'medium';

export interface RouteSettings {
  access?: Access;
  /** Such a request waits for its turn, and gives way to those that have no weight. */
  weight?: Weight;
  /** The JSON body holds a skill's files, and may be as large as they need. */
  upload?: 'skill';
  /** The limit of a JSON body, where that is not 1 MiB. */
  maxJsonBytes?: number;
  /** The body is not parsed: the route gets a Buffer of at most this many bytes. */
  rawBody?: number;
  /** The body is left unread: the route takes it from `request.raw`, and limits it itself. */
  streamsBody?: boolean;
  /** Sends a refusal in another protocol's form, in place of a problem. */
  sendRefusal?: (reply: FastifyReply, refusal: Refusal) => void;
  direct?: DirectHandler;
}

declare module 'fastify' {
  interface FastifyContextConfig extends RouteSettings {}
}

/** How the generated client calls a route. */
export interface ClientCall {
  /**
   * The client's method, and the `operationId`: `automations.runNow`, `org.createKey` or `whoami`. A route that only
   * other programs call, such as git, has none.
   */
  name?: string;
  /**
   * The arguments after those of the path. Default: `['body', 'query']`, as far as the route has them. Name a field to
   * make it an argument of its own. Whatever is not named joins the call's options.
   */
  args?: readonly string[];
  /** How long the client waits, where two minutes are too few. */
  timeoutMs?: number;
}

export interface EndpointOptions extends Access, ClientCall, Omit<RouteSettings, 'access' | 'direct'> {
  summary: string;
  description?: string;
  /** Default: 200. Of several, the lowest is sent unless the handler sets another. */
  status?: number | readonly number[];
  /** The media type of a response that the handler's return type does not describe. */
  produces?: `${string}/${string}`;
  /** The codes that only this route gives. */
  refuses?: readonly ErrorCode[];
  /**
   * The handler is called without Nest's pipeline, which spends a dozen promises on a request. It gets only the
   * reply, validates its own input, and responds with 200.
   */
  direct?: boolean;
}

/** The return type of a handler whose statuses have bodies of different types. */
export type ByStatus<Bodies extends Record<number, object>> = Bodies[keyof Bodies];

export const schemaRef = (name: string) => ({ $ref: `#/components/schemas/${name}` });

export function problemResponse(description: string) {
  return { description, content: { [PROBLEM_TYPE]: { schema: schemaRef('Problem') } } };
}

function describeAccess({ needs, orOperator, via }: Access): string {
  if (via) return `Needs a ${via} token.`;
  if (needs === 'public') return 'Needs no token.';
  if (needs === 'operator') return "Needs the operator's token.";
  return `Needs ${needs === 'key' ? 'any key' : `the permission \`${needs}\``}${orOperator ? ", or the operator's token" : ''}.`;
}

/** Records which handler a route has, under which `npm run generate` files that handler's types. */
const NamesHandler: MethodDecorator = (target, method, descriptor) => {
  ApiExtension('x-handler', `${target.constructor.name}.${String(method)}`)(target, method, descriptor);
};

/**
 * Declares a route's access rule, its documentation and its call in the client. The handler's parameters are the
 * request, and its return type is the response.
 */
export function Endpoint({
  name,
  args,
  timeoutMs,
  summary,
  description,
  status = 200,
  produces,
  refuses = [],
  weight,
  upload,
  maxJsonBytes,
  rawBody,
  streamsBody,
  sendRefusal,
  direct,
  ...access
}: EndpointOptions) {
  const statuses = [status].flat();
  const content = produces && { [produces]: { schema: { type: 'string' } } };
  const successes = statuses.map((status) =>
    ApiResponse({ status, description: STATUS_CODES[status], content }),
  );
  const failures = [...new Set(refuses.map((code) => ERROR_STATUS[code]))].map((status) => {
    const codes = refuses.filter((code) => ERROR_STATUS[code] === status);
    return ApiResponse({ status, ...problemResponse(codes.map((code) => `\`${code}\``).join(', ')) });
  });
  const Configured: MethodDecorator = (target, method, descriptor) => {
    const settings: RouteSettings = {
      access,
      weight,
      upload,
      maxJsonBytes,
      rawBody,
      streamsBody,
      sendRefusal,
    };
    if (direct) settings.direct = { controller: target.constructor as Type, method };
    RouteConfig(settings)(target, method, descriptor);
  };
  return applyDecorators(
    Configured,
    HttpCode(Math.min(...statuses)),
    ApiOperation({
      operationId: name,
      summary,
      description: [description, describeAccess(access)].filter(Boolean).join('\n\n'),
    }),
    ApiExtension('x-access', access),
    ...(name ? [ApiExtension('x-client', { args, timeoutMs })] : []),
    NamesHandler,
    ...successes,
    ...failures,
  );
}
