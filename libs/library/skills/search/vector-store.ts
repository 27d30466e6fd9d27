import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import { PASSAGES_VERSION } from '#libs/formats/search';
import { anyOf, Database } from '#libs/infra/platform';
import type { Tx } from '../tables.js';
import type { Embedder } from './embedders.js';
import type { Servable } from './org-index.js';

/** The key is part of the passages, so the same files under another key have other vectors. */
export const vectorIdOf = ({ key, revision }: Servable): string => `${revision.digest} ${key}`;

/** What the stored vectors are made by: the model, and the way in which a skill is cut into passages. */
export const recipeOf = ({ model }: Embedder): string => `${model} ${PASSAGES_VERSION}`;

const bytesOf = (vectors: Float32Array[]) =>
  Buffer.concat(
    vectors.map(({ buffer, byteOffset, byteLength }) => Buffer.from(buffer, byteOffset, byteLength)),
  );

function vectorsIn(bytes: Uint8Array, dimensions: number): Float32Array[] {
  // A copy, as the driver's buffer need not be aligned.
  const all = new Float32Array(new Uint8Array(bytes).buffer);
  return Array.from({ length: all.length / dimensions }, (_, at) =>
    all.subarray(at * dimensions, (at + 1) * dimensions),
  );
}

const rowsOf = (tx: Tx, orgId: string, recipe: string) =>
  tx.selectFrom('skill_vectors').where('org_id', '=', orgId).where('recipe', '=', recipe);

/** The vectors of skills' passages. */
@Injectable()
export class VectorStore {
  constructor(private readonly database: Database) {}

  list(orgId: string): Promise<{ recipe: string; id: string }[]> {
    return this.database.inOrg(orgId, (tx: Tx) =>
      tx.selectFrom('skill_vectors').select(['recipe', 'id']).where('org_id', '=', orgId).execute(),
    );
  }

  /** Differs after any write. */
  async stampOf(orgId: string, recipe: string): Promise<string> {
    const { stamp } = await this.database.inOrg(orgId, (tx: Tx) =>
      rowsOf(tx, orgId, recipe)
        .select(sql<string>`concat(count(*), ' ', max(stored_at))`.as('stamp'))
        .executeTakeFirstOrThrow(),
    );
    return stamp;
  }

  async storedAmong(orgId: string, recipe: string, ids: string[]): Promise<string[]> {
    const rows = await this.database.inOrg(orgId, (tx: Tx) =>
      rowsOf(tx, orgId, recipe).select('id').where('id', '=', anyOf(ids)).execute(),
    );
    return rows.map(({ id }) => id);
  }

  async read(orgId: string, recipe: string, ids: string[]): Promise<[string, Float32Array[]][]> {
    const read = (tx: Tx) =>
      rowsOf(tx, orgId, recipe)
        .select(['id', 'dimensions', 'vectors'])
        .where('id', '=', anyOf(ids))
        .execute();
    const rows = await this.database.inBulk(orgId, () => this.database.inOrg(orgId, read));
    return rows.map(({ id, dimensions, vectors }) => [id, vectorsIn(vectors, dimensions)]);
  }

  async write(orgId: string, recipe: string, skills: [string, Float32Array[]][]): Promise<void> {
    const rows = skills.map(([id, vectors]) => ({
      org_id: orgId,
      recipe,
      id,
      dimensions: vectors[0]?.length ?? 1,
      vectors: bytesOf(vectors),
    }));
    await this.database.inOrg(orgId, (tx: Tx) =>
      tx
        .insertInto('skill_vectors')
        .values(rows)
        .onConflict((conflict) => conflict.doNothing())
        .execute(),
    );
  }

  async remove(orgId: string, recipe: string, ids: string[]): Promise<void> {
    await this.database.inOrg(orgId, (tx: Tx) =>
      tx
        .deleteFrom('skill_vectors')
        .where((row) => row.and({ org_id: orgId, recipe }))
        .where('id', '=', anyOf(ids))
        .execute(),
    );
  }

  async removeOtherSizes(orgId: string, recipe: string, dimensions: number): Promise<void> {
    await this.database.inOrg(orgId, (tx: Tx) =>
      tx
        .deleteFrom('skill_vectors')
        .where((row) => row.and({ org_id: orgId, recipe }))
        .where('dimensions', '<>', dimensions)
        .execute(),
    );
  }
}
