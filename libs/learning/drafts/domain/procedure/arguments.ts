// Turns what varies between the runs of a step into named arguments.
import { diffArrays } from 'diff';
import type { Slot } from './alignment.js';
import { namesFor, TICKET, type Place } from './argument-names.js';
import { lineOf, type Command } from './commands.js';
import { CHOICE, isOperator, isOption, switchesIn } from './options.js';
import { commonest, spelledOut } from './vocabulary.js';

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
const PIECE = /([^\p{L}\p{N}\0])/u;
const PROSE_FLAG = /^(?:-a?m|--(?:message|title|body|notes|description|reason|comment))$/;
const TUNING_FLAG = /^--?(?:timeout|tail|since|limit|max-time|wait|lines|count|o|output)(?:=|$)/;

/** Spellings of one thing, which are no argument. */
const WORKLOAD = /^(?:deploy(?:ments?)?|statefulsets?|sts)$/;
const ALIASES = new Map([
  ['-n', '--namespace'],
  ['--namespace', '-n'],
  ['git -b', '-c'],
  ['git -c', '-b'],
]);

// No stored text has a NUL, so these marks cannot be a user's.
const markOf = (index: number) => `\0${index}\0`;
const MARK = /\0(\d+)\0/g;

const mapValues = (values: Values, change: (value: string, run: number) => string): Values =>
  new Map([...values].map(([run, value]) => [run, change(value, run)]));

/** For each word, the option or variable whose value it is or has. Empty for a positional word. */
const keysOf = (words: string[], switches: ReadonlySet<string>) =>
  words.map((word, at) => {
    const before = words[at - 1] ?? '';
    if (isOption(before) && !before.includes('=') && !switches.has(before) && !isOption(word)) return before;
    return /^[\w.-]+(?==)/.exec(word)?.[0] ?? (isOption(word) ? `${word} itself` : '');
  });

/** For each word of `own`, what stands in its place in `other`. Options come in any order, and in two spellings. */
function counterparts(
  { words: own, head: [program] }: Command,
  other: string[],
  switches: ReadonlySet<string>,
): (string | undefined)[] {
  const [ownKeys, otherKeys] = [keysOf(own, switches), keysOf(other, switches)];
  // What comes before the program, such as `bundle exec`, is compared apart from its arguments.
  const halves = (words: string[], keys: string[]) => {
    const plain = words.filter((_word, at) => !keys[at]);
    const at = plain.findIndex((word) => word.split('/').at(-1) === program) + 1;
    return [plain.slice(0, at), plain.slice(at)];
  };
  const others = halves(other, otherKeys);
  const positional = halves(own, ownKeys).flatMap((words, half) =>
    diffArrays(words, others[half] ?? []).flatMap(({ added, removed, value }, at, changes) => {
      const next = changes[at + 1];
      const instead = next?.added && (half > 0 || next.value.length === value.length) ? next.value : [];
      return added ? [] : removed ? value.map((_word, place) => instead[place]) : value;
    }),
  );
  return own.map((word, at) => {
    const key = ownKeys[at] ?? '';
    if (!key)
      return [positional.shift()].find((each) => each === word || !(isOperator(each) || isOperator(word)));
    const values = other.filter(
      (_word, place) =>
        otherKeys[place] === key ||
        otherKeys[place] === (ALIASES.get(key) ?? ALIASES.get(`${program} ${key}`)),
    );
    const value = values.includes(word)
      ? word
      : values[ownKeys.slice(0, at).filter((each) => each === key).length];
    const bare =
      value?.startsWith('-') || value?.startsWith(`${key}=`) ? value.replace(/^[\w.-]+=/, '') : value;
    return bare && (word.startsWith(`${key}=`) ? `${key}=${bare}` : bare);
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
  if (
    /\s/.test(text) &&
    text.split(/\s/).length > 3 &&
    new Set([...values.values()].map(skeletonOf)).size > 1
  )
    return [{ values, place, text }];
  const alike: Values = new Map([...values].filter(([, value]) => skeletonOf(value) === skeletonOf(text)));
  if (alike.size * 2 <= values.size) return [{ values, place, text }];
  return text.split(SEPARATOR).map((part, at, parts) => ({
    values: mapValues(alike, (value) => value.split(SEPARATOR)[at] ?? ''),
    place: { ...place, prefix: parts.slice(0, at).join(''), suffix: parts.slice(at + 1).join('') },
    text: part,
  }));
}

function wordsOf({ action, variants }: Slot): Cell[][] {
  const switches = switchesIn([...variants.values()].map(({ words }) => words));
  const others = [...variants].map(
    ([run, { words }]) => [run, counterparts(action, words, switches)] as const,
  );
  return action.words.map((text, at) => {
    const place = {
      program: action.head[0] ?? '',
      previous: action.words[at - 1] ?? '',
      prefix: '',
      suffix: '',
    };
    const values: Values = new Map(
      others.flatMap(([run, words]) => (words[at] && words[at] !== 'HEAD' ? [[run, words[at]]] : [])),
    );
    const fixed = (word: string) => [{ values: new Map(), place, text: word }];
    if (PROSE_FLAG.test(place.previous) && /^["']/.test(text) && new Set(values.values()).size > 1)
      return fixed(`"<${place.previous.startsWith('--') ? place.previous.slice(2) : 'message'}>"`);
    const isTuning =
      TUNING_FLAG.test(text) ||
      (TUNING_FLAG.test(place.previous) && /^\d+\w?$|^(?:wide|json|yaml)$/.test(text));
    const isShortForm =
      action.kind === 'command' && /^(?:i|add|t|g|switch|run|npm|pnpm|yarn|bun)$/.test(text);
    const isProgram =
      action.kind === 'command' &&
      !text.includes('=') &&
      (at === 0 || text.split('/').at(-1) === place.program);
    const isReordered =
      new Set([...values.values()].map((value) => value.split(',').sort().join())).size === 1;
    return isTuning ||
      (text.includes(',') && values.size > 1 && isReordered) ||
      text === CHOICE ||
      isProgram ||
      [...variants.values()].every(({ head }) => head.includes(text)) ||
      isShortForm
      ? fixed(text)
      : cellsOf(values, text, place);
  });
}

class Arguments {
  readonly all: { values: Values; places: Place[] }[] = [];

  /** The cell's text, with a mark for each argument. One value is one argument wherever it recurs. */
  templateOf({ values, place, text }: Cell): string {
    const marked = mapValues(values, (value, run) => this.marked(value, run));
    const [usual = text, count = 0] = commonest(marked.values()) ?? [];
    const isMost = (runs: number) => runs > 1 && runs * 3 >= values.size * 2;
    if (new Set(values.values()).size < 2) return values.size === 1 ? usual : text;
    if ([...values.values()].every((value) => WORKLOAD.test(value)))
      return commonest(values.values())?.[0] ?? text;

    const agreeing = this.all.map(
      (known) => [...values].filter(([run, value]) => known.values.get(run) === value).length,
    );
    const most = Math.max(...agreeing);
    if (isMost(most)) return this.joined(agreeing.indexOf(most), values, place);
    // Few runs may have both places, as when they spell a step differently.
    const same = this.all.findIndex((known) => {
      const both = [...values].filter(([run]) => known.values.has(run));
      return (
        both.length > 0 && both.every(([run, value]) => value.length > 3 && known.values.get(run) === value)
      );
    });
    if (same >= 0) return this.joined(same, values, place);
    // One option of two commands takes one value, though a run may have narrowed it in between.
    const twin = this.all.findIndex(
      ({ places }, at) =>
        (agreeing[at] ?? 0) > 1 &&
        /^-\S{3}/.test(place.previous) &&
        places.some(({ previous }) => previous === place.previous),
    );
    if (twin >= 0 && !place.prefix && !place.suffix) return this.noted(markOf(twin), place);
    if (isMost(count) && usual.includes('\0')) return this.noted(usual, place);
    // A number beside a known argument, as in a migration's file name, is an argument of its own.
    const around = this.around(marked);
    const isNumber = [...around.middle.values()].every((value) => /^[\d._-]+$/.test(value));
    const { start, middle, end } = isNumber ? around : this.around(values);
    this.all.push({ values: middle, places: [] });
    return this.noted(start + markOf(this.all.length - 1) + end, place);
  }

  /** A version, a date or a ticket stays whole, though its runs agree on a part of it. */
  private around(values: Values): ReturnType<typeof trimmed> {
    if ([...values.values()].every((value) => TICKET.test(value)))
      return { start: '', middle: values, end: '' };
    if ([...values.values()].some((value) => /\s/.test(value))) return trimmed(values, /(["'])/);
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

  /** An argument that only some runs had so far learns the others' values, so that it is found in longer words. */
  private joined(index: number, values: Values, place: Place): string {
    const known = this.all[index];
    if (known) known.values = new Map([...values, ...known.values]);
    return this.noted(markOf(index), place);
  }

  private noted(template: string, place: Place): string {
    for (const { 0: mark, 1: index, index: at } of template.matchAll(MARK))
      this.all[Number(index)]?.places.push({
        ...place,
        prefix: place.prefix + template.slice(0, at),
        suffix: template.slice(at + mark.length) + place.suffix,
      });
    return template;
  }
}

/** Each step's text, with `<name>` where its runs differ, and those arguments in the order of their first use. */
export function templatesOf(slots: Slot[], requests: string[]): { lines: string[]; args: Argument[] } {
  const steps = slots.map(wordsOf);
  const found = new Arguments();
  const lengthOf = ({ values }: Cell) => [...values.values()].join('').length / (values.size || 1);
  const isAlone = ({ values }: Cell) => Number(values.size === 1);
  // Short values come first, as longer ones are often built from them. What one run alone had can only use arguments.
  const cells = steps
    .flat(2)
    .sort((left, right) => isAlone(left) - isAlone(right) || lengthOf(left) - lengthOf(right));
  for (const cell of cells) cell.text = found.templateOf(cell);

  // A word beside a value may be another argument's value.
  const taken = new Set(found.all.flatMap(({ values }) => [...values.values()]));
  const named = new Map<string, Argument>();
  const nameOf = (index: string) => {
    const { values = new Map<number, string>(), places = [] } = found.all[Number(index)] ?? {};
    const isFree = (name: string) =>
      [...named.values()].every((other) => other.name !== name && other.name !== spelledOut(name));
    if (!named.has(index)) {
      const names = namesFor(values, places, requests).filter(
        (name, at, all) => at === all.length - 1 || !taken.has(name),
      );
      const numbered = Array.from({ length: named.size + 1 }, (_, at) => `${names[0] ?? ''}-${at + 2}`);
      const fitting = [...names, ...numbered];
      named.set(index, { name: fitting.find(isFree) ?? index, values });
    }
    return `<${named.get(index)?.name ?? ''}>`;
  };
  const lines = steps.map((words) =>
    lineOf(words.map((word) => word.map(({ text }) => text).join(''))).replace(MARK, (_mark, index: string) =>
      nameOf(index),
    ),
  );
  return { lines, args: [...named.values()] };
}
