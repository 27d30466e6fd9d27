import { isDeepStrictEqual } from 'node:util';
import { getOrInsert, groupBy, isObject, quote } from '#libs/shared/kernel';
import { splitOutsideBrackets } from './split.js';
import { fieldId } from './values.js';

const YES = /^(true|yes|y|on|1)$/i;
const NO = /^(false|no|n|off|0)$/i;
/** By the names that the code asks for, which are few. */
const IDS = new Map<string, string>();

interface ListForm {
  /** What parts the items where one text holds them all. */
  separator?: RegExp;
  /** The text of an item that is a map. */
  ofMap?: (item: Fields) => string | undefined;
}

/** Typed access to one map of the frontmatter. A value that is empty or cannot be read counts as absent. */
export class Fields {
  private entries: Map<string, [string, unknown][]> | undefined;

  constructor(
    readonly values: Record<string, unknown>,
    /** What could not be read. */
    readonly advice = new Set<string>(),
    private readonly prefix = '',
  ) {}

  /** The different values that the field has, under all its spellings. */
  all(name: string): unknown[] {
    this.entries ??= groupBy(Object.entries(this.values), ([key]) => fieldId(key));
    const spellings = this.entries.get(getOrInsert(IDS, name, () => fieldId(name)));
    if (!spellings) return [];
    const [first, ...others] = spellings.map(([, value]) => value).filter((value) => value !== null);
    return first === undefined ? [] : [first, ...others.filter((value) => !isDeepStrictEqual(value, first))];
  }

  get(name: string): unknown {
    const values = this.all(name);
    if (values.length < 2) return values[0];
    this.advise(name, 'is set twice, to different values, and is ignored. Keep one');
    return undefined;
  }

  /** A list of one text will do, and with `joiner` a longer one. */
  text(name: string, joiner?: string): string | undefined {
    const value = this.get(name);
    if (value === undefined) return undefined;
    const parts = [value].flat();
    if (parts.every(isScalar) && (parts.length < 2 || joiner))
      return parts.map(tidy).join(joiner) || undefined;
    this.ignore(name, 'text', value, 'Put the value in quotes');
    return undefined;
  }

  /** `safe` is the value that restricts. It counts when the field says something else than yes or no. */
  flag(name: string, safe: boolean): boolean | undefined {
    const words = this.all(name)
      .map((value) => (isScalar(value) ? tidy(value) : kindOf(value)))
      .filter(Boolean);
    if (words.length === 0) return undefined;
    if (words.every((word) => YES.test(word))) return true;
    if (words.every((word) => NO.test(word))) return false;
    this.advise(name, `is neither true nor false, and counts as ${String(safe)}. Write one of those, once`);
    return safe;
  }

  /** One value stands for a list of one, and one text for the items between its separators. */
  items(name: string, separator = /[,，、\n]/): unknown[] | undefined {
    const value = this.get(name);
    if (value === undefined) return undefined;
    if (isScalar(value)) return splitOutsideBrackets(String(value), separator);
    return [value].flat().filter((item) => item !== null);
  }

  list(name: string, { separator, ofMap }: ListForm = {}): string[] | undefined {
    return this.items(name, separator)?.flatMap((item) => {
      if (isScalar(item)) return tidy(item) || [];
      const text = isObject(item) ? ofMap?.(this.within(name, item)) : undefined;
      if (text === undefined) this.advise(name, `holds ${kindOf(item)}, which is ignored. List texts alone`);
      return text ? [text] : [];
    });
  }

  map(name: string): Fields | undefined {
    const value = this.get(name);
    if (value === undefined) return undefined;
    if (isObject(value)) return this.within(name, value);
    this.ignore(name, 'a map', value, 'Write keys and values below it');
    return undefined;
  }

  within(name: string, values: Record<string, unknown>): Fields {
    return new Fields(values, this.advice, `${this.prefix}${name}.`);
  }

  advise(name: string, fault: string): void {
    this.advice.add(`The field "${this.prefix}${name}" ${fault}.`);
  }

  private ignore(name: string, expected: string, value: unknown, fix: string): void {
    this.advise(name, `should be ${expected} but is ${kindOf(value)}, so Skillhive ignores it. ${fix}`);
  }
}

function isScalar(value: unknown): value is string | number | boolean {
  return ['string', 'number', 'boolean'].includes(typeof value);
}

/** Text pasted from a web page has non-breaking spaces, which no search would match. */
function tidy(value: string | number | boolean): string {
  return String(value).replaceAll('\u00a0', ' ').trim();
}

function kindOf(value: unknown): string {
  if (isScalar(value)) return quote(String(value));
  return Array.isArray(value) ? 'a list' : 'a map';
}
