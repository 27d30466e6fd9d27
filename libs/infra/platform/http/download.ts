import { Readable } from 'node:stream';
import type { FastifyReply } from 'fastify';
import { paced, type Chunks } from './paced.js';

/** Bytes that need not be in memory. */
export interface Download {
  /** If it is known beforehand. */
  size?: number;
  /** If they are. */
  bytes?: Uint8Array | undefined;
  chunks(): Chunks;
}

const SENT_AT_ONCE_BYTES = 256 << 10;

/** The first chunk is read before the headers leave, so that what cannot be read at all gets a proper error. */
export async function streamOf(chunks: Chunks): Promise<Readable> {
  const slices = paced(chunks);
  const first = await slices.next();
  const stream = Readable.from(slices, { objectMode: false });
  if (!first.done) stream.unshift(first.value);
  return stream;
}

/** Sends a user's bytes so that no browser renders or runs them, and no faster than the client takes them. */
export async function sendDownload(
  reply: FastifyReply,
  content: Uint8Array | Download,
  type = 'application/octet-stream',
): Promise<void> {
  const download =
    content instanceof Uint8Array
      ? { size: content.length, bytes: content, chunks: () => [content] }
      : content;
  const { size, bytes } = download;
  // Only a body in memory can be given an ETag on its way out.
  const isWhole = bytes && (bytes.length <= SENT_AT_ONCE_BYTES || !reply.hasHeader('etag'));
  const body = isWhole
    ? bytes
    : reply.request.method === 'HEAD'
      ? Readable.from([])
      : await streamOf(download.chunks());
  if (size !== undefined) reply.header('content-length', size);
  await reply
    .type(type)
    .header('content-disposition', 'attachment')
    .header('x-content-type-options', 'nosniff')
    .header('content-security-policy', "sandbox; default-src 'none'")
    .send(body);
}
