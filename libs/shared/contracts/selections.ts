import type { TeamMembership } from './access.js';
import type { ExactVersion, Page, Receipt, VersionAddress } from './common.js';
import type { Arm } from './rollouts.js';
import type { Attribution, FixedAt, SkillOwner } from './skills.js';

/** Who has a selection or a fixed version: `team:<id>`, `project:<name>` or `everyone`. */
export type SelectionHolder = string;

export const EVERYONE = 'everyone';
export const teamHolder = (team: string): SelectionHolder => `team:${team}`;
export const projectHolder = (project: string): SelectionHolder => `project:${project}`;

/** As it stands in a sentence: "the team payments". */
export const describeHolder = (holder: SelectionHolder): string =>
  holder === EVERYONE ? holder : `the ${holder.replace(':', ' ')}`;

export const describeFixed = (version: number, { by, latest }: FixedAt): string =>
  `${describeHolder(by)} stays at version ${version}${latest === version ? '' : `, and the latest is ${latest}`}`;

/** The fixed version that the header of a `read_skill` text names, if any. */
export function fixedVersionIn(text: string): number | undefined {
  const [header = ''] = text.split('\n\n', 1);
  const version = /^fixed: the \w+ \S+ stays at version (\d{1,9})/m.exec(header)?.[1];
  return version === undefined ? undefined : Number(version);
}

/** Each of these is for one holder. */
export const MAX_SELECTORS = 1000;
export const MAX_GLOBS = 100;
export const MAX_FIXED_VERSIONS = 200;

export interface Selector {
  kind: 'key' | 'tag' | 'owner' | 'plugin';
  /** Without the prefix, and in lower case. */
  value: string;
  /** It has a `*`, which stands for any run of characters. */
  isGlob: boolean;
}

const NAME_OR_GLOB = /^[a-z0-9*][a-z0-9._*-]{0,63}$/i;
const SELECTOR_VALUES = {
  key: NAME_OR_GLOB,
  plugin: NAME_OR_GLOB,
  owner: NAME_OR_GLOB,
  tag: /^(?!\s)[^\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]{1,128}(?<!\s)$/u,
};

export const SELECTOR_FORMS = 'a key, a glob of keys such as pay-*, tag:<tag>, owner:<team> or plugin:<name>';

/** Undefined for text that is no selector. */
export function parseSelector(text: string): Selector | undefined {
  const prefix = (['tag', 'owner', 'plugin'] as const).find((each) => text.startsWith(`${each}:`));
  const kind = prefix ?? 'key';
  const value = prefix ? text.slice(prefix.length + 1) : text;
  if (!SELECTOR_VALUES[kind].test(value)) return undefined;
  return { kind, value: value.toLowerCase(), isGlob: value.includes('*') };
}

export interface SkillSelection {
  /** Null is no selection, which narrows nothing. An empty list selects nothing. */
  include: string[] | null;
  /** By key, the version to stay at. One that has ended stays here until it is taken out. */
  versions: Record<string, number>;
}

export interface ProjectSelection extends SkillSelection {
  id: string;
}
export interface ProjectReceipt extends ProjectSelection, Receipt {}

export interface Project extends ProjectSelection {
  /** How many skills the project holds or switches off. */
  skills: number;
}
export interface ProjectPage extends Page<Project> {}

/** What is added to every selection. It narrows nothing by itself. */
export interface EveryoneSelection {
  include: string[];
}
export interface EveryoneReceipt extends EveryoneSelection, Receipt {}

/** Why a fixed version is no longer served. `superseded`: it was rolled back, and a recall then passed over it. */
export type FixedVersionEnd = 'recalled' | 'purged' | 'blocked' | 'rejected' | 'superseded' | 'removed';

export interface FixedVersion extends VersionAddress {
  holder: SelectionHolder;
  fixedBy: string;
  fixedAt: string;
  /** The version that the others get. Null if there is none. */
  latest: number | null;
  /** How many approved versions are newer. 0 once it has ended. */
  behind: number;
  /** When the first of those was approved. */
  behindSince: string | null;
  /** Null while it holds. Afterwards the holder gets what the others get. */
  ended: FixedVersionEnd | null;
}
export interface FixedVersionPage extends Page<FixedVersion> {}

export interface SelectedBy {
  holder: SelectionHolder;
  selector: string;
  /** Who added that selector, and when. */
  addedBy: string;
  addedAt: string;
}

export interface ServedItem extends ExactVersion, Attribution {
  /**
   * `library`: no selection applied. `selected`: see `selectedBy`. `scope`: the project or profile holds it itself.
   * `own_write`: their own agent wrote it, and it is served to them while it is held.
   */
  reason: 'library' | 'selected' | 'scope' | 'own_write';
  /** The first selector that matched, of each holder that has one. */
  selectedBy: SelectedBy[];
  fixed: Pick<FixedVersion, 'holder' | 'fixedBy' | 'fixedAt' | 'latest'> | null;
  /** Absent unless a rollout chose the version. */
  rollout?: { id: string; percent: number; arm: Arm };
  owner: SkillOwner | null;
}

/** What one person, key or team was served at one position. Plugins are among the items. */
export interface ServedReport extends Page<ServedItem> {
  /** The id of the member or key. Null for a team, and for an agent or a person alone. */
  actor: string | null;
  position: number;
  /** The time that was asked about, or that of the position. */
  at: string;
  /** False if they could not use skills then, as before a first sign-in or after a revocation. */
  hadAccess: boolean;
  /** False if their groups of that time are gone, as after an erasure. Some of their teams may then be missing. */
  complete: boolean;
  teams: TeamMembership[];
  project: string | null;
  profile: string | null;
  /** Whose selections applied. Empty if they were served the whole library. */
  selections: SelectionHolder[];
  /** The items on all pages. */
  total: number;
}

/** The ids of everyone whom a report names, with repeats. */
export const actorsIn = ({ actor, items }: ServedReport): string[] =>
  [
    actor,
    ...items.flatMap(({ submittedBy, decidedBy, fixed, selectedBy }) => [
      submittedBy,
      decidedBy,
      fixed?.fixedBy,
      ...selectedBy.map(({ addedBy }) => addedBy),
    ]),
  ].filter((id) => typeof id === 'string');
