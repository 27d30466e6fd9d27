import type { RouteObject } from 'react-router';

export const reviewRoutes: RouteObject[] = [
  { index: true, lazy: () => import('./queue-page.js') },
  { path: ':key', lazy: () => import('./review-page.js') },
];
