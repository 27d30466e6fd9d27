import type { RouteObject } from 'react-router';

export const draftRoutes: RouteObject[] = [
  { index: true, lazy: () => import('./drafts-page.js') },
  { path: ':key', lazy: () => import('./draft-page.js') },
];
