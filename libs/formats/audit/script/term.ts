import { canonical } from '../model/paths.js';
import { sensitiveAt } from '../model/sensitive-files.js';
import {
  derive,
  entryOf,
  GAP,
  gapFor,
  join,
  UNKNOWN,
  WHOLE_ENVIRONMENT,
  type Value,
} from '../model/value.js';
import { fill } from '../programs/text.js';

/** The value of an expression in a script. */
export interface Term extends Value {
  /** Its last two dotted names, such as `os.system`. */
  name?: string | undefined;
  /** The keyword or key under which it is passed. */
  key?: string | undefined;
  /** The members of a list or an object. */
  items?: Term[] | undefined;
  /** The path of an open file. */
  file?: string | undefined;
  /** What is written to it goes to the network. */
  connection?: boolean | undefined;
}

const ENVIRONMENT = /^(?:\w+\.)?environb?$|^(?:process|Bun)\.env$|^\$_ENV$/;
const HOME_VARIABLE = /^(?:HOME|USERPROFILE)$/;

const INTERPRETERS = new Map([
  ['sys.executable', 'python'],
  ['process.execPath', 'node'],
]);

export function nameTerm(name: string): Term {
  return ENVIRONMENT.test(name)
    ? { ...WHOLE_ENVIRONMENT, name }
    : { text: INTERPRETERS.get(name) ?? gapFor(name), name };
}

export function isEnvironment({ name = '' }: Term): boolean {
  return ENVIRONMENT.test(name);
}

export function variableOfEnvironment(name: string): Term {
  return { text: HOME_VARIABLE.test(name) ? '~' : gapFor(name) };
}

/** `owner.property`, or `owner['property']`. */
export function member(owner: Term, property: string): Term {
  const name = `${owner.name?.slice(owner.name.lastIndexOf('.') + 1) ?? ''}.${property.slice(0, 64)}`;
  if (isEnvironment(owner)) return { ...variableOfEnvironment(property), name };
  const term = nameTerm(name);
  if (term.secret || (!owner.download && !owner.secret)) return term;
  return {
    ...(/^(?:stdout|text|content|data)$/.test(property)
      ? derive(GAP, [owner])
      : entryOf(derive(GAP, [owner]))),
    name,
  };
}

/** What a loop's variable stands for: of a written list, its most sensitive path. */
export function elementOf(list: Term): Term {
  if (!list.items) return list;
  return list.items.find(({ text }) => sensitiveAt(canonical(text))) ?? derive(GAP, [list]);
}

const COMPARISON = /^(?:[=!]==?|[<>]=?|in|is|not|!|typeof|instanceof)$/;

/** The value of terms joined by operators. `operators[n]` stands before `terms[n]`. */
export function combine(terms: readonly Term[], operators: readonly string[]): Term {
  const [first = UNKNOWN] = terms;
  if (terms.length <= 1 && !COMPARISON.test(operators[0] ?? '')) return first;
  const between = operators.slice(1);
  const list = (first as Term).items;
  if (list && between[0] === '+') {
    return { ...derive(GAP, terms), items: terms.flatMap((term) => term.items ?? [derive(GAP, [term])]) };
  }
  if (between.every((operator) => operator === '+' || operator === '' || operator === '/')) {
    return join(
      terms.map((term, index) => (operators[index] === '/' ? { ...term, text: `/${term.text}` } : term)),
    );
  }
  if (between[0] === '%' && terms[1]) return fill(first, terms[1].items ?? [terms[1]], /%[sdr]/g);
  if (between.every((operator) => /^(?:\|\||\?\?|or)$/.test(operator))) return derive(first.text, terms);
  const value = derive(GAP, terms);
  return operators.some((operator) => COMPARISON.test(operator)) ? entryOf(value) : value;
}
