import type { Scope } from '#libs/shared/contracts';
import { Refusal } from '#libs/shared/kernel';

export const GLOBAL_SCOPE = 'global';

export interface Selection {
  project: string | null;
  profile: string | null;
}

/** The scopes that a caller reads, and the one that it writes to. */
export interface View extends Selection {
  /** The narrowest one. */
  scope: Scope;
  /** Narrowest first, ending with the org's. */
  scopes: Scope[];
  /** The teams whose selections and fixed versions are served, by id. */
  teams: readonly string[];
  /** The one team that the caller acts as: that of its key or link, or the one that it asked for. */
  team?: string;
}

export const UNBOUND: Selection = { project: null, profile: null };

export const isBound = ({ project, profile }: Selection): boolean => project !== null || profile !== null;

export function projectOf(scope: Scope): string | undefined {
  return scope.startsWith('project:') ? scope.slice('project:'.length) : undefined;
}

function scopesOf({ project, profile }: Selection): Scope[] {
  const wider = project ? [`project:${project}`, GLOBAL_SCOPE] : [GLOBAL_SCOPE];
  return profile ? [`profile:${profile}`, ...wider] : wider;
}

export const describeBinding = (binding: Selection): string => scopesOf(binding).slice(0, -1).join(' and ');

/** A bound key has one view. It may name that view, and no other. */
export function resolveView(binding: Selection, asked: Selection, teams?: readonly string[]): View {
  const strays = (['project', 'profile'] as const).some(
    (part) => asked[part] !== null && asked[part] !== binding[part],
  );
  if (isBound(binding) && strays) {
    throw new Refusal(
      'forbidden',
      `This key is bound to ${describeBinding(binding)}. Use another key for other scopes.`,
    );
  }
  return viewOf(isBound(binding) ? binding : asked, teams);
}

export function viewOf({ project, profile }: Selection, teams: readonly string[] = []): View {
  const scopes = scopesOf({ project, profile });
  return { project, profile, scopes, scope: scopes[0] ?? GLOBAL_SCOPE, teams };
}

/** The same teams, in other scopes. */
export const inScopesOf = ({ teams, team }: View, other: View): View => ({
  ...other,
  teams,
  ...(team && { team }),
});

/** The same scopes, as one team alone sees them. */
export function asTeam(view: View, team: string | null | undefined): View {
  const { project, profile, scopes, scope } = view;
  return team ? { project, profile, scopes, scope, teams: [team], team } : view;
}

/** The scope of what is bound to a project, a profile or both. The project comes first. */
export const boundScopeOf = ({ project, profile }: Selection): Scope | null =>
  project ? `project:${project}` : profile && `profile:${profile}`;
