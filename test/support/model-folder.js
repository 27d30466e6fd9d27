import { join } from 'node:path';
import envPaths from 'env-paths';

/** The one copy of the embedding model that tests and benchmarks share. `npm run fetch-model` fills it. */
export const MODEL_FOLDER =
  process.env.SKILLHIVE_TEST_MODEL || join(envPaths('skillhive', { suffix: '' }).cache, 'model');
