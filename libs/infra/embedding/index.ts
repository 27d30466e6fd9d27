export { EmbeddingModule } from './embedding.module.js';
export { LocalModel, type Urgency } from './local-model.js';
export { MODEL } from './model.js';
export { fetchModel, inspectModel } from './model-files.js';
export { ModelProcess } from './model-process.js';
