import { rateCommandIn } from '#libs/shared/kernel';

/** Claude Code writes these into the user's messages, around what nobody typed as a prompt. */
const ASIDES = ['system-reminder', 'ide_opened_file', 'ide_selection', 'ide_diagnostics'];
const OUTPUT_TAG = '(?:local-command-(?:stdout|stderr|caveat)|bash-(?:stdout|stderr))';
/** Up to its last closing tag, after which a prompt may follow. */
const LOCAL_OUTPUT = new RegExp(`^<${OUTPUT_TAG}>(?:.*</${OUTPUT_TAG}>|.*)`, 's');
const NOT_A_PROMPT = /^<(bash-input|task-notification)>/;
const INTERRUPTION = /^\[Request interrupted by user[^\]]*\]$/;

export type UserText =
  | { kind: 'prompt'; prompt: string; command?: string }
  /** `other` starts a turn that has no prompt, and `output` belongs to the turn before it. */
  | { kind: 'interruption' | 'other' | 'output' };

function elementOf(text: string, tag: string): { inside: string; outside: string } | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = start < 0 ? -1 : text.indexOf(`</${tag}>`, start);
  if (end < 0) return undefined;
  return {
    inside: text.slice(start + tag.length + 2, end).trim(),
    outside: text.slice(0, start) + text.slice(end + tag.length + 3),
  };
}

function withoutAsides(text: string): string {
  let rest = text;
  for (const tag of ASIDES) {
    for (let aside; (aside = elementOf(rest, tag));) rest = aside.outside;
  }
  return rest.trim();
}

export function readUserText(raw: string): UserText {
  const text = withoutAsides(raw).replace(LOCAL_OUTPUT, '').trim();
  if (INTERRUPTION.test(text)) return { kind: 'interruption' };
  if (raw && !text) return { kind: 'output' };
  const shellLine = text.startsWith('<bash-input>') && elementOf(text, 'bash-input')?.inside;
  if (shellLine && rateCommandIn(shellLine)?.rated) return { kind: 'prompt', prompt: shellLine };
  if (NOT_A_PROMPT.test(text)) return { kind: 'other' };
  const command = text.startsWith('<command-') && elementOf(text, 'command-name')?.inside.replace(/^\//, '');
  if (!command) return { kind: 'prompt', prompt: text };
  return {
    kind: 'prompt',
    command,
    prompt: `/${command} ${elementOf(text, 'command-args')?.inside ?? ''}`.trim(),
  };
}
