import { slugOf } from '#libs/formats/skill-format';
import { byText } from '#libs/shared/kernel';
import type { Procedure } from '../skill-text.js';
import { actionsOf, isTelling, nameOf, type Worked } from './actions.js';
import { slotsOf, type Slot } from './alignment.js';
import { templatesOf, type Argument } from './arguments.js';
import { unquoted } from './commands.js';
import { descriptionOf, taskOf } from './description.js';
import { topicOf } from './naming.js';
import { withChoices } from './options.js';
import { phrasesOf, requestOf, summaryOf } from './requests.js';
import { nameIn } from './step-titles.js';
import { argumentList, codeSpan, isPersonal, stepList } from './steps-text.js';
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

/** The answer and the commit messages, in which an agent says plainly what it did. */
const accountsOf = (run: Worked): string[] => [
  summaryOf(run),
  ...actionsOf(run.steps).flatMap(({ words }) =>
    words.flatMap((word, at) =>
      /^(?:-a?m|--title)$/.test(words[at - 1] ?? '') && /^["']/.test(word)
        ? summaryOf({ ...run, answer: unquoted(word).replace(/^\S+: /, '') })
        : [],
    ),
  ),
];

function checkSection(steps: (Slot & { line: string })[], check: Slot & { line: string }): string[] {
  const at = steps.indexOf(check);
  const isLast = !steps.slice(at + 1).some(({ action, isOptional }) => isTelling(action) && !isOptional);
  const subject =
    check.line.length > 100 || check.line.includes('\n')
      ? `step ${at + 1}`
      : `${codeSpan(check.line)} (step ${at + 1})`;
  const result = /<query>|select /i.test(check.line) ? 'shows what the request asked for' : 'succeeds';
  return [
    '## Check',
    `${isLast ? 'The work is done when' : 'Go on only once'} ${subject} ${result}. If not, fix the cause and run it again.`,
  ];
}

/** As a run typed it, so that an answer can be searched for it. */
function mentionOf({ action }: Slot, line: string): string | undefined {
  const last = action.head.at(-1) ?? '';
  const name = nameOf(action);
  if (new RegExp(String.raw`(?<!\w)${name.replace(/\W/g, '.')}`).test(line)) return name;
  const typed = /\b(?:npm|pnpm|yarn|bun)(?: run)? \S+/.exec(line)?.[0];
  return typed?.endsWith(last)
    ? typed
    : [action.head.slice(1).join(' '), action.head[0] ?? '']
        .filter((part, at) => at > 0 || part.includes(' '))
        .find((part) => part.length > 3 && line.includes(part));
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
  const anyName = new RegExp(
    String.raw`(?<!team |\S)(?:\S*(?<!\p{L})(?:${names.join('|')})(?!\p{L})\S*\s*)+`,
    'giu',
  );
  return names.length > 0 ? request.replace(anyName, 'a teammate ').trim() : request;
}

/** What the runs of one task have in common, as a skill. */
export function procedureOf(given: readonly Worked[]): DraftedProcedure {
  const runs = inFixedOrder(given);
  const actions = runs.map(({ steps }) => actionsOf(steps));
  const shared = slotsOf(actions);
  const slots = withChoices(shared.length > 0 ? shared : slotsOf(actions.slice(0, 1)));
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
    runs: runs.map((run, at) => ({ request: requests[at] ?? '', accounts: accountsOf(run) })),
    steps: required,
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
    description: descriptionOf(topic, requests, [
      ...new Set(
        telling.map(
          (step) =>
            (step.action.head[0] === 'npm' && mentionOf(step, step.line)) || nameIn(step.action, step.line),
        ),
      ),
    ]),
    steps: [
      ...(args.length > 0
        ? [
            '## Arguments',
            'Take these from the request, the repository or an earlier step, and ask for any that you cannot find.',
            argumentList(args, example),
          ]
        : []),
      '## Steps',
      stepList(slots, lines, args, ({ isOptional, variants }) =>
        isOptional ? `only if needed; ${variants.size} of ${runs.length} runs did` : undefined,
      ),
      ...(check ? checkSection(steps, check) : []),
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
