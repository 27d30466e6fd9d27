import { excerptOf, type CommandStep, type Step } from '#libs/formats/evidence';
import { MAX_STEP_TITLE_CHARACTERS } from '#libs/shared/contracts';
import { isObject } from '#libs/shared/kernel';
import type { ToolDetails } from './entry.js';

type Input = Record<string, unknown>;

const EDITORS = /^(?:Edit|MultiEdit|Write|NotebookEdit)$|^mcp__.+__(?:edit|write|create)_(?:text_)?file$/;
const EXIT_CODE = /^\s*(?:<error>)?(?:Error: )?(?:Command failed with e|E)xit code:? (\d+)\n?/;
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

  of(tool: string, input: Input, result: string, hasFailed: boolean, details: ToolDetails = {}): Step[] {
    if (tool === 'Bash' || tool === 'PowerShell') return this.ofCommand(input, result, hasFailed, details);
    if (hasFailed || result.startsWith('<tool_use_error>')) return [];
    if (tool === 'BashOutput' || tool === 'TaskOutput')
      this.end(input.bash_id ?? input.task_id, /<exit_code>(\d+)</.exec(result)?.[1], result);
    if (tool === 'Task' || tool === 'Agent')
      return /^(?:Explore|Plan)$|review/.test(textIn(input.subagent_type) ?? '')
        ? []
        : [{ kind: 'delegation' }];
    if (!EDITORS.test(tool)) return [];
    const path = textIn(input.file_path ?? input.notebook_path ?? input.path) ?? '';
    const edits = Array.isArray(input.edits) ? input.edits.filter(isObject) : [input];
    const all = (field: string) => excerptOf(edits.map((edit) => textIn(edit[field]) ?? '').join('\n'));
    return [{ kind: 'edit', path, added: all('new_string'), removed: all('old_string') }];
  }

  readNotification(text: string): void {
    const [, id, code] = ENDED.exec(excerptOf(text)) ?? [];
    this.end(id, code);
  }

  private ofCommand(
    { command, description, run_in_background: isDetached }: Input,
    result: string,
    hasFailed: boolean,
    { stdout = '', stderr = '', interrupted, backgroundTaskId, exitCode }: ToolDetails,
  ): Step[] {
    const [lead = '', code] = EXIT_CODE.exec(result) ?? [];
    if (typeof command !== 'string' || (hasFailed && !code && NEVER_RAN.test(result.slice(0, 500))))
      return [];
    const step: CommandStep = { kind: 'command', command, output: '' };
    if (typeof description === 'string' && description.length <= MAX_STEP_TITLE_CHARACTERS)
      step.title = description;
    const id = backgroundTaskId ?? IN_BACKGROUND.exec(result)?.[1];
    if (id && this.waiting.size >= MAX_WAITING) this.waiting.clear();
    if (id) this.waiting.set(id, step);
    if (id || isDetached === true || interrupted) return [step];
    // Of a long output the model sees only the top, and the summary is at the bottom.
    const shown = result.slice(lead.length);
    const output =
      !shown || (stdout && shown.startsWith('<persisted-output>')) ? `${stdout}\n${stderr}`.trim() : shown;
    return [{ ...step, exitCode: Number(code ?? exitCode ?? hasFailed), output: excerptOf(output) }];
  }

  private end(id: unknown, code: string | undefined, output = ''): void {
    const step = this.waiting.get(id);
    if (!step) return;
    step.output = excerptOf(step.output + output.replace(/<\/?\w+>/g, '\n'));
    if (code) step.exitCode = Number(code);
  }
}
