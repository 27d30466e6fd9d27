// What runs needed that the skill they had loaded does not say.
import { evenWeights, similarityOf, type Compared } from '#libs/formats/search';
import { actionsOf, isTelling, nameOf, type Action, type Worked } from './actions.js';
import { slotsOf, type Slot } from './alignment.js';
import { templatesOf } from './arguments.js';
import { WEIGHT, withUsualNames } from './commands.js';
import { wordsIn } from './likeness.js';
import { withChoices } from './options.js';
import { inFixedOrder } from './procedure.js';
import { requestOf } from './requests.js';
import { argumentList, codeSpan, stepList } from './steps-text.js';

const ON_TOPIC = 0.2;

/** A skill as a run's steps are compared with it. */
export class SkillText {
  private readonly lines: Set<string>[];
  private readonly topic: Compared;

  /** `texts` are all of its text files, as it may keep commands in a reference or a script. */
  constructor(description: string, texts: string[]) {
    this.topic = { weights: evenWeights(wordsIn(description)) };
    this.lines = texts
      .flatMap((text) => text.replace(/\\\r?\n/g, ' ').split('\n'))
      .map((line) => new Set(withUsualNames(line).match(/\w(?:[\w.:-]*\w)?/g)));
  }

  has({ kind, head }: Action): boolean {
    return kind === 'command' && this.lines.some((words) => head.every((word) => words.has(word)));
  }

  /** Above 0 if the run was about this skill. An agent also loads skills that have nothing to do with its steps. */
  bearingOn(run: Worked): number {
    const followed = actionsOf(run.steps).filter(
      (action) => action.weight > WEIGHT.routine && this.has(action),
    );
    const likeness = similarityOf(this.topic, { weights: evenWeights(wordsIn(requestOf(run))) });
    return followed.length + (likeness >= ON_TOPIC ? likeness : 0);
  }

  /** The commands that the run needed once it had the skill, and that the skill lacks. */
  lacks({ steps }: Worked): Action[] {
    const later = steps.slice(steps.findIndex(({ kind }) => kind === 'load') + 1);
    return actionsOf(later).filter((action) => isTelling(action) && !this.has(action));
  }
}

/** The section to add to the skill. Undefined if it lacks nothing that these runs did. */
export function additionTo(skill: SkillText, given: readonly Worked[]): string | undefined {
  const runs = inFixedOrder(given).filter((run) => skill.lacks(run).length > 0);
  if (runs.length === 0) return undefined;
  const slots = withChoices(
    slotsOf(
      runs.map((run) => skill.lacks(run)),
      true,
    ),
  );
  const { lines, args } = templatesOf(slots, runs.map(requestOf));
  const noteOf = ({ typical, action, isOptional }: Slot) => {
    const isSame = (each: Action) => each.traits[0]?.[0] === action.traits[0]?.[0];
    const all = actionsOf(runs[typical]?.steps ?? []);
    const at = all.findIndex(isSame);
    const [before, after] = [
      all.slice(0, at).findLast((each) => skill.has(each)),
      all.slice(at).find((each) => skill.has(each)),
    ];
    const place = before ? `after ${codeSpan(nameOf(before))}` : after && `before ${codeSpan(nameOf(after))}`;
    return [place, isOptional && 'only if needed'].filter(Boolean).join(', ');
  };
  return [
    '## Further steps',
    stepList(slots, lines, args, noteOf),
    ...(args.length > 0 ? ['In these steps:', argumentList(args, 0)] : []),
  ].join('\n\n');
}
