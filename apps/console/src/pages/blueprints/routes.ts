import type { RouteObject } from 'react-router';

export const blueprintRoutes: RouteObject[] = [];
