import * as icons from 'lucide-react';
import type { Permission, Session } from '#libs/shared/contracts';
import { holdsAnywhere, isBound } from '../api/session.js';
import type { AREA_ROUTES } from './routes.js';

/** One entry of the navigation. */
export interface Area {
  path: keyof typeof AREA_ROUTES;
  label: string;
  group: string;
  icon: icons.LucideIcon;
  /** A list is a choice: the area's pages each say which one they need. */
  needs: Permission | Permission[] | 'operator';
  /** What its pages read besides. */
  also?: Permission;
  /** It concerns the whole org, and so is closed to a bound key. */
  wholeOrg?: boolean;
  /** A role in any team will do. */
  inTeam?: boolean;
}

// prettier-ignore
export const AREAS: Area[] = [
  { path: '', label: 'Overview', group: '', icon: icons.LayoutDashboard, needs: 'history.read', wholeOrg: true },
  { path: 'library', label: 'Library', group: '', icon: icons.Library, needs: 'skill.use' },
  { path: 'review', label: 'Review', group: '', icon: icons.ShieldCheck, needs: 'history.read', also: 'skill.use', inTeam: true },
  { path: 'teams', label: 'Teams', group: '', icon: icons.Users, needs: 'ai_skill.get', wholeOrg: true, inTeam: true },
  { path: 'devices', label: 'Devices', group: '', icon: icons.Laptop, needs: 'skill.use' },
  { path: 'history', label: 'History', group: '', icon: icons.History, needs: 'history.read', wholeOrg: true },
  { path: 'report', label: 'Report', group: '', icon: icons.ChartColumn, needs: 'history.read', wholeOrg: true, inTeam: true },
  { path: 'demand', label: 'Demand', group: 'Learning', icon: icons.SearchX, needs: 'history.read', inTeam: true },
  { path: 'drafts', label: 'Drafts', group: 'Learning', icon: icons.FilePen, needs: 'ai_skill.get' },
  { path: 'learn', label: 'Learn', group: 'Learning', icon: icons.BookOpen, needs: 'ai_skill.set' },
  { path: 'curator', label: 'Curator', group: 'Learning', icon: icons.Archive, needs: 'ai_skill.get' },
  { path: 'routing', label: 'Routing', group: 'Learning', icon: icons.Split, needs: 'ai_skill.get', wholeOrg: true },
  { path: 'blueprints', label: 'Blueprints', group: 'Schedules', icon: icons.Boxes, needs: 'ai_skill.get', wholeOrg: true },
  { path: 'automations', label: 'Automations', group: 'Schedules', icon: icons.CalendarClock, needs: 'ai_skill.get' },
  { path: 'settings', label: 'Settings', group: 'Org', icon: icons.Settings, needs: ['skill.use', 'ai_skill.get', 'org.admin'] },
  { path: 'operator', label: 'Operator', group: '', icon: icons.Server, needs: 'operator' },
];

export function mayEnter(session: Session, { needs, also, wholeOrg, inTeam }: Area): boolean {
  if (needs === 'operator') return session.kind === 'operator';
  const holds = (permission: Permission) =>
    inTeam ? holdsAnywhere(session, permission) : session.permissions.includes(permission);
  return [needs].flat().some(holds) && (!also || holds(also)) && !(wholeOrg && isBound(session));
}
