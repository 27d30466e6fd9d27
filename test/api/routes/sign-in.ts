import type { Feature } from './feature.js';

export default { routes: {}, fill: async () => {} } satisfies Feature;
