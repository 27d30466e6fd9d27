import { InvalidArgumentError } from 'commander';
import {
  DEFAULT_ROLLOUT_HOURS,
  DEFAULT_ROLLOUT_STEPS,
  MAX_ROLLOUT_HOURS,
  parseHours,
  parseSteps,
  STEPS_RULE,
} from '#libs/shared/contracts';
import type { Spec } from './spec.js';
import { flag, integer, parsed, text } from './values.js';

function steps(value: string): number[] | false {
  const given = parseSteps(value);
  if (given) return given;
  const swallowed = /^[\d\s,.%-]*$/.test(value) ? '' : ' A key or a source goes before --rollout.';
  throw new InvalidArgumentError(STEPS_RULE + swallowed);
}

function hours(value: string): number {
  const given = parseHours(value);
  if (given !== undefined) return given;
  throw new InvalidArgumentError(`It must be a number from 0 to ${MAX_ROLLOUT_HOURS}.`);
}

/** `--no-rollout` makes `rollout` false. */
export const rolloutOptions = () =>
  [
    parsed('--rollout [steps]', 'give it to these percentages of people in turn', steps).preset(
      DEFAULT_ROLLOUT_STEPS.join(),
    ),
    parsed('--min-hours <hours>', `the least time in each step (default: ${DEFAULT_ROLLOUT_HOURS})`, hours),
    flag('--no-rollout', 'give it to everyone at once, whatever the policy says'),
  ] as const;

const steering = () =>
  [
    integer('--version <version>', 'only if this version is the one being rolled out'),
    text('--reason <reason>', 'why, for the record'),
  ] as const;

export const ROLLOUT = {
  usage: 'rollout',
  summary: 'Show, promote or stop the rollout of a version',
  details: '"skill install" and "skill approve" start one, with --rollout.',
  examples: ['skill rollout deploy', 'skill rollout promote deploy', 'skill rollout stop deploy'],
  load: () => import('../actions/skill-rollout.js'),
  commands: [
    {
      usage: 'show <key>',
      summary: "Show a skill's newest rollout: both arms, their difference and its steps",
      isDefault: true,
      examples: ['skill rollout deploy', 'skill rollout show deploy --json'],
    },
    {
      usage: 'promote <key>',
      summary: 'Give the new version to everyone',
      options: [flag('--next', 'take only the next step'), ...steering()],
      examples: ['skill rollout promote deploy', 'skill rollout promote deploy --next'],
    },
    {
      usage: 'stop <key>',
      summary: 'Give everyone the stable version again',
      options: [...steering()],
      examples: ['skill rollout stop deploy --reason "It skips the smoke test"'],
    },
  ],
} as const satisfies Spec;
