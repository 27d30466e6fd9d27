import { useParams, useSearchParams } from 'react-router';
import { allPages, scopeQueryOf, type CallOptions, type OrgClient } from '#libs/client';
import type { Permission, Scope, SkillDetail, SkillVersion, VersionQuery } from '#libs/contracts';
import { useOrg, useScope } from '../../../api/org.js';
import { useRead } from '../../../api/reads.js';
import { useCan, useMayActIn, useSession } from '../../../api/session.js';
import { hasCode } from '../receipts.js';
import { useViewScope } from '../view-scope.js';

/** One version's content. `query` reads that same version's files and audit record. */
export interface Shown {
  skill: SkillDetail;
  query: VersionQuery;
}

export interface Subject {
  key: string;
  /** Where the skill lives, which may be wider than the URL's view. */
  scope: Scope;
  /** Null if the skill was removed, or the version purged. */
  shown: Shown | null;
  /** Why nothing is shown. */
  absence?: 'purged' | 'removed';
  /** Newest first. Empty for the past, and for a caller without `history.read`. */
  versions: SkillVersion[];
}

async function readShown(
  org: OrgClient,
  key: string,
  query: VersionQuery,
  options: CallOptions,
): Promise<Shown> {
  try {
    const skill = await org.skills.get(key, query, options);
    return { skill, query: { ...query, version: skill.version } };
  } catch (error) {
    if (!query.scope || !hasCode(error, 'not_found')) throw error;
    return readShown(org, key, { ...query, scope: undefined }, options);
  }
}

/** The skill that the URL names. */
export function useSubject() {
  const { key = '' } = useParams();
  const [params] = useSearchParams();
  const version = Number(params.get('version')) || undefined;
  const asOf = params.get('asOf') || undefined;
  const { project, profile } = useScope();
  const viewScope = useViewScope();
  const hasHistory = useCan('history.read') && !asOf;
  // Two scopes can each have a version of one number, and a link to a version names its own.
  const scope = version && hasHistory ? (project || profile ? viewScope : 'global') : undefined;

  return useRead(['subject', key, version, asOf], async (org, options): Promise<Subject> => {
    const versionsIn = async (client: OrgClient) =>
      hasHistory
        ? (await allPages((page) => client.skills.listVersions(key, page, options))).items.toReversed()
        : [];
    try {
      const shown = await readShown(org, key, { version, asOf, scope }, options);
      const home = shown.skill.scope;
      return { key, scope: home, shown, versions: await versionsIn(org.in(scopeQueryOf(home))) };
    } catch (error) {
      const absence = hasCode(error, 'purged')
        ? 'purged'
        : hasCode(error, 'not_found') && !version
          ? 'removed'
          : null;
      if (!absence || !hasHistory) throw error;
      const versions = await versionsIn(org);
      // The history may be a wider scope's, which only the reading of a version tells.
      const readable = versions.find(({ status }) => status !== 'purged');
      const last =
        readable && viewScope !== 'global'
          ? await org.skills.get(key, { version: readable.version }, options)
          : null;
      return { key, scope: last?.scope ?? viewScope, shown: null, absence, versions };
    }
  });
}

/** The org, seen from the skill's own scope. Every write to the skill goes through it. */
export const useHome = ({ scope }: Subject): OrgClient => useOrg().in(scopeQueryOf(scope));

/** What the caller may do to this skill: nothing in the past, and with a bound key nothing outside its scope. */
export function useMay({ scope }: Subject): (permission: Permission) => boolean {
  const session = useSession();
  const [params] = useSearchParams();
  const isWritable = useMayActIn(scope) && !params.get('asOf');
  return (permission) => isWritable && session.permissions.includes(permission);
}

export function useOutcomes(subject: Subject) {
  const { key, scope } = subject;
  const { outcomes } = useHome(subject);
  return useRead(['skill outcomes', key, scope], (_, options) =>
    allPages((page) => outcomes.list(key, page, options)),
  );
}
