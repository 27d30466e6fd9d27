import { type Assignment, type Command, type ParsedScript, type Redirection, type SyntaxNode } from 'unbash';
import { getOrInsert } from '#libs/shared/kernel';
import { isSocketPath } from '../model/addresses.js';
import { TooIntricate, type Machine, type Reader } from '../model/machine.js';
import { derive, GAP, isOnlyGaps, join, named, NOTHING, UNKNOWN, type Value } from '../model/value.js';
import { positionals } from '../programs/interpreters.js';
import { invoke } from '../programs/invoke.js';
import { parseShell } from './parse.js';
import { Expander, substitutionsIn } from './words.js';

type Node<Type> = Extract<SyntaxNode, { type: Type }>;

const SOCKET: Value = { text: GAP, download: 'socket' };

type Functions = Map<string, Node<'Function'>['body']>;
/** A function outlives the sourced file or the fence that defines it. */
const FUNCTIONS = new WeakMap<Machine, Functions>();

export const readShell: Reader = (text, machine, input) => new Shell(text, machine).read(input);

/** Walks a parsed script. Every branch is taken, since any of them might run. */
class Shell {
  private readonly expander: Expander;
  private readonly functions: Functions;
  /** Inside a pipeline or substitution, findings show the whole of it. */
  private enclosed = 0;
  private input = NOTHING;
  private offset = 0;
  /** The connection that `exec` last opened. */
  private socket = `/dev/tcp/${GAP}`;

  constructor(
    private readonly text: string,
    private readonly machine: Machine,
  ) {
    this.functions = getOrInsert(FUNCTIONS, machine, (): Functions => new Map());
    this.expander = new Expander(machine, (script) => this.enclose(() => this.script(script, this.input)));
  }

  read(input: Value): Value {
    const outputs: Value[] = [];
    for (const { script, offset } of parseShell(this.text)) {
      this.offset = offset;
      outputs.push(this.script(script, input));
    }
    return join(outputs);
  }

  private script(script: ParsedScript | undefined, input: Value): Value {
    // The parser leaves out what lies beyond its own limit of nesting.
    if (!script || script.errors?.some(({ message }) => message.includes('depth'))) throw new TooIntricate();
    return this.machine.descend(() => this.branch(() => this.all(script.commands, input)));
  }

  private all(nodes: readonly (SyntaxNode | undefined)[], input: Value): Value {
    const outputs: Value[] = [];
    for (const node of nodes) if (node) outputs.push(this.node(node, input));
    return join(outputs);
  }

  private node(node: SyntaxNode, input: Value): Value {
    switch (node.type) {
      case 'Statement':
        return node.background
          ? this.branch(() => this.node(node.command, input))
          : this.node(node.command, input);
      case 'Command':
        return this.command(node, input);
      case 'AndOr':
        return join(
          node.commands.map((command, index) =>
            index === 0 ? this.node(command, input) : this.branch(() => this.node(command, input)),
          ),
        );
      case 'CompoundList':
        return this.machine.descend(() => this.branch(() => this.all(node.commands, input)));
      case 'Pipeline':
        return node.commands.reduce((piped, stage) => {
          if (stage.type !== 'Command') return this.node(stage, piped);
          this.point(node);
          return this.enclose(() => this.branch(() => this.command(stage, piped)));
        }, input);
      case 'Redirected':
        return this.redirected(node.redirects, input, (redirected, files) => {
          this.point(node);
          this.machine.report({ program: '', args: [], input, redirects: files });
          return this.node(node.command, redirected);
        });
      case 'Subshell': {
        const { directory } = this.machine;
        const output = this.node(node.body, input);
        this.machine.directory = directory;
        return output;
      }
      case 'If':
        return this.all([node.clause, node.then, ...node.elif, node.else], input);
      case 'Elif':
        return this.all([node.clause, node.then], input);
      case 'While':
        return this.all([node.clause, node.body], input);
      case 'Case':
        return this.all([node.word, ...node.items], input);
      case 'For':
      case 'Select':
        return this.loop(node, input);
      case 'Function':
        this.call(node.body, [], NOTHING);
        this.machine.note({ kind: 'function', name: node.name.value.toLowerCase() });
        this.functions.set(node.name.value, node.body);
        return NOTHING;
      case 'BraceGroup':
      case 'CaseItem':
      case 'Coproc':
      case 'ArithmeticFor':
        return this.node(node.body, input);
      default:
        this.point(node);
        for (const script of substitutionsIn(node)) this.enclose(() => this.script(script, input));
        return NOTHING;
    }
  }

  private command(node: Command, input: Value): Value {
    this.point(node);
    this.input = input;
    const words = node.name ? this.expander.fields(node.name) : [];
    for (const arg of node.args) {
      if (arg.type === 'Word') for (const field of this.expander.fields(arg)) words.push(field);
      else words.push({ text: `${arg.name}=${this.assign(arg).text}` });
    }
    for (const item of node.prefix) {
      if (item.type !== 'Assignment') continue;
      if (node.name) this.branch(() => this.assign(item));
      else this.assign(item);
    }

    return this.redirected(node.redirects, input, (redirected, files) => {
      if (words.length === 0) {
        if (files.length > 0) this.machine.report({ program: '', args: [], input, redirects: files });
        return files.length > 0 ? redirected : NOTHING;
      }
      const output = invoke(this.machine, words, redirected, files);
      const body = this.functions.get(words[0]?.text ?? '');
      if (!body || !this.machine.mayRepeat(body.end - body.pos, [redirected, ...words])) return output;
      return derive(GAP, [output, this.enclose(() => this.call(body, words.slice(1), redirected))]);
    });
  }

  private assign({ name, value, append }: Assignment): Value {
    const assigned =
      value.type === 'Word'
        ? this.expander.whole(value)
        : join(
            value.elements.map((word) => this.expander.whole(word)),
            ' ',
          );
    // `PORT=${PORT:-80}` still takes its value from outside.
    const keepsOwn = value.type === 'Word' && value.text.includes('$') && value.text.includes(name);
    if (!keepsOwn && !append) this.machine.note({ kind: 'set', name });
    const before = append ? this.machine.variables.get(name) : undefined;
    const fresh = named(name, assigned);
    const separator = value.type === 'Word' ? '' : ' ';
    this.machine.variables.set(
      name,
      before ? derive(before.text + separator + fresh.text, [before, fresh]) : fresh,
    );
    return assigned;
  }

  private call(body: SyntaxNode, args: Value[], input: Value): Value {
    const { variables, directory } = this.machine;
    const given = positionals(args);
    const saved = given.map(([name]) => variables.get(name) ?? NOTHING);
    for (const [name, value] of given) variables.set(name, value);
    const output = this.node(body, input);
    given.forEach(([name], index) => variables.set(name, saved[index] ?? NOTHING));
    this.machine.directory = directory;
    return output;
  }

  private loop({ name, wordlist = [], body }: Node<'For' | 'Select'>, input: Value): Value {
    const items = wordlist.flatMap((word) => this.expander.fields(word));
    this.machine.note({ kind: 'set', name: name.value });
    const outputs: Value[] = [];
    for (const item of items.length > 0 ? items : [UNKNOWN]) {
      if (outputs.length > 0 && !this.machine.mayRepeat(body.end - body.pos, [item])) continue;
      this.machine.variables.set(name.value, named(name.value, item));
      outputs.push(this.node(body, input));
    }
    return join(outputs);
  }

  private redirected(
    redirects: readonly Redirection[],
    piped: Value,
    run: (input: Value, files: string[]) => Value,
  ): Value {
    if (redirects.length === 0) return run(piped, []);
    let input = piped;
    const files: string[] = [];
    const readers: (ParsedScript | undefined)[] = [];
    const outputs: [path: string, append: boolean][] = [];
    for (const redirect of redirects) {
      if (redirect.type === 'HereDoc') {
        input = this.expander.whole({ parts: redirect.body.parts, value: redirect.body.text });
        continue;
      }
      const [part] = redirect.target?.parts ?? [];
      if (part?.type === 'ProcessSubstitution' && part.operator === '>') {
        readers.push(part.script);
        continue;
      }
      const target = redirect.target ? this.expander.whole(redirect.target) : NOTHING;
      if (redirect.type === 'HereString') {
        input = target;
      } else if (
        redirect.operator.endsWith('&') &&
        (/^(?:\d+|-)$/.test(target.text) || isOnlyGaps(target.text))
      ) {
        if (this.machine.connected && !/^[012-]$/.test(target.text)) {
          input = SOCKET;
          if (redirect.operator === '>&') outputs.push([this.socket, false]);
        }
      } else {
        files.push(target.text);
        if (isSocketPath(target.text) && redirect.operator === '<>') {
          this.machine.connected = true;
          this.socket = target.text;
        }
        if (redirect.operator.startsWith('<')) {
          input = isSocketPath(target.text) ? SOCKET : this.machine.contentOf(target.text);
        } else if (redirect.descriptor?.type !== 'FileDescriptor' || redirect.descriptor.value !== 2) {
          outputs.push([target.text, redirect.operator.endsWith('>>')]);
        }
      }
    }

    const output = run(input, files);
    for (const script of readers) this.enclose(() => this.script(script, output));
    for (const [path, append] of outputs) {
      if (isSocketPath(path))
        this.machine.report(
          { program: 'nc', args: [], input },
          { sends: output, to: [path.split('/')[3] ?? ''] },
        );
      this.machine.write(path, output, append);
    }
    if (outputs.some(([path]) => !path.startsWith('/dev/'))) this.machine.readStored(output.text);
    return outputs.every(([path]) => path === '/dev/stdout') ? output : NOTHING;
  }

  /** Reads code that may not run, or whose variables end with it. A `HOME` that it sets is not trusted afterwards. */
  private branch(step: () => Value): Value {
    const { variables } = this.machine;
    const home = variables.get('HOME');
    try {
      return step();
    } finally {
      if (variables.get('HOME') !== home) variables.delete('HOME');
    }
  }

  private point({ pos, end }: SyntaxNode): void {
    if (this.enclosed === 0) this.machine.moveTo(this.offset + pos, this.offset + end);
  }

  private enclose(step: () => Value): Value {
    const { input } = this;
    this.enclosed += 1;
    const output = step();
    this.enclosed -= 1;
    this.input = input;
    return output;
  }
}
