import type { RouteObject } from 'react-router';

export const curatorRoutes: RouteObject[] = [{ index: true, lazy: () => import('./curator-page.js') }];
