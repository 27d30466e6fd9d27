import type { Page, Receipt } from './common.js';
import type { ProfileRequest } from './generated/requests.js';

export const PERMISSIONS = [
  'skill.use',
  'ai_skill.get',
  'ai_skill.get.mtd',
  'history.read',
  'ai_skill.set',
  'ai_skill.set.mtd',
  'ai_skill.del',
  'skill.author',
  'run.report',
  'automation.run',
  'eval.record',
  'skill.approve',
  'org.admin',
] as const;
export type Permission = (typeof PERMISSIONS)[number];

export const ROLES = ['owner', 'reviewer', 'author', 'viewer', 'agent', 'member'] as const;
export type Role = (typeof ROLES)[number];

const VIEWER = ['skill.use', 'ai_skill.get', 'ai_skill.get.mtd', 'history.read'] as const;
const AUTHOR = [
  ...VIEWER,
  'ai_skill.set',
  'ai_skill.set.mtd',
  'ai_skill.del',
  'skill.author',
  'run.report',
  'eval.record',
] as const;

export const ROLE_PERMISSIONS: Record<Role, readonly Permission[]> = {
  owner: PERMISSIONS,
  reviewer: [...AUTHOR, 'skill.approve'],
  author: AUTHOR,
  viewer: VIEWER,
  agent: ['skill.use', 'skill.author', 'run.report', 'automation.run'],
  member: ['skill.use', 'run.report'],
};

/** A role that holds in one team: for its skills, and for nothing else in the org. */
export interface TeamMembership {
  team: string;
  role: Role;
}

export interface Org {
  id: string;
  slug: string;
}
export interface OrgPage extends Page<Org> {}

export const DEMO_SLUG_PREFIX = 'skillhive-demo';

/** The console marks such an org on every page. */
export const isDemoOrg = (slug: string): boolean => slug.startsWith(DEMO_SLUG_PREFIX);

export interface CreatedOrg extends Org, Receipt {
  /** An owner's key. It is shown once. */
  apiKey: string;
}

export interface Key {
  id: string;
  name: string;
  /** Null for a key with its own set of permissions. */
  role: Role | null;
  /** Those that hold in the whole org. */
  permissions: Permission[];
  /** Of a team's key: that team, in which alone its `role` holds. */
  team?: string;
  /** The teams of a member, or of a team's key, by id. Absent if there are none. */
  teams?: TeamMembership[];
  project: string | null;
  profile: string | null;
  agentId: string | null;
  /** `key:<id>` or `agent:<agentId>`. Keys that have the same holder share private memory, and no others do. */
  holder: string;
  /** The keys that it took over from by rotation, newest first. Their follows and held versions are its own. */
  predecessors?: string[];
  expiresAt: string | null;
  createdAt: string;
}
export interface KeyPage extends Page<Key> {}

export interface IssuedKey extends Receipt {
  id: string;
  /** Shown once: the server keeps only its hash. */
  apiKey: string;
}

export interface Identity {
  org: Org;
  key: Key;
}

export interface Profile extends Omit<ProfileRequest, 'model'> {
  id: string;
  model: string | null;
}
export interface ProfilePage extends Page<Profile> {}
export interface ProfileReceipt extends Profile, Receipt {}
