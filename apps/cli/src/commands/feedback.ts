import { FAMILIES, ROUTING_WINDOW_DAYS } from '#libs/shared/contracts';
import type { Spec } from './spec.js';
import { choice, flag, integer, text } from './values.js';

const actions = () => import('../actions/feedback.js');

export const feedback = {
  usage: 'feedback',
  summary: `Show how each model fared in the last ${ROUTING_WINDOW_DAYS} days`,
  details: 'A fingerprint is <family>|<toolset>|<workspace>|<provider>|<model>, with - for a missing part.',
  examples: ['feedback stats', 'feedback list --family code --since 7'],
  load: actions,
  commands: [
    {
      usage: 'stats',
      summary: 'Sum up the runs that routing draws on',
      examples: ['feedback stats'],
    },
    {
      usage: 'list',
      summary: "List each fingerprint's record, the busiest first",
      options: [
        choice('--family <family>', 'only this task family', FAMILIES),
        text('--workspace <workspace>', 'only this workspace'),
        integer('--since <days>', 'only those with a sample in this many days'),
      ],
      examples: ['feedback list --family code --workspace /srv/app'],
    },
    {
      usage: 'inspect <fingerprint>',
      summary: "Show one fingerprint's record",
      options: [flag('-v, --verbose', 'with its count of each outcome')],
      examples: ["feedback inspect 'code|-|/srv/app|anthropic|claude-sonnet-4' -v"],
    },
  ],
} as const satisfies Spec;

export const route = {
  usage: 'route <prompt>',
  summary: 'Show which model a prompt would get, and why',
  options: [
    text('--workspace <workspace>', "as in the runs that are reported (default: this repository's remote)"),
    text('--default-model <model>', 'the end of the chain (default: the setting routing.defaultModel)'),
  ],
  examples: ['route "Fix the flaky login test"', 'route "Explain the outage" --workspace /srv/app'],
  load: actions,
} as const satisfies Spec;
