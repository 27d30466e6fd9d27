// Turns what varies between the runs of a step into named arguments.
import { diffArrays } from 'diff';
import type { Slot } from './alignment.js';
import { namesFor, type Place } from './argument-names.js';
import { lineOf } from './commands.js';
import { commonest } from './vocabulary.js';

export interface Argument {
  name: string;
  /** By run. */
  values: Map<number, string>;
}

type Values = Argument['values'];

/** A part of a step, as each run had it. `text` ends as its place in the template. */
interface Cell {
  values: Values;
  place: Place;
  text: string;
}

const SEPARATOR = /([/:=@,"'()?&\s]+)/;
const PIECE = /([^\p{L}\p{N}\0]+)/u;
const PROSE_FLAG = /^(?:-a?m|--(?:message|title|body|notes|description|reason|comment))$/;
const TUNING_FLAG = /^--?(?:timeout|tail|since|limit|max-time|wait|lines|count|o|output)(?:=|$)/;

// No stored text has a NUL, so these marks cannot be a user's.
const markOf = (index: number) => `\0${index}\0`;
const MARK = /\0(\d+)\0/g;

const mapValues = (values: Values, change: (value: string, run: number) => string): Values =>
  new Map([...values].map(([run, value]) => [run, change(value, run)]));

/** For each word of `own`, what stands in its place in `other`. */
function counterparts(own: string[], other: string[]): (string | undefined)[] {
  const found: (string | undefined)[] = [];
  const changes = diffArrays(own, other);
  for (const [at, { added, removed, value }] of changes.entries()) {
    const next = changes[at + 1];
    const instead = next?.added
      ? next.value.filter((word) => !word.startsWith('-') || word.includes('='))
      : [];
    if (added) continue;
    for (const word of value)
      found.push(!removed ? word : /^-[^=]*$/.test(word) ? undefined : instead.shift());
  }
  // Options come in any order.
  return own.map((word, at) => {
    const [flag, key] = [own[at - 1] ?? '', /^[\w.-]+=/.exec(word)?.[0]];
    if (other.includes(word)) return word;
    if (key) return other.find((each) => each.startsWith(key));
    const isValue = /^-[^=]+$/.test(flag) && !word.startsWith('-') && other.includes(flag);
    const value = isValue ? other[other.indexOf(flag) + 1] : found[at];
    return value && !/^(?:-|[|&>]|2>)/.test(value) ? value : undefined;
  });
}

/** The values without the pieces with which they all start and end. */
function trimmed(values: Values, by: RegExp): { start: string; middle: Values; end: string } {
  const lists = [...values.values()].map((value) => value.split(by).filter(Boolean));
  const [first = []] = lists;
  const room = Math.min(...lists.map(({ length }) => length)) - 1;
  const agree = (at: number) => lists.every((list) => list.at(at) === first.at(at));
  let [before, after] = [0, 0];
  while (before < room && agree(before)) before++;
  while (before + after < room && agree(-after - 1)) after++;
  const [start, end] = [first.slice(0, before).join(''), first.slice(first.length - after).join('')];
  return {
    start,
    end,
    middle: mapValues(values, (value) => value.slice(start.length, value.length - end.length)),
  };
}

/** Cuts a word at its separators, if most runs have the same ones. */
function cellsOf(values: Values, text: string, place: Place): Cell[] {
  const skeletonOf = (word: string) =>
    word
      .split(SEPARATOR)
      .filter((_part, at) => at % 2 === 1)
      .join('\0');
  const alike: Values = new Map([...values].filter(([, value]) => skeletonOf(value) === skeletonOf(text)));
  if (alike.size * 2 <= values.size) return [{ values, place, text }];
  return text.split(SEPARATOR).map((part, at, parts) => ({
    values: mapValues(alike, (value) => value.split(SEPARATOR)[at] ?? ''),
    place: { ...place, prefix: parts.slice(0, at).join('') },
    text: part,
  }));
}

function wordsOf({ action, variants }: Slot): Cell[][] {
  const others = [...variants].map(([run, { words }]) => [run, counterparts(action.words, words)] as const);
  return action.words.map((text, at) => {
    const place = { program: action.head[0] ?? '', previous: action.words[at - 1] ?? '', prefix: '' };
    const values: Values = new Map(others.flatMap(([run, words]) => (words[at] ? [[run, words[at]]] : [])));
    const fixed = (word: string) => [{ values: new Map(), place, text: word }];
    if (PROSE_FLAG.test(place.previous) && /^["']/.test(text) && new Set(values.values()).size > 1)
      return fixed(`"<${place.previous.startsWith('--') ? place.previous.slice(2) : 'message'}>"`);
    const isTuning =
      TUNING_FLAG.test(text) ||
      (TUNING_FLAG.test(place.previous) && /^\d+\w?$|^(?:wide|json|yaml)$/.test(text));
    const isProgram = at === 0 && action.kind === 'command' && !text.includes('=');
    return isTuning || isProgram || action.head.includes(text) ? fixed(text) : cellsOf(values, text, place);
  });
}

class Arguments {
  readonly all: { values: Values; places: Place[] }[] = [];

  /** The cell's text, with a mark for each argument. One value is one argument wherever it recurs. */
  templateOf({ values, place, text }: Cell, isAlone: boolean): string {
    const marked = mapValues(values, (value, run) => this.marked(value, run));
    const [usual = text, count = 0] = commonest(marked.values()) ?? [];
    if (new Set(values.values()).size < 2) return isAlone ? usual : text;
    if (count > 1 && count * 2 >= values.size && usual.includes('\0')) return this.noted(usual, place);
    const around = this.around(marked);
    const { start, middle, end } = [...around.middle.values()].some((value) => value.includes('\0'))
      ? this.around(values)
      : around;
    this.all.push({ values: middle, places: [] });
    return this.noted(start + markOf(this.all.length - 1) + end, place);
  }

  /** A version or a date stays whole, though its runs agree on a part of it. */
  private around(values: Values): ReturnType<typeof trimmed> {
    const parts = trimmed(values, PIECE);
    const cutsNumber = /\d[.-]$/.test(parts.start) || /^[.-]\d/.test(parts.end);
    return cutsNumber ? trimmed(values, /(\d+(?:[.-]\d+)+|[^\p{L}\p{N}\0]+)/u) : parts;
  }

  private marked(text: string, run: number): string {
    const known = this.all
      .map(({ values }, index) => ({ value: values.get(run) ?? '', index }))
      .filter(({ value }) => value.length > 1 || value === text)
      .sort((left, right) => right.value.length - left.value.length);
    return known.reduce((rest, { value, index }) => {
      const literal = value.replace(/[\\^$.*+?()[\]{}|/]/g, String.raw`\$&`);
      const whole = new RegExp(String.raw`(?<![\p{L}\p{N}\0])(v?)${literal}(?![\p{L}\p{N}\0])`, 'gu');
      return value ? rest.replace(whole, `$1${markOf(index)}`) : rest;
    }, text);
  }

  private noted(template: string, place: Place): string {
    for (const { 1: index, index: at } of template.matchAll(MARK))
      this.all[Number(index)]?.places.push({ ...place, prefix: place.prefix + template.slice(0, at) });
    return template;
  }
}

/** Each step's text, with `<name>` where its runs differ, and those arguments in the order of their first use. */
export function templatesOf(slots: Slot[], requests: string[]): { lines: string[]; args: Argument[] } {
  const steps = slots.map((slot) => ({ slot, words: wordsOf(slot) }));
  const found = new Arguments();
  const lengthOf = ({ values }: Cell) => [...values.values()].join('').length / (values.size || 1);
  // Short values come first, as longer ones are often built from them.
  const cells = steps
    .flatMap(({ slot, words }) => words.flat().map((cell) => ({ cell, isAlone: slot.variants.size === 1 })))
    .sort(
      (left, right) =>
        Number(left.isAlone) - Number(right.isAlone) || lengthOf(left.cell) - lengthOf(right.cell),
    );
  for (const { cell, isAlone } of cells) cell.text = found.templateOf(cell, isAlone);

  const named = new Map<string, Argument>();
  const nameOf = (index: string) => {
    const { values = new Map<number, string>(), places = [] } = found.all[Number(index)] ?? {};
    const isFree = (name: string) => [...named.values()].every((other) => other.name !== name);
    if (!named.has(index)) {
      const names = namesFor(values, places, requests);
      const numbered = Array.from({ length: named.size + 1 }, (_, at) => `${names[0] ?? ''}-${at + 2}`);
      const fitting = [...names.slice(0, Math.max(1, names.length - 1)), ...numbered];
      named.set(index, { name: fitting.find(isFree) ?? index, values });
    }
    return `<${named.get(index)?.name ?? ''}>`;
  };
  const lines = steps.map(({ words }) =>
    lineOf(words.map((word) => word.map(({ text }) => text).join(''))).replace(MARK, (_mark, index: string) =>
      nameOf(index),
    ),
  );
  return { lines, args: [...named.values()] };
}
