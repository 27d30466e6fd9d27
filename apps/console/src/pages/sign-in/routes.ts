import type { RouteObject } from 'react-router';

/** Open to anyone. */
export const signInRoutes: RouteObject[] = [
  { path: 'sign-in', lazy: () => import('./sign-in-page.js') },
  { path: 'sign-in/link', lazy: () => import('./link-page.js') },
  { path: 'sign-in/sso/:org', lazy: () => import('./sso-return-page.js') },
];

/** They need a session, and stand outside the shell. */
export const signedInRoutes: RouteObject[] = [{ path: 'cli', lazy: () => import('./cli-page.js') }];

/** Below `/settings`. */
export const memberRoutes: RouteObject[] = [
  { path: 'members', lazy: () => import('./members-page.js') },
  { path: 'sign-in', lazy: () => import('./sso-page.js') },
];
