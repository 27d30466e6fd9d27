import type { SearchDocument } from './fields.js';

/** Raised whenever `passagesOf` changes, so that stored vectors are made again. */
export const PASSAGES_VERSION = 2;

const MAX_SUMMARY_CHARS = 1000;
const MAX_BODY_CHARS = 20_000;
const SENTENCE_CHARS = { least: 20, most: 200 };
const SENTENCES = { ofSkill: 11, ofSummary: 4, ofQuery: 4 };

const CODE_BLOCK = /```[^]*?(?:```|$)/g;
const HEADING = /^#.*/gm;
const MARKUP = /\]\([^)\n]{0,300}\)|https?:\/\/\S+|[#*`|>[\]_]|-{2,}/g;

const sentencesOf = (text: string): string[] =>
  text
    .split(/(?<=[.!?])\s|\n/)
    .map((sentence) => sentence.replace(MARKUP, ' ').replace(/\s+/g, ' ').trim())
    .filter(({ length }) => length >= SENTENCE_CHARS.least);

/**
 * The texts that stand for a skill, each embedded by itself. The first is its summary. The rest are its opening
 * sentences, since a request is mostly about one of the things that a skill does.
 */
export function passagesOf({ name, description, body }: SearchDocument): string[] {
  const title = (name.split('\n')[0] ?? '').replaceAll('-', ' ');
  const opening = description.slice(0, MAX_SUMMARY_CHARS);
  const prose = body.slice(0, MAX_BODY_CHARS).replace(CODE_BLOCK, ' ').replace(HEADING, '');
  const sentences = new Set([...sentencesOf(opening).slice(0, SENTENCES.ofSummary), ...sentencesOf(prose)]);
  return [
    opening.trim() || title,
    ...[...sentences]
      .slice(0, SENTENCES.ofSkill)
      .map((text) => `${title}: ${text.slice(0, SENTENCE_CHARS.most)}`),
  ].map((text) => text.toWellFormed());
}

/** The texts that stand for a request: the whole, then its sentences, as the task may be one among much background. */
export function passagesOfQuery(query: string): string[] {
  const whole = query.slice(0, MAX_SUMMARY_CHARS).toWellFormed();
  const sentences = sentencesOf(whole).slice(0, SENTENCES.ofQuery);
  return sentences.length > 1 ? [whole, ...sentences] : [whole];
}
