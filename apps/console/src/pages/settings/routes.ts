import type { RouteObject } from 'react-router';
import { memberRoutes } from '../sign-in/routes.js';

export const settingsRoutes: RouteObject[] = [
  {
    lazy: () => import('./settings-layout.js'),
    children: [
      { index: true, element: null },
      { path: 'connect', lazy: () => import('./connect-page.js') },
      ...memberRoutes,
    ],
  },
];
