import { scopeQueryOf } from '#libs/client';
import type { Scope } from '#libs/contracts';

type Query = Record<string, string | number | undefined>;

export function pathWith(path: string, query: Query = {}): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return search ? `${path}?${search}` : path;
}

const scoped =
  (base: string) =>
  ({ key, scope = 'global' }: { key: string; scope?: Scope | null }, query?: Query): string =>
    pathWith(`${base}/${encodeURIComponent(key)}`, { ...scopeQueryOf(scope ?? 'global'), ...query });

/** The pages that other pages link to. A skill's takes `tab`, `version` and `asOf`. */
export const skillPath = scoped('/library');
export const reviewPath = scoped('/review');
export const draftPath = scoped('/drafts');
export const automationPath = (id: string): string => `/automations/${encodeURIComponent(id)}`;
