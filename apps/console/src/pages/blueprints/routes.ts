import type { RouteObject } from 'react-router';

export const blueprintRoutes: RouteObject[] = [
  { index: true, lazy: () => import('./blueprints-page.js') },
  { path: ':id', lazy: () => import('./blueprint-page.js') },
];
