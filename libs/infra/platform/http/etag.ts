import { Readable } from 'node:stream';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { Refusal, sha256 } from '#libs/shared/kernel';

/** Tags come from content, never from positions, which repeat after a restore. */
export const tagOf = (content: string | Uint8Array): string => sha256(content).slice(0, 32);

/** The tag that a GET gives to this JSON response. */
export const tagOfJson = (response: object): string => tagOf(JSON.stringify(response));

/**
 * For a resource whose response varies with the caller or the query. `If-None-Match` compares the whole;
 * `If-Match` only the part before the dot, which stands for the resource.
 */
export const variantEtag = (resourceTag: string, body: string | Uint8Array): string =>
  `"${resourceTag}.${tagOf(body)}"`;

const tagsIn = (header: string) =>
  header.split(',').map((tag) => tag.trim().replace(/^W\//, '').replaceAll('"', ''));

export interface Preconditions {
  ifMatch?: string | undefined;
  ifNoneMatch?: string | undefined;
}

/** `currentTag` is undefined for a resource that does not exist. */
export function checkPreconditions(
  { ifMatch, ifNoneMatch }: Preconditions,
  currentTag: string | undefined,
): void {
  const matches = (header: string) =>
    currentTag !== undefined && tagsIn(header).some((tag) => tag === '*' || tag.split('.')[0] === currentTag);
  if (ifMatch !== undefined && !matches(ifMatch)) {
    throw new Refusal(
      'precondition_failed',
      'It has changed since that ETag was read. Read it again, then retry.',
    );
  }
  if (ifNoneMatch !== undefined && matches(ifNoneMatch)) {
    throw new Refusal('precondition_failed', 'It exists already. Drop If-None-Match to change it.', {
      reason: 'exists',
    });
  }
}

function tagged(request: FastifyRequest, reply: FastifyReply, payload: unknown): unknown {
  const isRead = request.method === 'GET' || request.method === 'HEAD';
  if (!isRead || reply.statusCode !== 200) return payload;
  const isWhole = typeof payload === 'string' || payload instanceof Uint8Array;
  const own = reply.getHeader('etag');
  if (!isWhole && !(own && payload instanceof Readable)) return payload;

  const etag = String(own ?? `"${tagOf(payload as string | Uint8Array)}"`);
  reply.header('etag', etag).header('cache-control', 'private, no-cache');
  const known = request.headers['if-none-match'];
  if (!known || !tagsIn(known).some((tag) => tag === '*' || `"${tag}"` === etag)) return payload;
  if (payload instanceof Readable) payload.destroy();
  reply.status(304).removeHeader('content-length');
  return '';
}

/** Gives each successful read an ETag, and responds with 304 to a caller who has it. */
export function addEtags(fastify: FastifyInstance): void {
  fastify.addHook('onSend', (request, reply, payload, done) => done(null, tagged(request, reply, payload)));
}
