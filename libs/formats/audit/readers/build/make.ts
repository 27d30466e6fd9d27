import type { Passage } from '../../model/command.js';
import { GAP } from '../../model/value.js';
import { commandPassages } from '../prose.js';
import { filledIn, weaklyQuoted } from './templates.js';

const ASSIGNMENT = /^ *(?:(export|override) +)?([\w.-]+)[ \t]*(::?=|[?+!]?=)[ \t]*(.*)/s;
const MAKE_REFERENCE =
  /\$(\$|[@<^*?]|\((?:[^()]|\((?:[^()]|\([^()]{0,200}\)){0,400}\)){1,1000}\)|\{[^{}]{1,200}\})/g;
const JUST_REFERENCE = /\{\{([^{}]{1,200})\}\}/g;
const JUST_PART = /"([^"]*)"|'([^']*)'|`([^`]*)`|env(?:_var\w*)?\(\s*['"](\w+)[^)]*\)|(\w+)(\(\))?|(\/)/g;

export interface Statement {
  text: string;
  /** Counted from 0. */
  index: number;
}

/** Lines, with those that end in a backslash joined to the next. */
export function statementsIn(text: string): Statement[] {
  let index = 0;
  return text.split(/(?<!\\)\n/).map((statement) => {
    const first = index;
    index += statement.split('\n').length;
    return { text: statement, index: first };
  });
}

/** The recipes of a Makefile, with its variables filled in, and the commands that its variables run. */
export function* makePassages(text: string, line: number): Generator<Passage> {
  const statements = statementsIn(text);
  const variables = new Map<string, string>();
  let block: string | undefined;
  for (const { text: statement } of statements) {
    const [, , name, operator, value = ''] = ASSIGNMENT.exec(statement) ?? [];
    const opened = /^define +([\w.-]+)/.exec(statement)?.[1];
    if (opened ?? statement.startsWith('endef')) block = opened;
    else if (block) variables.set(block, `${variables.get(block) ?? ''}${statement.replace(/^\s*@/, '')}\n`);
    else if (name) {
      const before = operator === '+=' ? `${variables.get(name) ?? ''} ` : '';
      variables.set(
        name,
        before + (operator === '!=' ? `$(shell ${value})` : value.replace(/\s#.*/, '').trim()),
      );
    }
  }
  const expanded = (command: string) =>
    filledIn(command, MAKE_REFERENCE, (reference, expand) => {
      if (reference.length === 1) return reference === '$' ? '$' : GAP;
      const name = reference.slice(1, -1).replace(/^call +([\w.-]+).*/s, '$1');
      if (/^shell\s/.test(name)) return `$(${expand(name.slice(6))})`;
      if (/^(?:wildcard|abspath|realpath|strip)\s/.test(name)) return expand(name.replace(/^\w+\s+/, ''));
      const value = variables.get(name) ?? (name === 'MAKE' ? 'make' : undefined);
      // What the file does not set comes from the environment.
      return value ? expand(value) : /^[a-z_]\w*$/i.test(name) ? `\${${name}}` : GAP;
    });

  for (const { text: statement, index } of statements) {
    const [, keyword, name, operator, value = ''] = ASSIGNMENT.exec(statement) ?? [];
    let command: string | undefined;
    if (statement.startsWith('#')) continue;
    if (keyword === 'export') command = `export ${name}=${weaklyQuoted(expanded(value))}`;
    else if (operator === '!=') command = expanded(value);
    else if (name ?? statement.startsWith('$('))
      command = statement.includes('shell ') ? `: ${expanded(name ? value : statement)}` : undefined;
    else command = expanded(/^(?:\s+|[^\s:=]+:[^;=]*;\s*)[@+-]*(.+)/s.exec(statement)?.[1] ?? '');
    if (command) yield* commandPassages({ text: command, line: line + index });
  }
}

/** The recipes of a justfile, with its variables filled in. */
export function* justPassages(text: string, line: number): Generator<Passage> {
  const statements = statementsIn(text);
  const variables = new Map<string, string>();
  for (const statement of statements) {
    const [, , name, operator, value = ''] = ASSIGNMENT.exec(statement.text) ?? [];
    if (name && operator === ':=') variables.set(name, value);
  }
  const expanded = (command: string) =>
    filledIn(command, JUST_REFERENCE, (expression, expand) =>
      Array.from(
        expression.matchAll(JUST_PART),
        ([, double, single, run, variable, name = '', call, slash]) => {
          if (run ?? variable) return run ? `$(${run})` : `\${${variable}}`;
          if (call) return name.startsWith('home_dir') ? '${HOME}' : GAP;
          const known = variables.get(name);
          return double ?? single ?? slash ?? (known ? expand(`{{${known}}}`) : GAP);
        },
      ).join(''),
    );
  for (const { text: statement, index } of statements) {
    const [, keyword, name, , value = ''] = /^\s/.test(statement) ? [] : (ASSIGNMENT.exec(statement) ?? []);
    const command =
      name && (keyword ?? value.includes('`'))
        ? `${keyword ?? ''} ${name.replace(/\W/g, '_')}=${weaklyQuoted(expanded(`{{${value}}}`))}`
        : expanded(/^\s+[@-]*(.+)/s.exec(statement)?.[1] ?? '');
    if (command) yield* commandPassages({ text: command, line: line + index });
  }
}
