import type { Page } from './common.js';

export interface SearchHit {
  key: string;
  /** Above 0, and higher is better. Only the scores of one answer can be compared. */
  score: number;
  name: string;
  description: string;
  /** The plugin whose files, commands, agents or servers it uses. */
  needsPlugin?: string;
  /** Present if the view's selection leaves it out. It can be read all the same. */
  selected?: false;
}
export interface SearchPage extends Page<SearchHit> {
  /** Present if an embedding model is in use and no skill covers the request. `items` is then empty, unless `nearest` was asked for. */
  nothingFits?: true;
  /** Present while some skills have no vectors yet, or the embedding model is still being fetched. */
  indexing?: true;
}

export const NOTHING_FITS_NOTICE = 'No skill matches: nothing in the library fits this request.';
export const NEAREST_NOTICE = 'Nothing fits. These are only the nearest.';
export const INDEXING_NOTICE = 'Indexing is under way, so some skills are found only by their exact words.';
