import type { RouteObject } from 'react-router';

export const operatorRoutes: RouteObject[] = [
  { index: true, lazy: () => import('./operator-page.js') },
  { path: 'orgs/:slug', lazy: () => import('./org-page.js') },
];
