import type { ClosingWords } from '../closing-words.js';
import { topicsOf } from './message.js';

/** What a reply is read against. */
export interface Context {
  topics: Set<string>;
  /** The bare names of the files that the turn edited. */
  files: string[];
  /** False only if the transcript shows that nothing was edited. */
  mayHaveEdited: boolean;
  asks: ClosingWords['asks'];
  /** So much later that a new task is as likely as a reply. */
  isLate: boolean;
}

export const sharedTopics = (text: string, { topics }: Context): number =>
  [...topicsOf(text)].filter((topic) => topics.has(topic)).length;

/** It names something, and nothing that the turn dealt with. */
export const isForeign = (text: string, context: Context): boolean =>
  topicsOf(text).size > 0 && sharedTopics(text, context) === 0;

/** Most of what it names is what the turn dealt with. */
export const isOnTopic = (text: string, context: Context): boolean =>
  2 * sharedTopics(text, context) > topicsOf(text).size;

export const namesFile = (text: string, { files }: Context): boolean =>
  files.some((file) => text.toLowerCase().includes(file));
