import type { Command, PipelineNode, Statement } from 'unbash';
import { parseShell } from '#libs/formats/audit';
import { unwrap } from './wrappers.js';

const MAX_SCRIPT_CHARACTERS = 100_000;
const MAX_DEPTH = 8;

/** One program that a shell line runs, less its wrappers. */
export interface Call {
  words: string[];
  /** The files that its output is sent to. */
  writes: string[];
  /** The here-document that it reads. */
  input: string;
  /** The line's exit code is 0 only if this program's is. */
  showsExit: boolean;
  isBackground: boolean;
  /** The operator before it, or `;`. */
  after: string;
}

type Place = Pick<Call, 'showsExit' | 'isBackground' | 'after'>;

class ScriptReader {
  readonly calls: Call[] = [];
  private failsPipes = false;
  private exitsOnError = false;
  private depth = 0;

  read(text: string, place: Place): void {
    if (this.depth++ < MAX_DEPTH)
      for (const { script } of parseShell(text)) this.readList(script.commands, place);
    this.depth--;
  }

  private readList(statements: readonly Statement[], place: Place): void {
    for (const [index, { command, background = false }] of statements.entries()) {
      const isLast = index === statements.length - 1;
      const { commands, operators } =
        command.type === 'AndOr' ? command : { commands: [command], operators: [] };
      const counts =
        place.showsExit && !background && (isLast || (this.exitsOnError && commands.length === 1));
      for (const [at, node] of commands.entries()) {
        this.readNode(node, {
          showsExit: counts && !operators.slice(Math.max(0, at - 1)).includes('||'),
          isBackground: place.isBackground || background,
          after: operators[at - 1] ?? (index === 0 ? place.after : ';'),
        });
      }
    }
  }

  private readNode(node: PipelineNode, place: Place): void {
    const hidden = { ...place, showsExit: false };
    if (node.type === 'Command') this.readCommand(node, place);
    else if (node.type === 'Redirected') this.readNode(node.command, place);
    else if (node.type === 'Subshell' || node.type === 'BraceGroup') this.readList(node.body.commands, place);
    else if (node.type === 'For' || node.type === 'While') this.readList(node.body.commands, hidden);
    else if (node.type === 'If') this.readList([...node.clause.commands, ...node.then.commands], hidden);
    else if (node.type === 'Pipeline') {
      const isNegated = node.prefixes.some(({ type }) => type === 'Negation');
      for (const [index, command] of node.commands.entries()) {
        const shows = !isNegated && (this.failsPipes || index === node.commands.length - 1);
        this.readNode(command, { ...(shows ? place : hidden), after: index > 0 ? '|' : place.after });
      }
    }
  }

  private readCommand({ name, args, redirects }: Command, place: Place): void {
    const given = args.map((arg) => (arg.type === 'Word' ? arg.value : arg.text));
    const words = name ? unwrap([name.value, ...given]) : [];
    if (words[0] === 'set') {
      this.failsPipes ||= words.includes('pipefail');
      this.exitsOnError ||= words.some((word) => /^-[a-z]*e/.test(word));
    }
    const inline = /^(ba|z|da)?sh$|^(pwsh|powershell|cmd|nix-shell)$/.test(words[0] ?? '')
      ? words.findIndex((word) => /^(-[a-z]*c|-Command|\/c|--run)$/.test(word))
      : -1;
    if (inline > 0) {
      this.read(words[inline + 1] ?? '', place);
      return;
    }
    this.calls.push({
      ...place,
      words,
      writes: redirects.flatMap((each) =>
        each.type === 'Redirect' && /^&?>[>|]?$/.test(each.operator) && each.target ? each.target.value : [],
      ),
      input: redirects.map((each) => (each.type === 'HereDoc' ? each.body.text : '')).join(''),
    });
  }
}

/** Undefined for a line that is too long or too intricate to read. */
export function callsIn(script: string): Call[] | undefined {
  if (script.length > MAX_SCRIPT_CHARACTERS) return undefined;
  const reader = new ScriptReader();
  try {
    reader.read(script, { showsExit: true, isBackground: false, after: ';' });
  } catch {
    return undefined;
  }
  return reader.calls;
}
