import { scopeQueryOf } from '#libs/shared/client';
import type { Scope, ScopeQuery } from '#libs/shared/contracts';

type Query = Record<string, string | number | undefined>;

export function pathWith(path: string, query: Query = {}): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return search ? `${path}?${search}` : path;
}

/** The narrowest scope of a view, where its writes land. */
export const scopeOfView = ({ project, profile }: ScopeQuery): Scope =>
  profile ? `profile:${profile}` : project ? `project:${project}` : 'global';

/** What a link carries beside the key and its scope. */
export interface Place {
  /** The view that the reader comes from. It is kept if the scope is part of it. */
  view?: ScopeQuery;
  version?: number;
  asOf?: string | number;
  tab?: string;
  of?: number;
  since?: number;
  result?: number;
}

/** `project` and `profile` name the view, and `scope` is added if a wider scope of that view is meant. */
function queryOf(scope: Scope, { view = {}, ...rest }: Place): Query {
  const { project, profile } = view;
  const isInView = [scopeOfView({ project }), scopeOfView({ profile }), 'global'].includes(scope);
  if (!isInView) return { ...scopeQueryOf(scope), ...rest };
  return { project, profile, scope: scope === scopeOfView(view) ? undefined : scope, ...rest };
}

const scoped =
  (base: string, page = '') =>
  ({ key, scope }: { key: string; scope: Scope | null }, place: Place = {}): string =>
    pathWith(`${base}/${encodeURIComponent(key)}${page}`, queryOf(scope ?? 'global', place));

/** Each scope has its own versions of a key, so every link names one. `useSkillAddress` reads them back. */
export const skillPath = scoped('/library');
export const editPath = scoped('/library', '/edit');
export const reviewPath = scoped('/review');
export const draftPath = scoped('/drafts');
export const teamPath = (id: string, tab?: string): string =>
  pathWith(`/teams/${encodeURIComponent(id)}`, { tab });
export const servedPath = (subject: Partial<Record<'member' | 'key' | 'team', string>>): string =>
  pathWith('/history', { tab: 'served', ...subject });
export const projectPath = (id: string, tab?: string): string =>
  pathWith(`/settings/projects/${encodeURIComponent(id)}`, { tab });
export const devicePath = (id: string): string => `/devices/${encodeURIComponent(id)}`;
export const automationPath = (id: string): string => `/automations/${encodeURIComponent(id)}`;
