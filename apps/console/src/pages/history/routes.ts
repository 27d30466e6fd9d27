import type { RouteObject } from 'react-router';

export const historyRoutes: RouteObject[] = [{ index: true, lazy: () => import('./history-page.js') }];
