import { slugOf } from '#libs/formats/skill-format';
import { byText } from '#libs/shared/kernel';
import type { Procedure } from '../skill-text.js';
import { actionsOf, isTelling, nameOf, type Worked } from './actions.js';
import { slotsOf, type Slot } from './alignment.js';
import { templatesOf, type Argument } from './arguments.js';
import { topicOf, type Topic } from './naming.js';
import { phrasesOf, requestOf, summaryOf } from './requests.js';
import { argumentList, codeSpan, isPersonal, listOf, stepList } from './steps-text.js';
import { capitalized, ENVIRONMENT } from './vocabulary.js';

const MAX_QUERIES = 10;
const MAX_ASSERTIONS = 6;
const MAX_NAME_LENGTH = 48;

export interface DraftedProcedure extends Procedure {
  title: string;
  /** The files of its evals, by path. */
  suite: Record<string, object>;
}

/** The same runs give the same text, in whatever order they came. */
export const inFixedOrder = <Run extends Worked>(runs: readonly Run[]): Run[] =>
  runs.toSorted(byText(({ prompt, steps }) => prompt + JSON.stringify(steps)));

const spoken = (verb: string) => verb.replace(/^(roll|set|clean|back)(back|up)$/, '$1 $2');

function taskOf({ verb, object }: Topic): string {
  const article = /[^s]s$/.test(object.at(-1) ?? 's') ? 'the' : /^[aeio]/.test(object[0] ?? '') ? 'an' : 'a';
  return object.length > 0 ? `${spoken(verb)} ${article} ${object.join(' ')}` : spoken(verb);
}

/** As a run typed it, so that an answer can be searched for it. */
function mentionOf({ action }: Slot, line: string): string | undefined {
  const last = action.head.at(-1) ?? '';
  const name = nameOf(action);
  if (line.includes(name)) return name;
  const typed = /\b(?:npm|pnpm|yarn|bun)(?: run)? \S+/.exec(line)?.[0];
  return typed?.endsWith(last)
    ? typed
    : [action.head.slice(1).join(' '), last].find((part) => part.length > 3 && line.includes(part));
}

function descriptionOf(topic: Topic, requests: string[], tools: string[]): string {
  const plain = (text: string) => text.replace(/[<>`"]/g, '');
  const examples = [...new Set(requests.flatMap((request) => request.split(/[.!?;](?:\s|$)|\s[—–-]\s|,\s/)))]
    .map((clause) => plain(clause).trim())
    .filter((clause) => {
      const [first] = phrasesOf(clause.split(' ', 1).join());
      return first && clause.length > 15 && clause.length <= 80 && !clause.includes('teammate');
    })
    .filter(
      (clause, at, all) =>
        all.findIndex((other) => phrasesOf(other)[0]?.verb === phrasesOf(clause)[0]?.verb) === at,
    )
    .slice(0, 3)
    .map((clause) => `"${clause.charAt(0).toLowerCase()}${clause.slice(1)}"`);
  return [
    `Use when asked to ${taskOf(topic)}`,
    examples.length > 0 && requests.length > 1 ? `, as in ${listOf(examples, 'or')}.` : '.',
    topic.keywords.length > 1 ? ` Such requests often mention ${listOf(topic.keywords, 'or')}.` : '',
    tools.length > 0 ? ` Gives the steps in order, with ${listOf(tools.slice(0, 4).map(plain), 'and')}.` : '',
  ]
    .join('')
    .slice(0, 1000);
}

/** The case asks for a plan, because the real task may deploy or delete, and its repository is not there. */
function suiteOf(name: string, task: string, requests: string[], example: string, mentions: string[]) {
  const queries = [...new Set(requests.filter(Boolean))].slice(0, MAX_QUERIES);
  const prompt = `${capitalized(example || task)}.\n\nDo not run or change anything. List the exact commands that you would run and the files that you would edit, in order.`;
  const assertions = [...new Set(mentions)]
    .slice(0, MAX_ASSERTIONS)
    .map((value) => ({ type: 'output_contains', value }));
  return {
    'eval_queries.json': (queries.length > 0 ? queries : [task]).map((query) => ({
      query,
      should_trigger: true,
    })),
    'evals/evals.json': {
      skill_name: name,
      evals: [{ id: 1, prompt, expected_output: `The steps to ${task}, in order.`, assertions }],
    },
  };
}

function withoutPersonalValues(request: string, run: number, args: Argument[]): string {
  const names = args.filter(isPersonal).flatMap(({ values }) => values.get(run)?.match(/\p{L}{3,}/gu) ?? []);
  const anyName = new RegExp(String.raw`(?:\S*(?<!\p{L})(?:${names.join('|')})(?!\p{L})\S*\s*)+`, 'giu');
  return names.length > 0 ? request.replace(anyName, 'a teammate ').trim() : request;
}

/** What the runs of one task have in common, as a skill. */
export function procedureOf(given: readonly Worked[]): DraftedProcedure {
  const runs = inFixedOrder(given);
  const actions = runs.map(({ steps }) => actionsOf(steps));
  const shared = slotsOf(actions);
  const slots = shared.length > 0 ? shared : slotsOf(actions.slice(0, 1));
  const { lines, args } = templatesOf(slots, runs.map(requestOf));
  const requests = runs.map((run, at) => withoutPersonalValues(requestOf(run), at, args));
  const steps = slots.map((slot, at) => ({ ...slot, line: lines[at] ?? '' }));
  const required = steps.filter(({ isOptional }) => !isOptional);
  const telling = required.filter(({ action }) => isTelling(action));
  const check = required.findLast(({ isCheck }) => isCheck);

  // One run cannot show what varies, but the values that it passed to its commands are the likeliest.
  const passed =
    runs.length > 1
      ? []
      : telling.flatMap(({ action: { words, head } }) =>
          words.filter((word) => !head.includes(word)).flatMap((word) => word.split(/[/=]/).at(-1) ?? []),
        );
  const topic = topicOf({
    requests,
    summaries: runs.map(summaryOf),
    done: required.map(({ line }) => line).join('\n'),
    heads: telling.map(({ action }) => action.head),
    values: [
      ...args.flatMap(({ values }) => [...values.values()]),
      ...passed.filter((word) => !ENVIRONMENT.test(word)),
    ],
  });
  const task = taskOf(topic);
  const name = slugOf([topic.verb, ...topic.object].join(' '))
    .slice(0, MAX_NAME_LENGTH)
    .replace(/-$/, '');

  const scoreOf = (run: number) =>
    required.filter(({ variants }) => variants.has(run)).length +
    2 * args.filter(({ values }) => requests[run]?.includes(values.get(run) ?? '\0')).length +
    Number(phrasesOf(requests[run] ?? '')[0]?.verb === topic.verb) * 2;
  const [example = 0] = [...runs.keys()].sort((left, right) => scoreOf(right) - scoreOf(left));
  const mentions = (some: typeof steps) => some.flatMap((step) => mentionOf(step, step.line) ?? []);
  const tools = [...new Set(mentions(telling))];
  const files = required.flatMap(({ action, line }) =>
    action.kind === 'edit' && !line.includes('<') ? line : [],
  );
  const commands = required.filter(({ action }) => action.kind === 'command');
  const asserted = [...tools.slice(0, 4), ...mentions(check ? [check] : []), ...files];

  return {
    name,
    title: capitalized(task),
    description: descriptionOf(topic, requests, tools),
    steps: [
      ...(args.length > 0
        ? [
            '## Arguments',
            'Take these from the request or the repository, and ask for any that you cannot find.',
            argumentList(args, example),
          ]
        : []),
      '## Steps',
      stepList(slots, lines, ({ isOptional, variants }) =>
        isOptional ? `only if needed; ${variants.size} of ${runs.length} runs did` : undefined,
      ),
      ...(check && !check.line.includes('\n')
        ? [
            '## Check',
            `The work is done when ${codeSpan(check.line)} succeeds. If it fails, fix the cause and run it again.`,
          ]
        : []),
    ].join('\n\n'),
    suite: suiteOf(
      name,
      task,
      requests,
      requests[example] ?? '',
      asserted.length > 0 ? asserted : mentions(commands),
    ),
  };
}
