import type { RouteObject } from 'react-router';

export const learnRoutes: RouteObject[] = [{ index: true, lazy: () => import('./learn-page.js') }];
