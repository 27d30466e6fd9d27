import { Feature } from '#libs/infra/platform';
import { LocalModel } from './local-model.js';

@Feature({ providers: [LocalModel] })
export class EmbeddingModule {}
