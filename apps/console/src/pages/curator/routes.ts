import type { RouteObject } from 'react-router';

export const curatorRoutes: RouteObject[] = [];
