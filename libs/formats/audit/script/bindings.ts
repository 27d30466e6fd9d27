import { derive, GAP, hasGap, isOnlyGaps, join, NOTHING, UNKNOWN } from '../model/value.js';
import { select } from './invocations.js';
import { send } from './network-calls.js';
import { Scope } from './scopes.js';
import type { Script } from './script.js';
import { combine, elementOf, isEnvironment, listOf, withItems, type Term } from './term.js';
import { childIn, type Node } from './tree.js';

/** A loop over a written list is read once for each of this many items. */
const MAX_TURNS = 12;
const PART = /^(\w+)\.(?:setdefault|get)\(['"]([\w-]+)/;
const BY_POSITION =
  /^(?:pattern_list|(?:tuple|list|array|tuple_struct)_pattern|tuple|list|expression_list|left_assignment_list|list_literal|destructured_parameter|pair)$/;

export function assignment(script: Script, node: Node, scope: Scope, declares: boolean): Term {
  const target = childIn(node, 'left', 'alias', 'name', 'pattern') ?? node.children[0];
  const origin =
    childIn(node, 'right', 'value', 'default_value') ??
    node.children.find((child) => child !== target && child.field === '');
  if (!target) return UNKNOWN;
  // A variable that starts empty may be a buffer, which others write to.
  let value: Term = origin
    ? script.evaluate(origin, scope)
    : script.language === 'go'
      ? { text: GAP, buffer: { held: UNKNOWN } }
      : UNKNOWN;
  const operator =
    origin && /([+/.]|\|\||\?\?)=\s*$/.exec(script.source.slice(target.end, origin.start))?.[1];
  if (operator) value = combine([script.evaluate(target, scope), value], operator.replace('.', '+'));
  script.pointAt(node);
  bind(script, target, value, scope, declares);
  // In `new Options { Name = value }` it names a member.
  return script.language === 'csharp' && !declares ? { ...value, key: script.textOf(target) } : value;
}

/** Gives a value to a name, a member, or the names of a pattern. */
export function bind(script: Script, target: Node, value: Term, scope: Scope, declares: boolean): void {
  const role = script.roleOf(target);
  const { children, type } = target;
  const each = (child: Node | undefined, term: Term) => {
    if (child) script.machine.descend(() => bind(script, child, term, scope, declares));
  };
  if (role === 'name') {
    const name = script.textOf(target);
    if (name.startsWith('@')) (scope.get('self')?.members ?? scope.object).merge(name, value);
    else if (declares) scope.declare(name, value);
    else scope.assign(name, value, script.dialect.assignsLocally);
  } else if (role === 'member' || role === 'index' || role === 'call') {
    setMember(script, target, value, scope);
  } else if (type === 'object_pattern') {
    for (const child of children) {
      const key = childIn(child, 'key', 'left') ?? child;
      const picked = child.type === 'rest_pattern' ? value : select(script, value, script.keyOf(key, scope));
      const fallback = childIn(child, 'right');
      const isKnown = !fallback || (picked.secret ?? picked.download ?? !isOnlyGaps(picked.text));
      each(childIn(child, 'value') ?? key, isKnown ? picked : script.evaluate(fallback, scope));
    }
  } else if (BY_POSITION.test(type)) {
    const parts = children.filter(({ field }) => field !== 'type');
    const items = parts.length > 1 && value.items?.length === parts.length ? value.items : undefined;
    for (const [index, part] of parts.entries())
      each(part, items?.[index] ?? (/^(?:err|ok)$/.test(script.textOf(part)) ? UNKNOWN : value));
  } else {
    each(childIn(target, 'pattern', 'name', 'left') ?? children.find(({ field }) => field !== 'type'), value);
  }
}

function setMember(script: Script, target: Node, value: Term, scope: Scope): void {
  const { machine } = script;
  const [holder] = target.children;
  const last = target.children.at(-1);
  if (!holder || !last) return;
  const owner = script.evaluate(holder, scope);
  const key = script.roleOf(target) === 'index' ? script.subscriptOf(last, scope).text : script.textOf(last);
  if (isEnvironment(owner)) {
    machine.note({ kind: 'set', name: key });
    machine.report({ program: 'export', args: [join([{ text: `${key}=` }, value])], input: NOTHING });
  } else if (owner.members) {
    owner.members.merge(key, value);
  } else {
    if (owner.connection) send(machine, owner, [{ ...value, key }]);
    addTo(script, holder, [{ ...value, key }], scope, owner);
  }
}

/** Adds items to the container that a node names, as `list.append(x)` and `table[key] = x` do. */
export function addTo(script: Script, holder: Node, added: Term[], scope: Scope, container: Term): void {
  const role = script.roleOf(holder);
  const grown = withItems(container, added);
  if (role === 'name') scope.assign(script.textOf(holder), grown);
  else if ((role === 'member' || role === 'index') && isPlace(script, holder))
    script.machine.descend(() => setMember(script, holder, grown, scope));
  else if (role === 'call') {
    // `table.setdefault(key, {})` gives a part of the table.
    const [, name = '', key] = PART.exec(script.source.slice(holder.start, holder.start + 100)) ?? [];
    const table = scope.get(name);
    if (table) scope.assign(name, withItems(table, [{ ...grown, key }]));
  }
}

/** Whether a node only names a place, such as `self.rows[0]`, so that reading it again does nothing. */
function isPlace(script: Script, node: Node): boolean {
  return node.end - node.start <= 100 && !script.textOf(node).includes('(');
}

/** With `step`, the node is a comprehension's clause, and each turn's value is returned. */
export function loop(script: Script, node: Node, outer: Scope, step?: Step): Term {
  const isPhp = node.type === 'foreach_statement' && script.language === 'php';
  const target = isPhp ? node.children[1] : childIn(node, 'left', 'pattern', 'name');
  const origin = isPhp ? node.children[0] : childIn(node, 'right', 'value');
  if (!target || !origin) return script.sequence(node, new Scope('branch', outer));
  const walked = script.evaluate(origin, outer);
  const body = step?.node ?? childIn(node, 'body');
  const turns = body ? turnsOf(script, walked, body) : [elementOf(walked)];
  const values = turns.map((element) => {
    // Go's clause has no body of its own: its variables are those of the loop around it.
    const scope = body ? new Scope('branch', outer) : outer;
    bind(script, target, { ...element, key: undefined }, scope, !!step || !script.dialect.assignsLocally);
    return step ? step.read(scope) : script.evaluate(body, scope);
  });
  script.evaluate(childIn(node, 'alternative'), outer);
  return step ? collected(values) : UNKNOWN;
}

interface Step {
  node: Node;
  read(scope: Scope): Term;
}

/** The values with which code is read that runs once for each item. */
export function turnsOf(script: Script, walked: Term, { start, end }: Node): Term[] {
  const { items = [] } = walked;
  const isUnrolled =
    items.length > 0 &&
    items.length <= MAX_TURNS &&
    items.every(({ key }) => key === undefined) &&
    (items.length === 1 || script.machine.mayRepeat((end - start) * (items.length - 1), items));
  return isUnrolled ? items : [elementOf(walked)];
}

/** The list of what each turn gave. One that decodes each element is decoded text. */
export function collected(values: Term[]): Term {
  const [only] = values;
  if (values.length > 1 || !only) return listOf(values);
  return derive(only.decoded === undefined && hasGap(only.text) ? only.text : GAP, [only]);
}

/** Its conditions only thin out what it walks. */
export function comprehension(script: Script, node: Node, outer: Scope): Term {
  const [body, ...clauses] = node.children;
  const from = (index: number, scope: Scope): Term => {
    const clause = clauses[index];
    if (!clause) return script.evaluate(body, scope);
    const read = (inner: Scope) => from(index + 1, inner);
    if (script.roleOf(clause) === 'loop') return loop(script, clause, scope, { node, read });
    script.evaluate(clause, scope);
    return read(scope);
  };
  return from(0, outer);
}
