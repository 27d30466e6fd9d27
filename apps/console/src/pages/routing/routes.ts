import type { RouteObject } from 'react-router';

export const routingRoutes: RouteObject[] = [{ index: true, lazy: () => import('./routing-page.js') }];
