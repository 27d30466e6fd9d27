import { VIEW_PATHS, type McpEndpoint } from '#libs/shared/contracts';

const NAME = '[A-Za-z0-9][\\w.-]{0,63}';
const PATH = new RegExp(
  `^/v1/orgs/(?<org>${NAME})(?<view>/projects/(?<project>${NAME})|/profiles/(?<profile>${NAME}))?/${VIEW_PATHS.mcp}/?$`,
);

export const pathOf = (url: string): string => url.split('?', 1)[0] ?? '';

/** The MCP endpoint that a URL's path names, whether or not its org exists. A query is no part of it. */
export function endpointAt(url: string): McpEndpoint | undefined {
  const { org, view = '', project = null, profile = null } = PATH.exec(pathOf(url))?.groups ?? {};
  if (!org) return undefined;
  const slug = org.toLowerCase();
  return { path: `/v1/orgs/${slug}${view}/${VIEW_PATHS.mcp}`, org: slug, project, profile };
}

/** The endpoint that a `resource` parameter names (RFC 8707), if it is one of this server. */
export function endpointOfResource(resource: string, issuer: string): McpEndpoint | undefined {
  const url = URL.parse(resource);
  return url?.origin === issuer && !url.hash ? endpointAt(url.pathname) : undefined;
}
