import type { RouteObject } from 'react-router';

/** Open to anyone. */
export const signInRoutes: RouteObject[] = [];

/** They need a session, and stand outside the shell. */
export const signedInRoutes: RouteObject[] = [];

/** Below `/settings`. */
export const memberRoutes: RouteObject[] = [];
