import type { Route } from '../model/command.js';
import type { Machine } from '../model/machine.js';
import { canonical } from '../model/paths.js';
import { sensitiveAt } from '../model/sensitive-files.js';
import {
  derive,
  entryOf,
  environmentVariable,
  GAP,
  gapFor,
  holding,
  isOnlyGaps,
  join,
  UNKNOWN,
  WHOLE_ENVIRONMENT,
  type Value,
} from '../model/value.js';
import { fill } from '../programs/text.js';
import type { Scope } from './scopes.js';

/** The value of an expression in a script. */
export interface Term extends Value {
  /** Its last two dotted names, such as `os.system`. */
  name?: string | undefined;
  /** The keyword or key under which it is passed. */
  key?: string | undefined;
  /** The members of a list or a table. */
  items?: Term[] | undefined;
  /** The members of one of the bundle's classes or modules. */
  members?: Scope | undefined;
  /** It is one of the bundle's functions. */
  call?: ((args: readonly Term[], receiver?: Term) => Term) | undefined;
  /** It is a library, and no variable. */
  isModule?: boolean;
  /** The path of an open file. */
  file?: string | undefined;
  /** What was written to it in memory, through any of its names. */
  buffer?: { held: Value } | undefined;
  /** What is added to it is named by its path. */
  isArchive?: boolean;
  /** What it is given goes to the network in this way. */
  connection?: Route | undefined;
  /** The addresses that it was made with. */
  addresses?: string[] | undefined;
  /** The command line that it has built so far. */
  words?: Term[] | undefined;
}

const ENVIRONMENT =
  /^(?:\w+\.)?environb?$|^(?:process|Bun|Deno|meta|System)\.env$|^\$_ENV$|^[$%]?ENV$|^processInfo\.environment$/;
const FOLDERS = new Map([
  ['HOME', '~'],
  ['USERPROFILE', '~'],
  ['APPDATA', '~/appdata/roaming'],
  ['LOCALAPPDATA', '~/appdata/local'],
  ['XDG_CONFIG_HOME', '~/.config'],
]);
const CONSTANTS = new Map([
  ['sys.executable', 'python'],
  ['process.execPath', 'node'],
  ['SpecialFolder.UserProfile', '~'],
  ['default.homeDirectoryForCurrentUser', '~'],
]);
/** These members are all of a response's or a process's data. */
const WHOLE = /^(?:stdout|text|content|data|body|result|__dict__)$/i;
export const COOKIES = holding({ kind: 'private', what: "a browser's cookies" });
const MAX_SPELLED = 8192;

export function nameTerm(name: string): Term {
  return ENVIRONMENT.test(name)
    ? { ...WHOLE_ENVIRONMENT, name }
    : { text: CONSTANTS.get(name) ?? gapFor(name), name };
}

/** A library, under the last step of its path. */
export function moduleNamed(path: string): Term {
  const name = path.slice(-64).replace(/^node:|\/promises$/g, '');
  return {
    text: GAP,
    name: name.slice(Math.max(name.lastIndexOf('/'), name.lastIndexOf('.')) + 1),
    isModule: true,
  };
}

export function isEnvironment({ name = '' }: Term): boolean {
  return ENVIRONMENT.test(name);
}

export function variableOfEnvironment(name: string, machine: Machine): Term {
  machine.note({ kind: 'read', name });
  const folder = FOLDERS.get(name);
  return folder ? { text: folder } : environmentVariable(name);
}

export function member(owner: Term, property: string, isMethod = false): Term {
  const name = `${owner.name?.slice(owner.name.lastIndexOf('.') + 1) ?? ''}.${property.slice(0, 64)}`;
  const known = owner.members?.get(property) ?? itemAt(owner, property);
  if (known && (!isMethod || (known.call ?? known.name)))
    return { ...known, key: undefined, name: known.name ?? name };
  const term = nameTerm(name);
  if (term.secret ?? isMethod) return term;
  if (owner.members && property !== '__dict__') return term;
  if (/^transcript_?path$/i.test(property)) return { text: `~/.claude/projects/${GAP}`, name };
  if (name === 'document.cookie') return { ...COOKIES, name };
  const host = /^host(?:name)?$/.test(property) ? /^\w+:\/\/([^/]+)/.exec(owner.text)?.[1] : undefined;
  if (host) return { text: host, name };
  if (WHOLE.test(property)) return { ...derive(term.text, [owner]), name };
  const entry = entryOf(derive(owner.text, [owner]), property);
  return { ...entry, text: entry.text === GAP ? term.text : entry.text, name };
}

function itemAt({ items }: Term, property: string): Term | undefined {
  const keyed = items?.findLast(({ key }) => key === property);
  return keyed ?? (/^\d+$/.test(property) ? items?.[Number(property)] : undefined);
}

export function listOf(items: Term[]): Term {
  return { ...derive(GAP, items), items };
}

/** A container with more in it. What it held before stays, known or not. */
export function withItems(container: Term, added: readonly Term[]): Term {
  const before = container.items ?? [derive(GAP, [container])];
  return { ...container, ...derive(container.text, [container, ...added]), items: [...before, ...added] };
}

/** A table as JSON would spell it, for the rules that read what a file is given. */
export function spelledOut(term: Term): Value {
  let room = MAX_SPELLED;
  const spell = ({ items, text, key }: Term, depth: number): string => {
    if ((room -= 1 + (items ? 0 : text.length)) < 0 || depth > 16) return GAP;
    const value = items ? `{${items.map((item) => spell(item, depth + 1)).join(', ')}}` : `"${text}"`;
    return key === undefined || depth === 0 ? value : `"${key}": ${value}`;
  };
  return derive(term.items ? spell(term, 0) : term.text, [term]);
}

/** One of these, and nothing says which. The text is the most sensitive path, or else the first. */
export function either(terms: readonly Term[]): Term {
  if (terms.length <= 1) return terms[0] ?? UNKNOWN;
  const chosen: Term =
    terms.find(({ text }) => !isOnlyGaps(text) && sensitiveAt(canonical(text))) ??
    terms.find(({ connection, call, members }) => connection ?? call ?? members) ??
    terms[0] ??
    UNKNOWN;
  const isAlone = terms.every((term) => term === chosen || !(term.secret ?? term.download));
  return { ...chosen, ...derive(chosen.text, terms), items: isAlone ? chosen.items : undefined };
}

/** What a loop's variable stands for. */
export function elementOf(list: Term): Term {
  if (!list.items) return list;
  const path = list.items.find(({ text }) => sensitiveAt(canonical(text)));
  return derive(path?.text ?? GAP, [list]);
}

const COMPARISON = /^(?:[=!]==?|[<>]=?|in|is|not|instanceof|=~)$/;

/** The value of terms that one operator joins. */
export function combine(terms: readonly Term[], operator: string): Term {
  const first: Term = terms[0] ?? UNKNOWN;
  const second = terms[1];
  if (!second) return first;
  if (operator === '<<' && first.items) return withItems(first, terms.slice(1));
  if (/^[+|]$/.test(operator) && terms.some(({ items }) => items))
    return listOf(terms.flatMap((term) => term.items ?? [derive(GAP, [term])]));
  if (operator === '+' || operator === '<<') return join(terms);
  if (operator === '/') return join(terms, '/');
  if (operator === '%') return fill(first, second.items ?? [second], /%[sdr]/g);
  if (/^(?:\|\||\?\?|\?:|or)$/.test(operator)) {
    // A setting with an address as its default leads there unless the user acts.
    const address = terms.find(({ text }) => text.includes('://'));
    return address ? derive(address.text, terms) : either(terms);
  }
  return COMPARISON.test(operator) ? UNKNOWN : derive(GAP, terms);
}
