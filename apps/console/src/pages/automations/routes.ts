import type { RouteObject } from 'react-router';

export const automationRoutes: RouteObject[] = [];
