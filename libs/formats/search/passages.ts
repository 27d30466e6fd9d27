import { headingsOf } from '#libs/formats/skill-format';
import type { SearchDocument } from './fields.js';

/** Raised whenever `passagesOf` changes, so that stored vectors are made again. */
export const PASSAGES_VERSION = 1;

const MAX_CHARS = 1000;

/** The texts that stand for a skill, each embedded by itself. The first is its summary. */
export function passagesOf({ name, description, body }: SearchDocument): string[] {
  const title = (name.split('\n')[0] ?? '').replaceAll('-', ' ');
  return [description, headingsOf(body.slice(0, 200_000)).join('. ')].map((text) =>
    `${title}: ${text}`.slice(0, MAX_CHARS),
  );
}

/** The texts that stand for a request. The first is the whole of it. */
export function passagesOfQuery(query: string): string[] {
  return [query.slice(0, MAX_CHARS)];
}
