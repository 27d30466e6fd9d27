import { excerptOf, type CommandStep, type Step } from '#libs/formats/evidence';

type Input = Record<string, unknown>;

const EDITORS = /^(?:Edit|MultiEdit|Write|NotebookEdit)$|^mcp__.+__(?:edit|write|create)_(?:text_)?file$/;
const EXIT_CODE = /^(?:Error: )?Exit code:? (\d+)\n?/;
const NEVER_RAN =
  /^<tool_use_error>|doesn't want to (?:proceed|take)|[Pp]ermission (?:to use|for this)|requested permissions|requires? approval|was blocked|hook (?:error|blocked)|\[Request interrupted/;
const IN_BACKGROUND = /^Command .{0,80}background.{0,20}ID: ([\w-]+)/;
const ENDED = /<task-id>([\w-]+)<\/task-id>[^]{0,2000}?<summary>[^]*exit code (\d+)\)?\s*<\/summary>/;
const MAX_WAITING = 100;

const textIn = (value: unknown) => (typeof value === 'string' ? excerptOf(value) : undefined);

/** Makes steps of Claude Code's tool calls. */
export class ClaudeSteps {
  /** Commands in the background, which may end after their turn has. */
  private readonly waiting = new Map<unknown, CommandStep>();

  of(tool: string, input: Input, result: string, hasFailed: boolean): Step[] {
    if (tool === 'Bash' || tool === 'PowerShell') return this.ofCommand(input, result, hasFailed);
    if (hasFailed) return [];
    if (tool === 'BashOutput' || tool === 'TaskOutput')
      this.end(input.bash_id ?? input.task_id, /<exit_code>(\d+)</.exec(result)?.[1], result);
    if (tool === 'Task' || tool === 'Agent')
      return /^(?:Explore|Plan)$|review/.test(textIn(input.subagent_type) ?? '')
        ? []
        : [{ kind: 'delegation' }];
    if (!EDITORS.test(tool)) return [];
    const path = textIn(input.file_path ?? input.notebook_path ?? input.path) ?? '';
    return [{ kind: 'edit', path, added: textIn(input.new_string), removed: textIn(input.old_string) }];
  }

  readNotification(text: string): void {
    const [, id, code] = ENDED.exec(excerptOf(text)) ?? [];
    this.end(id, code);
  }

  private ofCommand(
    { command, run_in_background: isDetached }: Input,
    result: string,
    hasFailed: boolean,
  ): Step[] {
    const [lead = '', code] = EXIT_CODE.exec(result) ?? [];
    if (typeof command !== 'string' || (hasFailed && !code && NEVER_RAN.test(result.slice(0, 500))))
      return [];
    const step: CommandStep = { kind: 'command', command, output: '' };
    const id = IN_BACKGROUND.exec(result)?.[1];
    if (id && this.waiting.size >= MAX_WAITING) this.waiting.clear();
    if (id) this.waiting.set(id, step);
    if (id || isDetached === true) return [step];
    return [{ ...step, exitCode: Number(code ?? hasFailed), output: excerptOf(result.slice(lead.length)) }];
  }

  private end(id: unknown, code: string | undefined, output = ''): void {
    const step = this.waiting.get(id);
    if (!step) return;
    step.output = excerptOf(step.output + output.replace(/<\/?\w+>/g, '\n'));
    if (code) step.exitCode = Number(code);
  }
}
