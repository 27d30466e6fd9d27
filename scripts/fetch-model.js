// Downloads the embedding model into a folder: by default the one that the tests and the benchmarks read.
import { resolve } from 'node:path';
import { fetchModel } from '../dist/libs/infra/embedding/index.js';
import { Config } from '../dist/libs/infra/platform/index.js';
import { MODEL_FOLDER } from '../test/support/model-folder.js';

const folder = resolve(process.argv[2] ?? MODEL_FOLDER);
await fetchModel(folder, new Config(process.env));
console.log(`The embedding model is in ${folder}.`);
