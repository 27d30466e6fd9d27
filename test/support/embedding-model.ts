import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { LocalModel, MODEL } from '#libs/infra/embedding';
import { eventually } from './http.js';
import { MODEL_FOLDER } from './model-folder.js';
import { startOwnServer, type TestServer } from './server.js';

export { MODEL_FOLDER };

/** For tests that run the real model. They are skipped until `npm run fetch-model` has downloaded it. */
export const describeWithModel = existsSync(join(MODEL_FOLDER, MODEL.files.weights.path))
  ? describe
  : describe.skip;

/** A server of its own whose model is ready. `org.drain()` embeds an org's skills. */
export async function serverWithModel(
  options: Parameters<typeof startOwnServer>[0] = {},
): Promise<TestServer> {
  const env = { SKILLHIVE_EMBEDDING_MODEL: MODEL_FOLDER, ...options.env };
  const server = await startOwnServer({ ...options, env });
  await eventually(async () => expect(await server.app.get(LocalModel).state()).toBe('ready'));
  return server;
}
