import type { RouteObject } from 'react-router';

export const learnRoutes: RouteObject[] = [];
