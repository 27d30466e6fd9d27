import { InvalidArgumentError } from 'commander';
import type { Spec } from './spec.js';
import { choice, flag, integer, parsed, text } from './values.js';

const dollars = (value: string) => {
  if (/^\d*\.?\d+$/.test(value) && Number(value) > 0) return Number(value);
  throw new InvalidArgumentError('It must be an amount above 0, such as 2.50.');
};

export const changedSince = () =>
  text('--changed-since <ref>', 'only what has changed since this git branch or commit was left');

export const skillEval = {
  usage: 'eval <targets...>',
  summary: 'Test whether a skill loads when it should, and whether it helps',
  details:
    "Each target is a skill's folder, a tree of them, an archive, or the key of a served skill. Its suite is " +
    'evals/evals.json and eval_queries.json. With no agent, triggers are estimated by search and cases are not ' +
    'run. After -- comes an agent command, which gets each prompt on standard input in a clean folder, with ' +
    'and without the skill. The agent and "command" assertions run the author\'s code with your rights. The ' +
    'exit code is 1 if a skill failed or is ungraded.',
  takesCommand: true,
  options: [
    flag('--dry-run', 'only read the suites, and count their cases and queries'),
    changedSince(),
    integer('--version <version>', 'this version of the key, in place of the served one'),
    flag('--unapproved', 'let the agent run a stored version that nobody has approved'),
    choice('--agent <preset>', 'run this agent, with no command of your own', ['claude-code', 'codex']),
    text('--model <model>', "the agent's model"),
    choice('--against <baseline>', 'what to compare with (default: none)', ['none', 'served']),
    integer('--repeats <count>', 'trials of each case in each arm, and of each query (default: 3)'),
    integer('--concurrency <count>', 'trials at a time (default: 4)'),
    integer('--timeout <seconds>', 'for one trial (default: 300)'),
    integer('--max-time <seconds>', "for one skill's trials (default: 3600)"),
    integer('--max-tokens <count>', "for one skill's trials (default: 20000000)"),
    parsed('--max-cost <usd>', "for one skill's trials (default: 20)", dollars),
    flag('--fresh', 'discard the finished trials of an interrupted run'),
    flag('--allow-no-suite', 'do not fail a skill for having no suite'),
    flag('--record', "record the results for the skill's review (the default, if your key may)"),
    flag('--no-record', "keep the results out of the skill's review"),
    text('--junit <file>', 'write a JUnit report'),
    text('--markdown <file>', 'write a report for a pull request'),
    text('--output <folder>', "keep each trial's outputs and grades in <folder>/<key>-workspace"),
  ],
  examples: [
    'skill eval ./skills --dry-run',
    'skill eval ./skills/deploy',
    'skill eval ./skills/deploy --agent claude-code --against served',
    'skill eval deploy --version 4 --unapproved -- ./agent.sh',
    'skill eval ./skills --changed-since origin/main --junit evals.xml --markdown evals.md -- claude -p',
  ],
  load: () => import('../actions/skill-eval.js'),
} as const satisfies Spec;
