import type { RouteObject } from 'react-router';

export const automationRoutes: RouteObject[] = [
  { index: true, lazy: () => import('./automations-page.js') },
  { path: ':id', lazy: () => import('./automation-page.js') },
];
