import { Injectable } from '@nestjs/common';
import type { Head } from '#libs/infra/event-store';
import { Embeddings } from '#libs/library/skills';
import type { Meaning } from './domain/request.js';

/** As a row holds a meaning. The model is empty if the worker had none. */
export interface StoredMeaning {
  model: string | null;
  vector: Buffer | null;
}

const IN_A_JOB = { background: true, localOnly: true };

/** A copy, since the driver's buffers are not aligned. */
export const meaningIn = ({ model, vector }: StoredMeaning): Meaning | undefined =>
  model && vector ? { model, vector: new Float32Array(new Uint8Array(vector).buffer) } : undefined;

/** Requests are private, so only the server's own model embeds them, and never an org's provider. */
@Injectable()
export class Meanings {
  constructor(private readonly embeddings: Embeddings) {}

  ofQuery(head: Head, query: string): Promise<Meaning | undefined> {
    return this.embeddings.ofQuery(head, query, { localOnly: true });
  }

  async addTo<Row>(head: Head, rows: Row[], textOf: (row: Row) => string): Promise<(Row & StoredMeaning)[]> {
    const made = await this.embeddings.embed(head, rows.map(textOf), IN_A_JOB);
    return rows.map((row, at) => {
      const vector = made?.vectors[at];
      return made && vector
        ? {
            ...row,
            model: made.model,
            vector: Buffer.from(vector.buffer, vector.byteOffset, vector.byteLength),
          }
        : { ...row, model: '', vector: null };
    });
  }

  async currentModel(head: Head): Promise<string | undefined> {
    return (await this.embeddings.embed(head, ['model'], IN_A_JOB))?.model;
  }
}
