// Splits a shell line into the commands that a person would list.
import type { CommandNode, PipelineNode, Statement } from 'unbash';
import { parseShell } from '#libs/formats/audit';
import { callsIn, type Call } from '../checks/script.js';

const MAX_DEPTH = 8;
const MAX_PARTS = 200;
const SHELL = /(?:^|[\\/])(?:(?:ba|z|da)?sh|pwsh|powershell)(?:\.exe)?$/;
const TAKES_SCRIPT = /^(?:-[a-z]*c|-Command)$/;

/** One program of a pipeline, or a loop or the like with all of its programs. */
export interface Stage {
  text: string;
  calls: Call[];
}

/** One pipeline of a line. */
export interface Part {
  stages: Stage[];
  /** The operator before it, or `;`. */
  after: string;
  /** The line's exit code is 0 only if that of its last stage is. */
  showsExit: boolean;
  isBackground: boolean;
  /** The subshells that it runs in, each by a number. A `cd` ends with its subshell. */
  shells: number[];
}

type Place = Omit<Part, 'stages'>;

/** What `bash -lc` and the like are given to run. */
function scriptOf(node: PipelineNode | undefined): string | undefined {
  if (node?.type !== 'Command' || !SHELL.test(node.name?.value ?? '') || node.prefix.length > 0)
    return undefined;
  const words = node.args.map((arg) => (arg.type === 'Word' ? arg.value : arg.text));
  return TAKES_SCRIPT.test(words.at(-2) ?? '') ? words.at(-1) : undefined;
}

class PartReader {
  readonly parts: Part[] = [];
  private shells = 0;

  read(text: string, place: Place): void {
    if (place.shells.length > MAX_DEPTH) return;
    for (const { script, offset } of parseShell(text))
      this.readList(text.slice(offset), script.commands, place);
  }

  private readList(source: string, statements: readonly Statement[], place: Place): void {
    for (const [index, { command, background = false }] of statements.entries()) {
      const { commands, operators } =
        command.type === 'AndOr' ? command : { commands: [command], operators: [] };
      const counts = place.showsExit && index === statements.length - 1;
      for (const [at, node] of commands.entries())
        this.readNode(source, node, {
          ...place,
          showsExit: counts && !operators.slice(at).includes('||'),
          isBackground: place.isBackground || background,
          after: operators[at - 1] ?? (index === 0 ? place.after : ';'),
        });
    }
  }

  private readNode(source: string, node: PipelineNode, place: Place): void {
    if (this.parts.length >= MAX_PARTS) return;
    const inner = { ...place, shells: [...place.shells, ++this.shells] };
    const script = scriptOf(node);
    if (script !== undefined) this.read(script, inner);
    else if (node.type === 'Subshell') this.readList(source, node.body.commands, inner);
    else if (node.type === 'BraceGroup') this.readList(source, node.body.commands, place);
    else {
      const stageOf = ({ pos, end }: CommandNode): Stage => {
        const text = source.slice(pos, end);
        return { text, calls: callsIn(text) ?? [] };
      };
      this.parts.push({ ...place, stages: (node.type === 'Pipeline' ? node.commands : [node]).map(stageOf) });
    }
  }
}

/** Nothing for a line that is too intricate to read. */
export function partsOf(line: string): Part[] {
  const reader = new PartReader();
  try {
    reader.read(line, { after: ';', showsExit: true, isBackground: false, shells: [] });
  } catch {
    return [];
  }
  return reader.parts;
}
