import {
  isAlias,
  isMap,
  isScalar,
  isSeq,
  parseAllDocuments,
  type Document,
  type Scalar,
  type YAMLMap,
} from 'yaml';
import type { Passage } from '../../model/command.js';
import { languageNamed } from '../../model/languages.js';
import { GAP } from '../../model/value.js';
import { lineCounter } from '../lines.js';
import { commandPassages } from '../prose.js';
import { filledIn, quoted, weaklyQuoted } from './templates.js';

/** Each item of a list under one of these is a command line. */
const SCRIPTS = /^(?:run|(?:before_|after_|inline)?script|cmds?|commands|sh|bash|pwsh|powershell|defer)$/i;
/** A list under one of these is the words of one command. */
const PROGRAMS = ['entrypoint', 'command', 'args'];
const VARIABLES = /^(?:env|environment|variables|vars)$/;
const HAS_COMMANDS =
  /(?:^|[\s{"'])(?:run|\w*script|cmds?|commands?|sh|bash|pwsh|powershell|entrypoint|uses)["']?:/im;
const EXPRESSION = /\$?\{\{([^{}]{1,200})\}\}/g;
const MAX_SIZE = 256 * 1024;

/** GitHub's expressions and Task's templates, as the shell variables that stand for the same. */
function withVariables(text: string): string {
  return filledIn(text, EXPRESSION, (expression, _, before) => {
    const name = /^\s*(?:(?:secrets|env|vars)\.|secrets\[['"]|\.)(\w+)['"\]\s]*$/.exec(expression)?.[1];
    const isToken = /^\s*github\.token\s*$/.test(expression);
    const word = /toJSON\(\s*secrets\s*\)/i.test(expression)
      ? '$(env)'
      : (name ?? isToken)
        ? `\${${name ?? 'GITHUB_TOKEN'}}`
        : GAP;
    // The runner fills it in even between single quotes.
    const isQuoted = before.replace(/"[^"]*"|'[^']*'/g, '').match(/['"]/)?.[0] === "'";
    return isQuoted && word !== GAP ? `'"${word}"'` : word;
  });
}

/** The commands of a CI workflow, a Taskfile, a Compose file or a pod, each after the variables that it is given. */
export function* pipelinePassages(text: string, line: number): Generator<Passage> {
  // The lines of a larger file are still read one by one.
  if (text.length > MAX_SIZE || !HAS_COMMANDS.test(text)) return;
  const linesBefore = lineCounter(text);
  for (const document of parseAllDocuments(text, {
    uniqueKeys: false,
    schema: 'failsafe',
    prettyErrors: false,
  })) {
    const lineOf = ({ range, type }: Scalar) =>
      line + linesBefore(range?.[0] ?? 0) + Number(type?.startsWith('BLOCK'));
    const pending: unknown[] = [document.contents];
    while (pending.length > 0) {
      const node = pending.pop();
      if (isMap(node)) yield* new Step(node, document, lineOf).passages();
      const children = isMap(node) ? node.items.map(({ value }) => value) : isSeq(node) ? node.items : [];
      for (const child of children.toReversed()) pending.push(child);
    }
  }
}

const MAX_ALIASES = 100;
const aliasesFollowed = new WeakMap<Document, number>();

/** One map of a pipeline: a job, a step, a task or a service. */
class Step {
  constructor(
    private readonly map: YAMLMap,
    private readonly document: Document,
    private readonly lineOf: (scalar: Scalar) => number,
  ) {}

  *passages(): Generator<Passage> {
    const entries = this.map.items.map(({ key, value }) => [String(key), value] as const);
    for (const [key, value] of entries) if (VARIABLES.test(key)) yield* this.variables(value);
    const shell = languageNamed(String(this.map.get('shell')).split(' ', 1)[0] ?? '');
    for (const [key, value] of entries) {
      if (!SCRIPTS.test(key)) continue;
      for (const scalar of this.scalarsIn(value)) {
        const passage = { text: withVariables(String(scalar.value)), line: this.lineOf(scalar) };
        const isJavaScript = key === 'script' && /\bawait |\bconst \w+ =/.test(passage.text);
        const language = isJavaScript ? 'javascript' : (shell ?? languageNamed(key) ?? 'shell');
        yield* language === 'shell' ? commandPassages(passage) : [{ ...passage, language }];
      }
    }
    yield* this.program();
    yield* this.action();
  }

  private *variables(node: unknown): Generator<Passage> {
    const entries = isMap(node)
      ? node.items.map(({ key, value }) => [`${String(key)}=`, value] as const)
      : [];
    for (const [prefix, value] of isSeq(node) ? node.items.map((item) => ['', item] as const) : entries) {
      const run = isMap(value) ? value.get('sh', true) : undefined;
      const scalar = run ?? value;
      if (!isScalar(scalar)) continue;
      const text = run ? `$(${String(run.value)})` : String(scalar.value);
      const [, name, content = ''] = /^(\w+)=(.*)/s.exec(prefix + text) ?? [];
      const word = run ? content : weaklyQuoted(content);
      if (name)
        yield { language: 'shell', text: `export ${name}=${withVariables(word)}`, line: this.lineOf(scalar) };
    }
  }

  private *program(): Generator<Passage> {
    const parts = PROGRAMS.map((key) => this.map.get(key, true));
    if (!parts[0] && !parts[1]) return;
    const words = parts.flatMap((part) =>
      this.scalarsIn(part).map((scalar) => ({
        scalar,
        text: isSeq(part) ? quoted(String(scalar.value)) : String(scalar.value),
      })),
    );
    const text = words.map((word) => word.text).join(' ');
    // Compose spells the shell's `$` as `$$`.
    if (words[0])
      yield* commandPassages({
        text: withVariables(text.replaceAll('$$', '$')),
        line: this.lineOf(words[0].scalar),
      });
  }

  /** An action is a program that is not known, which may be given a secret and an address. */
  private *action(): Generator<Passage> {
    const uses = this.map.get('uses', true);
    const inputs = this.map.get('with', true);
    if (!isScalar(uses) || !isMap(inputs)) return;
    const words = inputs.items.flatMap(({ key, value }) =>
      isScalar(value) ? [quoted(`--${String(key)}`), withVariables(weaklyQuoted(String(value.value)))] : [],
    );
    yield {
      language: 'shell',
      text: `action ${words.join(' ')}`,
      line: this.lineOf(uses),
      shown: `uses: ${String(uses.value)}`,
    };
  }

  private scalarsIn(node: unknown): Scalar[] {
    const target = this.resolved(node);
    return (isSeq(target) ? target.items.map((item) => this.resolved(item)) : [target]).filter(isScalar);
  }

  /** Each alias costs a search of the document, and may repeat a long text. */
  private resolved(node: unknown): unknown {
    if (!isAlias(node)) return node;
    const followed = aliasesFollowed.get(this.document) ?? 0;
    aliasesFollowed.set(this.document, followed + 1);
    return followed < MAX_ALIASES ? node.resolve(this.document) : undefined;
  }
}
