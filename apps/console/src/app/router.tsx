import { createBrowserRouter } from 'react-router';
import { signedInRoutes, signInRoutes } from '../pages/sign-in/routes.js';
import { AREAS } from './areas.js';
import { AreaGuard, Crashed, NotFound, SignedIn } from './guards.js';
import { Shell } from './shell.js';

const areaRoutes = AREAS.map((area) => ({
  path: area.path,
  element: <AreaGuard area={area} />,
  children: area.routes,
}));

export const router = createBrowserRouter(
  [
    {
      errorElement: <Crashed />,
      hydrateFallbackElement: <div role="status" aria-label="Loading" aria-busy />,
      children: [
        ...signInRoutes,
        {
          element: <SignedIn />,
          children: [
            ...signedInRoutes,
            {
              element: <Shell />,
              children: [
                {
                  errorElement: <Crashed />,
                  children: [...areaRoutes, { path: '*', element: <NotFound /> }],
                },
              ],
            },
          ],
        },
      ],
    },
  ],
  { basename: '/manage' },
);
