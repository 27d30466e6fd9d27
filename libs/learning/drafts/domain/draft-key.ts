import { freeKey, toSkillKey } from '#libs/formats/skill-format';

const PREFIX = 'synth';
const PROMPT_CHARACTERS = 60;
const WORDS = 5;

/** Always a key that a skill may have, so runs of hyphens become one. */
export function draftKeyOf(prompt: string, isTaken: (key: string) => boolean): string {
  const start = Array.from(prompt).slice(0, PROMPT_CHARACTERS).join('').toLowerCase();
  const words = start.replace(/[^a-z0-9\s-]/g, '').match(/\S+/g) ?? [];
  const plain = toSkillKey([PREFIX, ...words.slice(0, WORDS)].join('-'));
  return freeKey(plain, prompt, (key) => key === PREFIX || isTaken(key));
}

/** The key of a draft that has a name of its own. */
export const namedKeyOf = (name: string, isTaken: (key: string) => boolean): string =>
  freeKey(toSkillKey(`${PREFIX}-${name}`), name, isTaken);

/** Whether the text has each word of the key. */
export const isSupportedBy = (key: string, text: string): boolean =>
  key
    .split('-')
    .every((word) => word === PREFIX || /^[\da-f]{8}$/.test(word) || text.toLowerCase().includes(word));
