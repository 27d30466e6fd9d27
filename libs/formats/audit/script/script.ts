import { decode } from '../model/decoding.js';
import type { ScriptLanguage } from '../model/command.js';
import type { BundledFile, Machine } from '../model/machine.js';
import {
  derive,
  GAP,
  hasGap,
  holds,
  NOTHING,
  UNKNOWN,
  WHOLE_ENVIRONMENT,
  type Value,
} from '../model/value.js';
import { assignment, comprehension, loop } from './bindings.js';
import { DIALECTS, type Dialect } from './dialects.js';
import { defineClass, defineFunction, type Unread } from './functions.js';
import { call, select } from './invocations.js';
import { exportFrom, importInto } from './modules.js';
import { Scope } from './scopes.js';
import { commandOutput, stringOf } from './strings.js';
import { combine, either, isEnvironment, listOf, nameTerm, type Term } from './term.js';
import { childIn, ROLES, type Node, type Role } from './tree.js';

const MAX_NESTING = 500;

/** What the modules of one reading share. */
export interface Reading {
  machine: Machine;
  input: Value;
  /** The bundle's files that were imported, by path. */
  modules: Map<string, Term>;
  /** What the script writes to its output. */
  printed: Value[];
  /** The imported files whose code is being read. */
  visiting: string[];
  depth: number;
  /** Something was nested too deeply to follow. The rest is still read. */
  isCutShort: boolean;
}

/** Follows values through the syntax tree of one module. Every branch is taken, and nothing is run. */
export class Script {
  readonly dialect: Dialect;
  readonly machine: Machine;
  readonly globals = new Scope('object');
  /** The functions that nothing has called yet. */
  readonly unread: Unread = new Map();
  readonly wasRead = new Set<Node>();
  /** Calls that a syntax error kept out of the tree, the last first. */
  lost: Node[] = [];

  constructor(
    readonly source: string,
    readonly language: ScriptLanguage,
    readonly reading: Reading,
    /** The file that it is, if another imports it. */
    readonly file?: BundledFile,
  ) {
    this.dialect = DIALECTS[language];
    this.machine = reading.machine;
  }

  textOf({ start, end }: Node): string {
    return this.source.slice(start, end);
  }

  roleOf({ type, children }: Node): Role | 'sequence' {
    // Go's grammar cannot tell `os.Open(x)` from a conversion to a type of that name.
    if (type === 'type_conversion_expression' && children[0]?.type === 'qualified_type') return 'call';
    return this.dialect.roles?.[type] ?? ROLES.get(type) ?? 'sequence';
  }

  /** Does a step of this module's on behalf of the one that imports it. */
  visit(step: () => Term): Term | undefined {
    const { file, reading } = this;
    if (!file || reading.visiting.includes(file.path)) return step();
    reading.visiting.push(file.path);
    const term = this.machine.within(file, step);
    reading.visiting.pop();
    return term;
  }

  pointAt({ start, end }: Node): void {
    this.machine.moveTo(Math.max(start, 0), end);
  }

  evaluate(node: Node | undefined, scope: Scope): Term {
    if (!node) return UNKNOWN;
    const { reading } = this;
    if (reading.depth >= MAX_NESTING) {
      reading.isCutShort = true;
      return UNKNOWN;
    }
    reading.depth += 1;
    const term = this.valueOf(node, scope);
    reading.depth -= 1;
    return term;
  }

  variable(name: string, scope: Scope): Term {
    const known =
      (name.startsWith('@') ? scope.get('self')?.members?.get(name) : undefined) ?? scope.get(name);
    if (!known) return hasGap(name) ? this.machine.spelled(name) : nameTerm(name);
    this.machine.spend((known.text.length + (known.items?.length ?? 0)) / 8);
    const held = known.buffer && derive(known.text, [known, known.buffer.held]);
    return held || known.name === undefined ? { ...known, ...held, name: known.name ?? name } : known;
  }

  /** A key as it is written, unless it is a string or is computed. */
  keyOf(node: Node, scope: Scope): string {
    const isWord = node.children.length === 0 || node.type === 'literal_element';
    return isWord && this.roleOf(node) !== 'string'
      ? this.textOf(node).replace(/^["']|["']$/g, '')
      : this.evaluate(node, scope).text;
  }

  subscriptOf(node: Node | undefined, scope: Scope): Term {
    // Perl needs no quotes around a key.
    const isBare = node && this.language === 'perl' && /^(?:constant|identifier)$/.test(node.type);
    return isBare ? { text: this.textOf(node) } : this.evaluate(node, scope);
  }

  private valueOf(node: Node, scope: Scope): Term {
    const { children } = node;
    switch (this.roleOf(node)) {
      case 'name': {
        const term = this.variable(this.textOf(node), scope);
        return node.type === 'shorthand_property_identifier' ? { ...term, key: this.textOf(node) } : term;
      }
      case 'number':
        return { text: this.textOf(node) };
      case 'string':
        return stringOf(this, node, scope);
      case 'shell':
        return commandOutput(this, node, scope);
      case 'member': {
        const last = children.at(-1) ?? node;
        const property = this.textOf(last.type === 'generic_name' ? (last.children[0] ?? last) : last);
        if (children.length < 2) return this.variable(property, scope);
        return select(this, this.evaluate(children[0], scope), property);
      }
      case 'index':
        return this.index(node, scope);
      case 'call':
        return call(this, node, scope);
      case 'assignment':
        return assignment(this, node, scope, false);
      case 'declaration':
        return assignment(this, node, scope, true);
      case 'operation':
        return this.operation(node, scope);
      case 'choice': {
        const terms = children.map((child) => this.evaluate(child, scope));
        return either(terms.toSpliced(this.language === 'python' ? 1 : 0, 1));
      }
      case 'list':
        return this.list(node, scope);
      case 'pair': {
        const [first, second] = children;
        if (!first || !second) return this.evaluate(first, scope);
        const key = this.keyOf(first, scope);
        return { ...this.evaluate(children.at(-1), scope), key };
      }
      case 'loop':
        return loop(this, node, scope);
      case 'comprehension':
        return comprehension(this, node, scope);
      case 'function':
        return defineFunction(this, node, scope);
      case 'class':
        return defineClass(this, node, scope);
      case 'return': {
        const term = this.sequence(node, scope);
        scope.frame.results.push(term);
        return term;
      }
      case 'import':
        return importInto(this, node, scope);
      case 'export':
        return exportFrom(this, node, scope);
      case 'global':
        for (const child of children) scope.frame.shared.add(this.textOf(child));
        return NOTHING;
      case 'branch':
        return this.sequence(node, new Scope('branch', scope));
      case 'block':
        return this.sequence(node, new Scope('block', scope));
      case 'first':
        return this.evaluate(
          children.find(({ type }) => type !== 'interpolation_brace'),
          scope,
        );
      case 'inert':
        if (node.type === 'not_operator') this.sequence(node, scope);
        return UNKNOWN;
      case 'sequence':
        return this.sequence(node, scope);
    }
  }

  /** Reads the children in turn, and has the value of the last. */
  sequence({ children, type }: Node, scope: Scope): Term {
    // A function may be called above its definition.
    const isHoisted = (child: Node) => child.type.startsWith('function_de') && this.language !== 'python';
    for (const child of children) if (isHoisted(child)) this.evaluate(child, scope);
    let last: Term = UNKNOWN;
    for (const child of children) {
      if (isHoisted(child)) continue;
      const term = this.evaluate(child, scope);
      last = type === 'ERROR' ? derive(GAP, [last, term]) : term;
      this.recover(child.end, scope);
    }
    return last;
  }

  /** Reads the lost calls that start before `position`. */
  recover(position: number, scope: Scope): void {
    while ((this.lost.at(-1)?.start ?? Infinity) < position) this.evaluate(this.lost.pop(), scope);
  }

  /** The values of a node's children. A list that is spread gives its own. */
  itemsOf({ children }: Node, scope: Scope): Term[] {
    return children.flatMap((child) => {
      if (child.field === 'type' || child.field === 'dimensions') return [];
      const term = this.evaluate(child, scope);
      return (/splat|spread/.test(child.type) ? term.items : undefined) ?? [term];
    });
  }

  private list(node: Node, scope: Scope): Term {
    const items = this.itemsOf(node, scope);
    const isWrapper = /^(?:expression|argument)_list$/.test(node.type) || !!childIn(node, 'dimensions');
    return isWrapper && items.length === 1 && items[0] ? items[0] : listOf(items);
  }

  private index({ children }: Node, scope: Scope): Term {
    const owner = this.evaluate(children[0], scope);
    const subscript = children.at(-1);
    if (subscript?.type !== 'slice') {
      const key = this.subscriptOf(subscript, scope);
      // With each name of the environment in turn, it is all of the environment.
      return isEnvironment(owner) && holds(key, 'environment')
        ? WHOLE_ENVIRONMENT
        : select(this, owner, key.text);
    }
    this.evaluate(subscript, scope);
    const isReversal = /^:: *-/.test(this.textOf(subscript)) && !hasGap(owner.text);
    return isReversal ? decode(owner, 'reversed') : derive(GAP, [owner]);
  }

  /** A long sum leans to the left, and is walked without recursion. */
  private operation(node: Node, scope: Scope): Term {
    const spine = [node];
    for (let left = node.children[0]; left?.type === node.type; left = left.children[0]) spine.push(left);
    let terms = [this.evaluate(spine.at(-1)?.children[0], scope)];
    let operator = '';
    for (const { children } of spine.reverse()) {
      for (const [index, right] of children.entries()) {
        const left = children[index - 1];
        if (!left) continue;
        const next = this.operatorBetween(left, right);
        if (next !== operator && terms.length > 1) terms = [combine(terms, operator)];
        operator = next;
        terms.push(this.evaluate(right, scope));
      }
    }
    const result = combine(terms, operator);
    // Ruby adds to a list or a string with `<<`.
    const first = spine[0]?.children[0];
    if (operator === '<<' && first && this.roleOf(first) === 'name') scope.assign(this.textOf(first), result);
    return result;
  }

  private operatorBetween(left: Node, right: Node): string {
    const between = this.source.slice(left.end, right.start);
    const operator = /^[\s\\]*(?:(?:#|\/\/ ).*\n\s*)*([^\s\\]*)/.exec(between)?.[1] ?? '';
    return operator === '' || operator === '.' || operator === '..' ? '+' : operator;
  }
}
