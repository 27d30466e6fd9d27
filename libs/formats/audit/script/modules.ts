import { GAP, hasGap, NOTHING, UNKNOWN } from '../model/value.js';
import { resultOf } from './calls.js';
import { select } from './invocations.js';
import { fileOfModule } from './relevance.js';
import { Scope } from './scopes.js';
import { Script } from './script.js';
import { treeOf } from './syntax.js';
import { moduleNamed, type Term } from './term.js';
import { childIn, type Node, type Tree } from './tree.js';

const MAX_MODULES = 64;
/** These put what a file defines among the importer's own names. */
const SHARES_NAMES = /^(?:ruby|php)$/;

/** Many scripts of a bundle import one helper, which is parsed once. */
const trees = new WeakMap<object, Tree>();

/** Reads a module's top level, and gives what it exports. */
export function runModule(script: Script, root: Node): Term {
  const { globals } = script;
  const exported: Term = { text: GAP, members: globals };
  const module = new Scope('object');
  if (script.language.endsWith('script')) {
    module.declare('exports', exported);
    globals.declare('exports', exported);
    globals.declare('module', { text: GAP, members: module });
  }
  script.evaluate(root, globals);
  return module.get('exports') ?? exported;
}

/** The exports of the bundle's file that an import names, if there is one. */
export function moduleAt(script: Script, specifier: string, scope: Scope): Term | undefined {
  const { machine, reading, language } = script;
  // A package of the same name as one of the bundle's files is not that file.
  if (language.endsWith('script') && !/^[./]/.test(specifier) && !hasGap(specifier)) return undefined;
  const file = fileOfModule(specifier, language, machine);
  if (!file) return undefined;
  if (!reading.modules.has(file.path) && reading.modules.size < MAX_MODULES) {
    const other = new Script(file.text, /\.m?ts$/.test(file.path) ? 'typescript' : language, reading, file);
    const tree = trees.get(file) ?? treeOf(file.text, other.language);
    trees.set(file, tree);
    // Modules may import each other.
    reading.modules.set(file.path, { text: GAP, members: other.globals });
    reading.modules.set(file.path, other.visit(() => runModule(other, tree.root)) ?? UNKNOWN);
  }
  const exported = reading.modules.get(file.path);
  if (exported?.members && SHARES_NAMES.test(language)) scope.adopt(exported.members);
  return exported;
}

export function importInto(script: Script, node: Node, scope: Scope): Term {
  if (script.language === 'python') importPython(script, node, scope);
  else if (script.language === 'php') include(script, node, scope);
  else importPath(script, node, scope);
  return NOTHING;
}

function importPython(script: Script, node: Node, scope: Scope): void {
  const find = (name: string) => moduleAt(script, name.replace(/^\.+/, '').replaceAll('.', '/'), scope);
  const from = childIn(node, 'module_name');
  const origin = from && script.textOf(from);
  const owner = origin === undefined ? undefined : (find(origin) ?? moduleNamed(origin));
  for (const child of node.children) {
    if (child.type === 'wildcard_import' && owner?.members) scope.adopt(owner.members);
    if (child.field !== 'name') continue;
    const name = script.textOf(childIn(child, 'name') ?? child);
    const alias = childIn(child, 'alias');
    // After `import os.path`, the name `os` stands for itself.
    if (!owner && !alias && name.includes('.')) continue;
    const term = owner
      ? (owner.members?.get(name) ??
        find(`${origin}.${name}`) ?? { ...select(script, owner, name), isModule: true })
      : (find(name) ?? moduleNamed(name));
    scope.assign(alias ? script.textOf(alias) : name, term, true);
  }
}

function include(script: Script, node: Node, scope: Scope): void {
  const path = script.evaluate(node.children[0], scope);
  load(script, node, path);
  moduleAt(script, path.text, scope);
}

function load(script: Script, node: Node, path: Term): Term {
  const { language, machine } = script;
  script.pointAt(node);
  return resultOf({ name: 'require', receiver: UNKNOWN, args: [path], source: '', language, machine });
}

/** JavaScript's and Go's imports name a path. */
function importPath(script: Script, node: Node, scope: Scope): void {
  const path = script.evaluate(childIn(node, 'source', 'path'), scope);
  const library = script.language === 'go' ? moduleNamed(path.text) : load(script, node, path);
  const module = moduleAt(script, path.text, scope) ?? library;
  const pending = node.children.filter(({ field }) => field !== 'source' && field !== 'path');
  for (const child of pending) {
    if (child.type === 'import_specifier') {
      const name = script.textOf(childIn(child, 'name') ?? child);
      const term = select(script, module, name);
      scope.declare(script.textOf(childIn(child, 'alias', 'name') ?? child), term);
    } else if (child.type === 'namespace_import') {
      scope.declare(script.textOf(child.children[0] ?? child), module);
    } else if (script.roleOf(child) === 'name') {
      scope.declare(script.textOf(child), module.members?.get('default') ?? module);
    } else {
      for (const part of child.children) pending.push(part);
    }
  }
}

export function exportFrom(script: Script, node: Node, scope: Scope): Term {
  const term = script.evaluate(childIn(node, 'declaration', 'value'), scope);
  if (/^export\s+default\b/.test(script.source.slice(node.start, node.start + 20)))
    scope.declare('default', term);
  const source = childIn(node, 'source');
  const members = source && moduleAt(script, script.evaluate(source, scope).text, scope)?.members;
  if (members) scope.adopt(members);
  return NOTHING;
}
