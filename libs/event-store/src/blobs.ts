import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import { sha256 } from '#libs/kernel';
import { Database, OrgAway } from '#libs/platform';

export interface Blob {
  digest: string;
  bytes: Uint8Array;
}

export function jsonBlob(value: unknown): Blob {
  const bytes = Buffer.from(JSON.stringify(value));
  return { digest: sha256(bytes), bytes };
}

/** For short text such as a name. Without the salt, its digest in the log would confirm a guess for ever. */
export function saltedBlob(value: object): Blob {
  return jsonBlob({ ...value, salt: randomBytes(16).toString('hex') });
}

/** The blob that an event's `reason` names. */
export interface Reason {
  text: string;
}

const READ_BLOBS = { name: 'read_blobs', text: 'SELECT * FROM read_blobs($1, $2)' };
const DIGESTS_PER_QUERY = 1000;

/** Reads an org's blobs. They are written and erased by appends alone; an erased one is simply absent. */
@Injectable()
export class Blobs {
  constructor(private readonly database: Database) {}

  async read(orgId: string, digests: Iterable<string>): Promise<Map<string, Buffer>> {
    const wanted = [...new Set(digests)];
    const found = new Map<string, Buffer>();
    for (let start = 0; start < wanted.length; start += DIGESTS_PER_QUERY) {
      const some = wanted.slice(start, start + DIGESTS_PER_QUERY);
      const rows = await this.database.call<{ digest: string; base64: string | null }>(READ_BLOBS, [
        orgId,
        some,
      ]);
      for (const { digest, base64 } of rows) {
        if (base64 === null) continue;
        const bytes = Buffer.from(base64, 'base64');
        // An approval covers these bytes and no others, whoever can write to the database.
        if (sha256(bytes) !== digest)
          throw new Error(`The blob ${digest} of the org ${orgId} has been altered.`);
        found.set(digest, bytes);
      }
    }
    return found;
  }

  /** The digest of the blob of a holder that has only one. */
  async heldBy(orgId: string, holder: string): Promise<string | undefined> {
    const { rows } = await this.database.inOrg(orgId, (tx) =>
      sql<
        Pick<Blob, 'digest'>
      >`SELECT digest FROM blob_holds WHERE org_id = ${orgId} AND holder = ${holder}`.execute(tx),
    );
    return rows[0]?.digest;
  }

  /** For a sealed blob that does not open: it is no fault while a restore is still bringing the org's credentials. */
  async demandArrived(orgId: string): Promise<void> {
    const arriving = sql`SELECT FROM arriving_credentials WHERE org_id = ${orgId}`;
    const { rows } = await this.database.inOrg(orgId, (tx) => arriving.execute(tx));
    if (rows.length > 0) throw new OrgAway('unavailable', 'The org is being restored. Retry shortly.');
  }

  /** The caller names the type that it stored with `jsonBlob`. */
  async readJson<Value>(orgId: string, digests: Iterable<string>): Promise<Map<string, Value>> {
    const found = await this.read(orgId, digests);
    return new Map([...found].map(([digest, bytes]) => [digest, JSON.parse(bytes.toString()) as Value]));
  }
}
