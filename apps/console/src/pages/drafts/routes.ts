import type { RouteObject } from 'react-router';

export const draftRoutes: RouteObject[] = [];
