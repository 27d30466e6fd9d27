import type { Listed } from '#libs/formats/search';
import { summaryOf } from '../domain/listing.js';
import type { Servable } from './org-index.js';

/** What an agent chooses a skill by. Undefined for one that only a person can invoke. */
export function listedOf({ key, revision: { manifest } }: Servable): Listed | undefined {
  return manifest.disableModelInvocation
    ? undefined
    : { key, name: manifest.name, description: summaryOf(manifest) };
}
