import { cosine, isEnglish, parseQuery } from '#libs/formats/search';

/** What is asked for comes first. The rest of a long prompt is mostly pasted material. */
export const REQUEST_CHARACTERS = 500;

/** Where likeness begins to count, and where two requests are as good as the same. */
const BY_WORDS = { from: 0.35, to: 0.8 };
const BY_MEANING = { from: 0.4, to: 0.75 };

export interface Meaning {
  model: string;
  vector: Float32Array;
}

/** A search or a prompt, ready to be compared. */
export interface Request {
  /** Each term's weight. An everyday word has little. */
  terms: ReadonlyMap<string, number>;
  weight: number;
  meaning?: Meaning | undefined;
}

export function requestOf(text: string, meaning?: Meaning): Request {
  const typed = parseQuery(text.slice(0, REQUEST_CHARACTERS)).filter(({ isTyped }) => isTyped);
  return {
    terms: new Map(typed.map(({ term, elsewhere }) => [term, elsewhere])),
    weight: typed.reduce((sum, { elsewhere }) => sum + elsewhere, 0),
    // The server's model knows no other language, and finds any two texts in one alike.
    meaning: meaning && isEnglish(text) ? meaning : undefined,
  };
}

/** "Yes, go on" asks for nothing by itself. */
export const hasTopic = ({ terms, weight }: Request): boolean => weight >= 1 || terms.size >= 3;

const scaled = (value: number, { from, to }: typeof BY_WORDS) =>
  Math.min(1, Math.max(0, (value - from) / (to - from)));

function byWords(asked: Request, known: Request, lean: number): number {
  let shared = 0;
  for (const term of asked.terms.keys()) if (known.terms.has(term)) shared += asked.terms.get(term) ?? 0;
  // One word in common does not repeat a prompt.
  const share = shared > 1 ? lean : 0.5;
  return shared && scaled(shared / (asked.weight ** share * known.weight ** (1 - share)), BY_WORDS);
}

function byMeaning({ meaning: left }: Request, { meaning: right }: Request): number {
  if (!left || left.model !== right?.model) return 0;
  return scaled(cosine(left.vector, right.vector), BY_MEANING);
}

/**
 * From 0 to 1. With a `lean` above a half, it matters more that `known` has the words of `asked` than the reverse,
 * as a short search may repeat a long prompt.
 */
export const likenessOf = (asked: Request, known: Request, lean = 0.5): number =>
  Math.max(byWords(asked, known, lean), byMeaning(asked, known));
