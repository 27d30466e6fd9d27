// A procedure's steps and arguments as Markdown. Users' text stands only in code spans and fences.
import { fenced } from '#libs/formats/skill-format';
import { oneLine } from '#libs/shared/kernel';
import { isDryRun, type Slot } from './alignment.js';
import type { Argument } from './arguments.js';
import { CHOICE } from './options.js';
import { givenTitleOf, nameIn, titleOf } from './step-titles.js';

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

const MAX_CHOICES = 5;
const isShowable = (options: string) =>
  options.length < 100 &&
  !options.includes('[REDACTED]') &&
  !options
    .toLowerCase()
    .match(/[a-z]+/g)
    ?.some((word) => PERSONAL.test(word));

/** What to say of the options in which the runs of a step differed. */
function choicesOf(slots: Slot[], lines: string[], at: number): string | undefined {
  const { choices = [], action } = slots[at] ?? {};
  const shown = listOf(choices.filter(isShowable).slice(0, MAX_CHOICES).map(codeSpan), 'or');
  if (!lines[at]?.includes(CHOICE)) return shown ? `Some requests also need ${shown}.` : undefined;
  const rehearsal = slots.findIndex(
    (slot, place) =>
      place < at &&
      !slot.isOptional &&
      lines[place]?.includes(CHOICE) &&
      isDryRun(slot.action) &&
      slot.action.head.join() === action?.head.join(),
  );
  if (rehearsal >= 0) return `Use the same \`${CHOICE}\` as in step ${rehearsal + 1}.`;
  return `Choose \`${CHOICE}\` to fit the request${shown && `, such as ${shown}`}.`;
}

/** `noteOf` may add a remark to a step's title. */
export function stepList(
  slots: Slot[],
  lines: string[],
  args: Argument[],
  noteOf: (slot: Slot) => string | undefined,
): string {
  const values = args.flatMap((argument) => [...argument.values.values()]);
  const itemOf = (slot: Slot, at: number) => {
    const [line = '', note, number] = [lines[at], noteOf(slot), `${at + 1}. `];
    const remark = note ? ` (${note})` : '';
    if (slot.action.kind === 'edit') return `${number}Edit ${codeSpan(line)}${remark}.`;
    const block = fenced(line, 'sh').replace(/^/gm, ' '.repeat(number.length));
    const title =
      givenTitleOf(slot, line, values) ??
      titleOf(slot.action, line) ??
      `Run ${codeSpan(nameIn(slot.action, line))}`;
    const choices = choicesOf(slots, lines, at);
    const advice = choices ? `\n\n${' '.repeat(number.length)}${choices}` : '';
    return `${number}${title}${remark}:\n\n${block}${advice}`;
  };
  return slots.map(itemOf).join('\n\n');
}
