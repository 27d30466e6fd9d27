import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { MODEL, ModelProcess } from '../../dist/libs/infra/embedding/index.js';
import { MODEL_FOLDER } from '../../test/support/model-folder.js';

export const HAS_MODEL = existsSync(join(MODEL_FOLDER, MODEL.files.weights.path));

/** A look-up of these texts' vectors by the server's own model, or nothing if it has not been fetched. */
export async function vectorsOf(texts) {
  if (!HAS_MODEL) return void console.log('Measuring words alone. `npm run fetch-model` adds meaning.');
  const distinct = [...new Set(texts)];
  const model = new ModelProcess(MODEL_FOLDER);
  const vectors = await model.embed(distinct).finally(() => model.end());
  const byText = new Map(distinct.map((text, at) => [text, vectors[at]]));
  return (text) => byText.get(text);
}
