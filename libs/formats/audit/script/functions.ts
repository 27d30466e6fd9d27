import { MAX_DEPTH } from '../model/machine.js';
import { derive, GAP, UNKNOWN } from '../model/value.js';
import { bind } from './bindings.js';
import { Scope } from './scopes.js';
import type { Script } from './script.js';
import { either, listOf, type Term } from './term.js';
import { childIn, type Node } from './tree.js';

/** Each reads its function with unknown arguments. */
export type Unread = Map<Node, () => void>;

/** A call that lies deeper in the tree is not followed into, and its function is read on its own. */
const MAX_CALL_NESTING = 6 * MAX_DEPTH;
const SELF = ['self', 'this', '$this', 'cls', 'Self'];
const CONSTRUCTORS = ['__init__', 'constructor', 'initialize', '__construct'];
const REST = /splat|rest|variadic|spread/;

/** A function is read again for each call, with that call's arguments, for as long as the machine allows. */
export function defineFunction(script: Script, node: Node, scope: Scope, members?: Scope): Term {
  const { machine, reading } = script;
  let isActive = false;
  let summary: Term = UNKNOWN;

  const read = (args: readonly Term[], receiver?: Term): Term => {
    script.wasRead.add(node);
    script.unread.delete(node);
    const frame = new Scope('function', scope);
    const own = childIn(node, 'receiver')?.children[0];
    if (own) bind(script, own, receiver ?? UNKNOWN, frame, true);
    if (members && receiver?.members)
      for (const self of SELF) frame.declare(self, { ...receiver, name: 'self' });
    bindParameters(script, node, args, frame);
    const body = childIn(node, 'body');
    isActive = true;
    const last = script.evaluate(body, frame);
    isActive = false;
    const isExpression = body && !/block$|statement$/.test(body.type);
    return either(script.dialect.returnsLast || isExpression ? [...frame.results, last] : frame.results);
  };
  const term: Term = {
    text: GAP,
    call(args, receiver) {
      const mayRead =
        !isActive &&
        reading.depth < MAX_CALL_NESTING &&
        (!script.wasRead.has(node) || machine.mayRepeat(node.end - node.start, args));
      if (!mayRead) return derive(GAP, [summary, ...args]);
      summary = script.visit(() => read(args, receiver)) ?? derive(GAP, [summary, ...args]);
      return summary;
    },
  };
  if (!script.wasRead.has(node)) {
    // It stays as deep as it is written, so that no nesting of functions escapes the limit.
    const { depth } = reading;
    script.unread.set(node, () => {
      reading.depth = depth;
      read([]);
    });
  }

  const nameNode = childIn(node, 'name');
  if (nameNode) {
    const name = script.textOf(nameNode);
    // Go defines a method apart from its type, so it is found by its name alone.
    (members ?? scope).declare(childIn(node, 'receiver') ? `.${name}` : name, term);
  }
  return term;
}

function bindParameters(script: Script, node: Node, args: readonly Term[], frame: Scope): void {
  const list = childIn(node, 'parameters', 'parameter');
  const parameters = (list && script.roleOf(list) === 'name' ? [list] : (list?.children ?? [])).flatMap(
    // In Go, `a, b string` declares two.
    (each) =>
      each.type === 'parameter_declaration' ? each.children.filter(({ field }) => field === 'name') : [each],
  );
  const positional = args.filter(({ key }) => key === undefined);
  const keyed = args.filter(({ key }) => key !== undefined);
  let next = 0;
  for (const parameter of parameters) {
    const target = childIn(parameter, 'pattern', 'name') ?? parameter;
    const name = /[\w$]+/.exec(script.textOf(target))?.[0] ?? '';
    if (SELF.includes(name) || parameter.type.endsWith('_separator')) continue;
    const value = REST.test(target.type + parameter.type)
      ? listOf(/^(?:dictionary|hash)/.test(target.type) ? keyed : positional.slice(next))
      : (keyed.find(({ key }) => key === name.replace('$', '')) ??
        positional[next++] ??
        script.evaluate(childIn(parameter, 'value', 'default_value'), frame));
    // TypeScript's `constructor(private name)` sets a member too.
    if (/modifier|promotion/.test(parameter.type + (parameter.children[0]?.type ?? '')))
      frame.get('this')?.members?.declare(name.replace('$', ''), value);
    bind(script, target, value.items?.length === 0 ? UNKNOWN : value, frame, true);
  }
}

/** Each instance has its own members. A method that nothing calls is read with those of the first. */
export function defineClass(script: Script, node: Node, outer: Scope): Term {
  const base =
    childIn(node, 'superclasses', 'superclass') ??
    node.children.find(({ type }) => type === 'class_heritage');
  const inherited = base && script.sequence(base, outer).members;
  const scope = new Scope('object', outer);
  const members = script.dialect.seesMembers ? scope : new Scope('object', inherited);
  const nameNode = childIn(node, 'name', 'type');
  const name = nameNode ? script.textOf(nameNode) : '';
  const anyInstance = new Scope('object', members);
  const term: Term = {
    text: GAP,
    members,
    call(args) {
      const constructors = [...CONSTRUCTORS, name].map((each) =>
        members === scope ? members.own(each) : members.get(each),
      );
      const construct = constructors.find((each) => each?.call)?.call;
      const own = new Scope('object', members);
      if (construct) construct(args, { text: GAP, members: own });
      else for (const arg of args) if (arg.key) own.declare(arg.key, arg);
      anyInstance.adopt(own);
      return { ...derive(GAP, args), members: own };
    },
  };
  for (const self of SELF) scope.declare(self, { ...term, members: anyInstance, name: 'self' });
  outer.declare(name, term);
  for (const child of childIn(node, 'body')?.children ?? []) {
    const definition = childIn(child, 'definition') ?? child;
    if (script.roleOf(definition) === 'function') defineFunction(script, definition, scope, members);
    else if (members === scope) script.evaluate(child, scope);
    else copyField(script, child, scope, members);
  }
  return term;
}

function copyField(script: Script, statement: Node, scope: Scope, members: Scope): void {
  const value = script.evaluate(statement, new Scope('function', scope));
  const name = /([\w]+)\s*(?::[^=]*)?=/.exec(script.textOf(statement).slice(0, 200))?.[1];
  if (name) members.declare(name, value);
}
