import { decodeText, isText } from '#libs/skill-format';
import type { Extracted, ExtractionLimits } from './extracted.js';
import { finish } from './finish.js';
import { nothing } from './omitted.js';

export interface Job {
  bytes: Uint8Array;
  charset?: string | undefined;
  limits: ExtractionLimits;
}

export function readDocument({ bytes, limits }: Job): Promise<Extracted> {
  return Promise.resolve(
    isText(bytes) ? finish({ text: decodeText(bytes) }, limits.maxBytes) : nothing('unsupported_format'),
  );
}
