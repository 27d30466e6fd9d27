import type { RouteObject } from 'react-router';

export const libraryRoutes: RouteObject[] = [
  { index: true, lazy: () => import('./library-page.js') },
  { path: ':key', lazy: () => import('./skill/skill-page.js') },
  { path: ':key/edit', lazy: () => import('./edit/edit-page.js') },
];
