import { TooIntricate } from '../model/machine.js';
import { derive, GAP, gapFor, holds } from '../model/value.js';
import type { Term } from './term.js';

const MAX_TEXT = 8192;
const MAX_ITEMS = 64;
/** A look-up goes through every outer scope and every base class. */
const MAX_DEPTH = 600;

/** The variables of a module, a class, a function or a block. A `branch` is a block that may not run. */
export class Scope {
  /** What the function returns or yields. */
  readonly results: Term[] = [];
  /** The names that `global` leaves to an outer scope. */
  readonly shared = new Set<string>();
  private readonly depth: number;
  private readonly variables = new Map<string, Term>();

  constructor(
    readonly kind: 'object' | 'function' | 'block' | 'branch',
    private readonly parent?: Scope,
  ) {
    this.depth = (parent?.depth ?? 0) + 1;
    if (this.depth > MAX_DEPTH) throw new TooIntricate();
  }

  get(name: string): Term | undefined {
    return this.variables.get(name) ?? this.parent?.get(name);
  }

  own(name: string): Term | undefined {
    return this.variables.get(name);
  }

  /** The function that this block lies in, or else the module. */
  get frame(): Scope {
    return this.kind === 'function' ? this : (this.parent?.frame ?? this);
  }

  /** The class that this block lies in, or else the module. */
  get object(): Scope {
    return this.kind === 'object' ? this : (this.parent?.object ?? this);
  }

  declare(name: string, term: Term): void {
    // Long text is no path or command, and scripts use their constants far too often to copy them.
    const text = term.text.length > MAX_TEXT ? GAP : term.text;
    this.variables.set(name, {
      ...term,
      items: term.items && term.items.length <= MAX_ITEMS ? term.items : undefined,
      key: undefined,
      text: text.replaceAll(GAP, gapFor(name)),
    });
  }

  /** Takes over all the names of a module. */
  adopt(module: Scope): void {
    for (const [name, term] of module.variables)
      if (!this.variables.has(name)) this.variables.set(name, term);
  }

  /** Sets a variable that may keep its old value, as nothing shows that this assignment runs. */
  merge(name: string, term: Term): void {
    const old = this.variables.get(name);
    // Branches that each pick a service's token pick its address too, and only the last address is kept.
    const isChoice = holds(term, 'token') && old?.secret?.every(({ kind }) => kind === 'token');
    this.declare(name, old && !isChoice ? { ...term, ...derive(term.text, [old, term]) } : term);
  }

  /** Sets a variable where it was declared. Failing that, or with `isLocal`, it belongs to the function. */
  assign(name: string, term: Term, isLocal = false): void {
    const { frame } = this;
    if (!this.update(name, term, true, isLocal && !frame.shared.has(name) ? frame : undefined))
      frame.declare(name, term);
  }

  private update(name: string, term: Term, isSure: boolean, last: Scope | undefined): boolean {
    if (!this.variables.has(name))
      return this !== last && !!this.parent?.update(name, term, isSure && this.kind === 'block', last);
    if (isSure) this.declare(name, term);
    else this.merge(name, term);
    return true;
  }
}
