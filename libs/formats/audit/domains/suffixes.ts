import { createRequire } from 'node:module';
import type * as Tldts from 'tldts';

let loaded: typeof Tldts | undefined;

/** The public suffix list. An import would have Node scan its whole table for exports, at three times the cost. */
export const suffixes = (): typeof Tldts =>
  (loaded ??= createRequire(import.meta.url)('tldts') as typeof Tldts);
