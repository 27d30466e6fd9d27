import { forEachChild, type ParsedScript, type SyntaxNode, type Word, type WordPart } from 'unbash';
import { withEscapes } from '../model/decoding.js';
import type { Machine } from '../model/machine.js';
import {
  derive,
  environmentVariable,
  GAP,
  gapFor,
  join,
  literal,
  UNKNOWN,
  type Value,
} from '../model/value.js';
import { refuseCostlyBackticks } from './parse.js';

/** Stands where the shell would split an expanded word. */
const BREAK = '\0';
const FIXED = new Map([
  ['HOME', '~'],
  ['USERPROFILE', '~'],
  ['USER', 'user'],
  ['LOGNAME', 'user'],
  ['SHELL', '/bin/sh'],
  ['IFS', ' '],
]);

/** By custom, only a name in upper case comes from the environment. */
function unset(name: string): Value {
  return name === name.toUpperCase() ? environmentVariable(name) : literal(gapFor(name));
}

/** Expands words as the shell would, as far as their values are known. */
export class Expander {
  private pipes = 0;

  constructor(
    private readonly machine: Machine,
    private readonly run: (script: ParsedScript | undefined) => Value,
  ) {}

  /** A word's value where the shell does not split it, as in an assignment. */
  whole(word: Pick<Word, 'parts' | 'value'>): Value {
    const { parts } = word;
    return parts ? this.parts(parts, true) : this.machine.spelled(word.value);
  }

  /** The arguments that a word becomes. */
  fields(word: Word): Value[] {
    const { parts } = word;
    if (!parts) return [this.machine.spelled(word.value)];
    const value = this.parts(parts, false);
    const texts = value.text.includes(BREAK) ? value.text.split(BREAK).filter(Boolean) : [value.text];
    const hasBraces = parts.some(({ type }) => type === 'BraceExpansion');
    return (hasBraces ? texts.flatMap((text) => this.braces(text)) : texts).map((text) => ({
      ...value,
      text,
    }));
  }

  private parts(parts: readonly WordPart[], quoted: boolean): Value {
    return join(parts.map((part) => this.part(part, quoted)));
  }

  private part(part: WordPart, quoted: boolean): Value {
    const split = (value: Value) => (quoted ? value : { ...value, text: value.text.replace(/\s+/g, BREAK) });
    switch (part.type) {
      case 'Literal':
      case 'SingleQuoted':
      case 'Glob':
        return this.machine.spelled(part.value);
      case 'AnsiCQuoted':
        return withEscapes(part.text, this.machine.spelled(part.value));
      case 'DoubleQuoted':
      case 'LocaleString':
        return this.parts(part.parts, quoted || !/^"\$(?:@|\{\w*\[?@\]?\})"$/.test(part.text));
      case 'SimpleExpansion':
        return split(this.variable(part.text.slice(1)) ?? unset(part.text.slice(1)));
      case 'ParameterExpansion':
        return split(this.machine.descend(() => this.parameter(part)));
      case 'CommandExpansion': {
        refuseCostlyBackticks(part.text);
        const output = this.run(part.script);
        return split({ ...output, text: output.text.trimEnd() || GAP });
      }
      case 'ProcessSubstitution': {
        const path = `/dev/fd/pipe-${this.pipes++}`;
        this.machine.remember(path, this.run(part.script));
        return literal(path);
      }
      case 'BraceExpansion':
        return part.parts
          ? this.machine.descend(() =>
              join([literal('{'), this.parts(part.parts ?? [], quoted), literal('}')]),
            )
          : literal(part.text);
      case 'ExtendedGlob':
        return literal(part.text);
      case 'ArithmeticExpansion':
        return derive(
          GAP,
          substitutionsIn(part).map((script) => this.run(script)),
        );
    }
  }

  /** An empty variable counts as unknown: scripts declare one first and fill it later. */
  private variable(name: string): Value | undefined {
    // By custom, a name in lower case is the script's own.
    if (name === name.toUpperCase()) this.machine.note({ kind: 'read', name });
    const home = name === 'HOME' ? this.machine.recall(name) : undefined;
    // Tests give themselves a scratch home. One that is wholly unknown may still be the real one.
    if (home && /\w/.test(home.text)) return home;
    if (name === 'PWD' && this.machine.directory) return literal(this.machine.directory);
    const fixed = FIXED.get(name.toUpperCase());
    const value = fixed !== undefined && name === name.toUpperCase() ? undefined : this.machine.recall(name);
    if (value) return value.text === '' ? undefined : value;
    return fixed === undefined ? undefined : literal(fixed);
  }

  private parameter(part: Extract<WordPart, { type: 'ParameterExpansion' }>): Value {
    const { parameter, operation, prefix } = part;
    const value = this.variable(parameter);
    if (part.text.startsWith('${!') && /^\w+$/.test(value?.text ?? ''))
      return this.machine.environment(value?.text ?? '');
    if (prefix) return UNKNOWN;
    if (!operation) return value ?? unset(parameter);
    if (operation.type === 'Default') {
      const operand = this.whole(operation.operand);
      if (operation.operator.endsWith('+')) return derive(GAP, [operand]);
      const isFallback = !operation.operator.endsWith('?') && operand.text !== '';
      return value ?? (isFallback ? derive(operand.text, [operand, unset(parameter)]) : unset(parameter));
    }
    if (value && operation.type === 'Remove' && operation.operand.value === '/') return value;
    for (const script of substitutionsIn(part)) this.run(script);
    return derive(GAP, [value ?? unset(parameter)]);
  }

  private braces(text: string): string[] {
    const match = /\{([^{}]*)\}/.exec(text);
    if (!match) return [text];
    const choices = (match[1] ?? '').split(',');
    this.machine.spend(choices.length * (text.length - match[0].length));
    return choices.map(
      (choice) => text.slice(0, match.index) + choice + text.slice(match.index + match[0].length),
    );
  }
}

/** The outermost command substitutions below a node. */
export function substitutionsIn(node: SyntaxNode): ParsedScript[] {
  const found: ParsedScript[] = [];
  // A list, not recursion: a long sum is a deep tree and no hostile nesting.
  const pending = [node];
  for (let next; (next = pending.pop());) {
    forEachChild(next, (child) => {
      if (child.type === 'CommandExpansion') refuseCostlyBackticks(child.text);
      if (child.type === 'Script') found.push(child);
      else pending.push(child);
    });
  }
  return found;
}
