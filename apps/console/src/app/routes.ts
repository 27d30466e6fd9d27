import type { RouteObject } from 'react-router';

/** Open to anyone. */
export const SIGN_IN_ROUTES: RouteObject[] = [
  { path: 'sign-in', lazy: () => import('../pages/sign-in/sign-in-page.js') },
  { path: 'sign-in/link', lazy: () => import('../pages/sign-in/link-page.js') },
  { path: 'sign-in/sso/:org', lazy: () => import('../pages/sign-in/sso-return-page.js') },
  { path: 'authorize', lazy: () => import('../pages/sign-in/consent-page.js') },
];

/** They need a session, and stand outside the shell. */
export const SIGNED_IN_ROUTES: RouteObject[] = [
  { path: 'cli', lazy: () => import('../pages/sign-in/cli-page.js') },
];

/** The pages below each area's path. */
export const AREA_ROUTES = {
  '': [{ index: true, lazy: () => import('../pages/overview/overview-page.js') }],
  library: [
    { index: true, lazy: () => import('../pages/library/library-page.js') },
    { path: ':key', lazy: () => import('../pages/library/skill/skill-page.js') },
    { path: ':key/edit', lazy: () => import('../pages/library/edit/edit-page.js') },
  ],
  review: [
    { index: true, lazy: () => import('../pages/review/queue-page.js') },
    { path: ':key', lazy: () => import('../pages/review/review-page.js') },
  ],
  teams: [
    { index: true, lazy: () => import('../pages/teams/teams-page.js') },
    { path: ':id', lazy: () => import('../pages/teams/team-page.js') },
  ],
  devices: [
    { index: true, lazy: () => import('../pages/devices/devices-page.js') },
    { path: ':id', lazy: () => import('../pages/devices/device-page.js') },
  ],
  history: [{ index: true, lazy: () => import('../pages/history/history-page.js') }],
  demand: [{ index: true, lazy: () => import('../pages/demand/demand-page.js') }],
  report: [{ index: true, lazy: () => import('../pages/report/report-page.js') }],
  drafts: [
    { index: true, lazy: () => import('../pages/drafts/drafts-page.js') },
    { path: ':key', lazy: () => import('../pages/drafts/draft-page.js') },
  ],
  learn: [{ index: true, lazy: () => import('../pages/learn/learn-page.js') }],
  curator: [{ index: true, lazy: () => import('../pages/curator/curator-page.js') }],
  routing: [{ index: true, lazy: () => import('../pages/routing/routing-page.js') }],
  blueprints: [
    { index: true, lazy: () => import('../pages/blueprints/blueprints-page.js') },
    { path: ':id', lazy: () => import('../pages/blueprints/blueprint-page.js') },
  ],
  automations: [
    { index: true, lazy: () => import('../pages/automations/automations-page.js') },
    { path: ':id', lazy: () => import('../pages/automations/automation-page.js') },
  ],
  settings: [
    {
      lazy: () => import('../pages/settings/settings-layout.js'),
      children: [
        { index: true, element: null },
        { path: 'connect', lazy: () => import('../pages/settings/connect-page.js') },
        { path: 'keys', lazy: () => import('../pages/settings/keys-page.js') },
        { path: 'links', lazy: () => import('../pages/settings/links-page.js') },
        { path: 'projects', lazy: () => import('../pages/settings/projects-page.js') },
        { path: 'projects/:id', lazy: () => import('../pages/settings/project-page.js') },
        { path: 'profiles', lazy: () => import('../pages/settings/profiles-page.js') },
        { path: 'sources', lazy: () => import('../pages/settings/sources-page.js') },
        { path: 'policy', lazy: () => import('../pages/settings/policy-page.js') },
        { path: 'learning', lazy: () => import('../pages/settings/learning-page.js') },
        { path: 'providers', lazy: () => import('../pages/settings/providers-page.js') },
        { path: 'webhooks', lazy: () => import('../pages/settings/webhooks-page.js') },
        { path: 'limits', lazy: () => import('../pages/settings/limits-page.js') },
        { path: 'flags', lazy: () => import('../pages/settings/flags-page.js') },
        { path: 'read-models', lazy: () => import('../pages/settings/read-models-page.js') },
        { path: 'webhooks/:id', lazy: () => import('../pages/settings/webhook-page.js') },
        { path: 'members', lazy: () => import('../pages/sign-in/members-page.js') },
        { path: 'sign-in', lazy: () => import('../pages/sign-in/sso-page.js') },
      ],
    },
  ],
  operator: [
    { index: true, lazy: () => import('../pages/operator/operator-page.js') },
    { path: 'orgs/:slug', lazy: () => import('../pages/operator/org-page.js') },
  ],
} satisfies Record<string, RouteObject[]>;
