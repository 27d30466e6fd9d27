import { derive, GAP, UNKNOWN } from '../model/value.js';
import { addTo, bind, collected, turnsOf } from './bindings.js';
import { resultOf } from './calls.js';
import { moduleAt } from './modules.js';
import type { Scope } from './scopes.js';
import type { Script } from './script.js';
import { either, elementOf, isEnvironment, member, variableOfEnvironment, type Term } from './term.js';
import { childIn, type Node } from './tree.js';

const MAX_NAME = 128;
const ARGUMENTS = /^(?:argument_list|arguments|token_tree)$/;
/** These hand their own result to a callback. Any other call hands it what it was called on. */
const HANDS_RESULT =
  /(?:^|\.)(?:get|request|readFile|readdir|exec(?:File)?|open|start|popen|glob|foreach|connect|createConnection|Walk(?:Dir)?)$/;
/** These put their arguments into what they are called on. */
const ADDS =
  /\.(?:append\w*|push\w*|unshift|insert|update|extend|concat|add\w*|set\w*|put\w*|attach\w*|merge!?|write\w*|read(?:_file)?|load|file|directory|field|args?)$/i;
const PRINTS = /^(?:print|puts|console\.log|stdout\.write|fmt\.Print\w*)$/;
const LOADS = /^(?:require|require_relative|load|import|__import__|importlib\.import_module)$/;

/** `owner.property`, or `owner['property']`. */
export function select(script: Script, owner: Term, property: string, isMethod = false): Term {
  if (isEnvironment(owner) && !isMethod) return variableOfEnvironment(property, script.machine);
  if (property === 'stdin' && /^(?:sys|process)$/.test(owner.name ?? ''))
    return { ...script.reading.input, name: 'stdin' };
  return member(owner, property, isMethod);
}

interface Callee {
  callee: Term;
  receiver: Term;
  /** The node of the receiver, where it has one. */
  holder?: Node | undefined;
  method?: string;
}

function calleeOf(script: Script, node: Node, scope: Scope): Callee {
  let target =
    childIn(node, 'function', 'constructor', 'macro', 'method', 'name', 'type') ?? node.children[0];
  let holder = childIn(node, 'receiver', 'object', 'scope');
  while (target && script.roleOf(target) === 'first') target = target.children[0];
  if (!holder && target && script.roleOf(target) === 'member' && target.children.length > 1) {
    [holder] = target.children;
    target = target.children.at(-1);
  }
  if (!holder || !target) {
    const callee = script.evaluate(target, scope);
    return { callee, receiver: callee.name?.includes('.') ? UNKNOWN : callee };
  }
  const receiver = script.evaluate(holder, scope);
  const method = script.textOf(target.type === 'generic_name' ? (target.children[0] ?? target) : target);
  const own = receiver.members?.get(method) ?? (method === 'new' && receiver.call ? receiver : undefined);
  return {
    callee: own ?? scope.get(`.${method}`) ?? select(script, receiver, method, true),
    receiver,
    holder,
    method,
  };
}

export function call(script: Script, node: Node, scope: Scope): Term {
  const { machine, language } = script;
  const { callee, receiver, holder, method } = calleeOf(script, node, scope);
  const list =
    childIn(node, 'arguments', 'operand') ?? node.children.find(({ type }) => ARGUMENTS.test(type));
  const extra = childIn(node, 'block', 'initializer');
  const args = !list
    ? []
    : ARGUMENTS.test(list.type)
      ? script.itemsOf(list, scope)
      : [script.evaluate(list, scope)];
  if (extra) args.push(script.evaluate(extra, scope));
  script.pointAt(node);
  if (callee.call) return { ...callee.call(args, receiver), key: undefined };
  // Ruby reads a member as it calls a method.
  if (!list && method !== undefined && (receiver.members?.get(method) ?? isEnvironment(callee)))
    return callee;

  const name = callee.name?.slice(-MAX_NAME) ?? '';
  const own = LOADS.test(name) && args[0] ? moduleAt(script, args[0].text, scope) : undefined;
  const source = list ? script.source.slice(list.start, Math.min(list.end, list.start + 400)) : '';
  const apply = (given: Term[], called = name) => {
    script.pointAt(node);
    return resultOf({ name: called, receiver, args: given, source, language, machine });
  };
  if (name.endsWith('.then') && args[0]?.name === 'eval') return apply([derive(GAP, [receiver])], 'eval');
  const result = apply(args.filter((arg) => !arg.call || arg.members));
  if (own) return own;
  if (!list && !extra && !result.connection) return { name, ...result };
  if (PRINTS.test(name)) script.reading.printed.push(derive(GAP, args));

  const [first] = list?.children ?? [];
  if (name === 'open' && language === 'perl' && first) bind(script, first, result, scope, false);
  // A socket or a request learns its address after it is made.
  if (
    holder &&
    receiver.connection &&
    result.connection &&
    /\.(?:connect\w*|open)$/.test(name) &&
    script.roleOf(holder) === 'name'
  )
    bind(script, holder, result, scope, false);
  if (
    holder &&
    ADDS.test(name) &&
    !receiver.connection &&
    receiver.file === undefined &&
    !isEnvironment(receiver) &&
    isVariable(script, holder, scope)
  ) {
    const added = /\.(?:extend|concat|update|args)$/.test(name)
      ? args.flatMap((arg) => arg.items ?? [arg])
      : name.endsWith('.add_argument')
        ? [result]
        : args;
    addTo(script, holder, added, scope, {
      ...receiver,
      ...derive(receiver.text, [receiver, result]),
      words: result.words,
    });
  }
  const callbacks = args.filter((arg) => arg.call && !arg.members);
  // What runs once a socket is open is read later, when the socket has its name.
  if (callbacks.length === 0 || /^(?:net|tls)\./.test(name)) return result;

  const settled: Term[] = [];
  const settle: Term = { text: GAP, call: (values) => (settled.push(...values), UNKNOWN) };
  const turns = HANDS_RESULT.test(name) ? [result] : turnsOf(script, receiver, node);
  const outcomes = turns.map((turn) => {
    const handed = { ...turn, name: undefined, key: undefined };
    const given = name === 'Promise' ? [settle] : (argumentsFor(name, args) ?? [handed, handed, handed]);
    return either([...callbacks.map((callback) => callback.call?.(given) ?? UNKNOWN), ...settled]);
  });
  if (/\.(?:map|flatMap|collect)$/.test(name)) return collected(outcomes);
  return /\.then$|^Promise$/.test(name)
    ? derive(GAP, outcomes)
    : { ...result, ...derive(result.text, [result, ...outcomes]) };
}

/** A thread or a pool is given a function together with its arguments. */
function argumentsFor(name: string, args: Term[]): Term[] | undefined {
  if (/(?:^|\.)(?:submit|partial|to_thread|register)$/.test(name)) return args.slice(1);
  if (/(?:^|\.)i?map$/.test(name) && args[1]) return [elementOf(args[1])];
  return args.find(({ key }) => key === 'args')?.items;
}

/** `rows.append(x)` changes a variable, and `os.write(x)` changes no module. */
function isVariable(script: Script, holder: Node, scope: Scope): boolean {
  if (script.roleOf(holder) !== 'name') return true;
  const known = scope.get(script.textOf(holder));
  return known !== undefined && !known.isModule;
}
