import type { RouteObject } from 'react-router';

export const routingRoutes: RouteObject[] = [];
