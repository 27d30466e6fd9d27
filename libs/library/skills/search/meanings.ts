import { Injectable } from '@nestjs/common';
import { isEnglish, NO_VECTORS, type VectorOf } from '#libs/formats/search';
import { summaryOf } from '#libs/formats/skill-format';
import type { Head } from '#libs/infra/event-store';
import { Embeddings } from './embeddings.js';
import type { Servable } from './org-index.js';

/**
 * The vectors by which texts are compared with each other. A similarity is held against fixed bars, so they come
 * only from the server's own model, whose scale is known, and only for English. Other texts go by their words.
 */
@Injectable()
export class Meanings {
  constructor(private readonly embeddings: Embeddings) {}

  /** For these texts, and for the summaries of those of the skills that have stored vectors. */
  async of(head: Head, texts: readonly string[], skills: readonly Servable[] = []): Promise<VectorOf> {
    const { isLocal, vectors } = await this.embeddings.ofSkills(head, skills);
    if (!isLocal) return NO_VECTORS;
    const known = new Map<string, Float32Array | undefined>();
    skills.forEach(({ revision }, at) => {
      const vector = vectors[at]?.[0];
      if (vector) known.set(summaryOf(revision.manifest), vector);
    });
    const missing = [...new Set(texts)].filter((text) => !known.has(text));
    const embedded = await this.embeddings.embed(head, missing, { localOnly: true });
    missing.forEach((text, at) => known.set(text, embedded?.vectors[at]));
    return (text) => (known.get(text) && text.trim() && isEnglish(text) ? known.get(text) : undefined);
  }
}
