import { DEFAULT_TIMING, RUN_STATUSES, TIMING_RANGES } from '#libs/shared/contracts';
import type { Spec } from './spec.js';
import { choice, flag, integer, list, text, yes } from './values.js';

const ranged = <Flags extends string>(flags: Flags, help: string, field: keyof typeof TIMING_RANGES) =>
  integer(flags, `${help} (default: ${DEFAULT_TIMING[field]})`, TIMING_RANGES[field].min);

export const automation = {
  usage: 'automation',
  aliases: ['automations'],
  summary: "Give a profile's agent a prompt, or evaluate skills, on a schedule",
  examples: ['automation list', 'automation run nightly --wait'],
  load: () => import('../actions/automation.js'),
  commands: [
    {
      usage: 'list',
      summary: 'List the automations, with their next and last runs',
      isDefault: true,
      examples: ['automation list --profile ops'],
    },
    {
      usage: 'show <id>',
      summary: 'Show an automation and its next slots',
      examples: ['automation show nightly'],
    },
    {
      usage: 'set <id>',
      summary: 'Make or change an automation',
      details:
        'A new one needs --profile, --schedule and either a prompt or --evals, and the rest has defaults. In a change, what is left out stays as it is.',
      options: [
        text('--schedule <schedule>', 'five cron fields, or words such as "every day at 9am"'),
        text('--prompt <text>', 'what the agent is asked').conflicts('promptFile'),
        text('--prompt-file <path>', 'read the prompt from a file, or with - from standard input'),
        flag('--evals', 'evaluate the served skills that have suites, and send no prompt').conflicts([
          'prompt',
          'promptFile',
        ]),
        list('--skills <keys>', 'evaluate only these, or with "" all of them').conflicts([
          'prompt',
          'promptFile',
        ]),
        flag('--held', 'evaluate their held versions too').conflicts(['prompt', 'promptFile']),
        flag('--no-held', 'evaluate only what is served'),
        text('--name <name>', 'a name for people (default: the id)'),
        text('--timezone <zone>', 'an IANA time zone, such as Europe/London (default: UTC)'),
        ranged('--jitter-sec <seconds>', 'start up to this long after the slot', 'jitterSec'),
        ranged('--timeout-ms <ms>', 'how long a run may take', 'timeoutMs'),
        ranged('--max-retries <count>', 'how often to try a failed run again', 'maxRetries'),
        ranged('--retry-backoff-ms <ms>', 'the pause before a retry', 'retryBackoffMs'),
        flag('--monitor', 'announce an output only if it differs from the last'),
        flag('--no-monitor', 'announce every output'),
        flag('--quiet-first-run', "do not announce a monitor's first output"),
        flag('--no-quiet-first-run', "announce a monitor's first output"),
        flag('--disabled', 'leave it paused'),
      ],
      examples: [
        'automation set nightly --profile ops --schedule "daily at 2am" --prompt "Run tidy-logs."',
        'automation set standup --profile ops --schedule "30 9 * * 1-5" --timezone Europe/Berlin --prompt-file standup.md',
        'automation set evals --profile ci --schedule weekly --evals',
        'automation set standup --max-retries 2',
      ],
    },
    {
      usage: 'remove <id>',
      summary: 'Remove an automation and its history',
      options: [yes()],
      examples: ['automation remove nightly'],
    },
    {
      usage: 'enable <id>',
      summary: 'Resume an automation at its next slot',
      examples: ['automation enable nightly'],
    },
    {
      usage: 'disable <id>',
      summary: 'Pause an automation',
      examples: ['automation disable nightly'],
    },
    {
      usage: 'run <id>',
      summary: 'Start a run now, even if the automation is disabled',
      details: 'It exits 1 if the run fails at once or, with --wait, does not complete.',
      options: [flag('--wait', "wait for the run's end, and show its output")],
      examples: ['automation run nightly --wait'],
    },
    {
      usage: 'runs <id>',
      summary: "List an automation's runs, newest first",
      options: [
        choice('--status <status>', 'only runs with this status', RUN_STATUSES),
        integer('--limit <count>', 'how many at most (default: 100)'),
      ],
      examples: ['automation runs nightly --status failed'],
    },
    {
      usage: 'abort <run-id>',
      summary: 'Abort a run that is pending or running',
      examples: ['automation abort 3f2b8c1e-7a54-4d09-9c3e-5b1f0a6d2e47'],
    },
  ],
} as const satisfies Spec;

export const runner = {
  usage: 'runner [command...]',
  summary: "Run a profile's automations with your own agent",
  details:
    "For each run it syncs the profile's skills into a work folder, starts the command there, and gives it " +
    'the prompt on standard input. What the command prints is the result, and exit code 0 means completed, ' +
    'unless Claude Code was denied a tool.',
  options: [
    text('--work-dir <folder>', 'where the command runs (default: a temporary folder)'),
    flag('--evals', "also take runs that evaluate skills, which run the commands in the skills' suites"),
    flag('--unapproved', 'as --evals, and for held versions too, which nobody has approved'),
    flag('--once', 'take at most one run that waits, then exit'),
  ],
  examples: [
    'runner --profile ops -- claude -p --allowedTools Skill,Read,Edit,Write,Bash',
    'runner --profile ci --evals -- claude -p',
    'runner --profile ops --once --work-dir ~/ops -- ./agent.sh',
  ],
  load: () => import('../actions/runner.js'),
} as const satisfies Spec;
