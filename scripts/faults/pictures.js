import { createHash } from 'node:crypto';

const PNG_SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex');

/** Bytes that do not compress, which the audit takes for a picture. One name always gives the same. */
export function picture(name, bytes) {
  const noise = createHash('shake256', { outputLength: bytes }).update(name).digest();
  return Buffer.concat([PNG_SIGNATURE, noise]);
}

export const binaryFile = (path, bytes) => ({ path, content: bytes.toString('base64'), encoding: 'base64' });
