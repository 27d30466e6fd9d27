import { MAX_HOLDOUT_DAYS, MAX_HOLDOUT_PERCENT } from '#libs/shared/contracts';
import type { Spec } from './spec.js';
import { integer, withDefault } from './values.js';

export const HOLDOUT = {
  usage: 'holdout',
  summary: 'Withhold a skill from some people, to see whether it is worth having',
  details: 'It compares all the runs that the skill applies to, in both arms, whether or not they loaded it.',
  examples: ['skill holdout start deploy --percent 20 --days 14', 'skill holdout show deploy'],
  load: () => import('../actions/skill-holdout.js'),
  commands: [
    {
      usage: 'start <key>',
      summary: 'Withhold the skill from a share of people for a set time',
      options: [
        withDefault(20, integer('--percent <share>', `of people, at most ${MAX_HOLDOUT_PERCENT}`)),
        withDefault(14, integer('--days <days>', `for how long, at most ${MAX_HOLDOUT_DAYS}`)),
      ],
      examples: ['skill holdout start deploy', 'skill holdout start deploy --percent 50 --days 30'],
    },
    {
      usage: 'show <key>',
      isDefault: true,
      summary: "Show the verdict of the skill's newest holdout, with both arms' figures",
      examples: ['skill holdout show deploy'],
    },
    {
      usage: 'stop <key>',
      summary: 'Give everyone the skill again; the result stays',
      examples: ['skill holdout stop deploy'],
    },
  ],
} as const satisfies Spec;
