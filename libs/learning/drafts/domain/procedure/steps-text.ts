// A procedure's steps and arguments as Markdown. Users' text stands only in code spans and fences.
import { fenced } from '#libs/formats/skill-format';
import { oneLine } from '#libs/shared/kernel';
import type { Slot } from './alignment.js';
import type { Argument } from './arguments.js';
import { titleOf } from './step-titles.js';

const PERSONAL =
  /^(?:user(?:name)?|login|email|handle|member|person|owner|author|assignee|reviewer)s?(?:-\d+)?$/;

export const isPersonal = ({ name }: Argument): boolean => PERSONAL.test(name);

export function codeSpan(text: string): string {
  const marks = '`'.repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return marks.length > 1 ? `${marks} ${oneLine(text)} ${marks}` : `\`${oneLine(text)}\``;
}

export const listOf = (items: string[], joint: string): string =>
  items.length > 1 ? `${items.slice(0, -1).join(', ')} ${joint} ${items.at(-1) ?? ''}` : items.join('');

/** The first example of each argument is from the same run, where that run had it. */
export function argumentList(args: Argument[], run: number): string {
  const itemOf = (argument: Argument) => {
    const { name, values } = argument;
    const examples = [...new Set([values.get(run) ?? [], ...values.values()].flat())].slice(0, 2);
    const shown = examples
      .sort((left, right) => Number(left.length > 40) - Number(right.length > 40))
      .filter((value, at) => at === 0 || value.length < 40)
      .map(codeSpan);
    return `- \`<${name}>\`: ${isPersonal(argument) ? 'the person or team that the request names' : `such as ${listOf(shown, 'or')}`}`;
  };
  return args.map(itemOf).join('\n');
}

/** `noteOf` may add a remark to a step's title. */
export function stepList(slots: Slot[], lines: string[], noteOf: (slot: Slot) => string | undefined): string {
  const itemOf = (slot: Slot, at: number) => {
    const [line = '', note, number] = [lines[at], noteOf(slot), `${at + 1}. `];
    const remark = note ? ` (${note})` : '';
    if (slot.action.kind === 'edit') return `${number}Edit ${codeSpan(line)}${remark}.`;
    const block = fenced(line, 'sh').replace(/^/gm, ' '.repeat(number.length));
    return `${number}${titleOf(slot.action)}${remark}:\n\n${block}`;
  };
  return slots.map(itemOf).join('\n\n');
}
