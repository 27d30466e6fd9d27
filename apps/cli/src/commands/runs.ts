import { OUTCOMES } from '#libs/shared/contracts';
import type { Spec } from './spec.js';
import { choice, flag, integer, list, required, text, yes } from './values.js';

const ownership = () => [
  text('--agent <id>', 'whose runs they are, unless the key names an agent'),
  text('--person <name>', 'whom the agent worked for, so that their text can be erased'),
  flag('--shared', 'let the org read the text and any steps, and drafts be made from them'),
];

export const runs = {
  usage: 'runs',
  summary: 'Tell the library what agents did',
  details: 'Text that holds a secret is not sent, and its run counts without it.',
  examples: ['runs import', 'runs report --outcome success --prompt "Fix the build"'],
  load: () => import('../actions/runs.js'),
  commands: [
    {
      usage: 'import [paths...]',
      summary: 'Make runs of the past sessions of Claude Code and Codex',
      details:
        'A path is a transcript or a folder of them. The default is ~/.claude/projects and ~/.codex/sessions, ' +
        'or where CLAUDE_CONFIG_DIR and CODEX_HOME have moved them. A turn counts once, also if hooks reported it, so it is safe to import again. ' +
        'Its outcome comes from what you said next and from the checks that ran, and a later import revises it.',
      options: [
        ...ownership(),
        choice(
          '--workspace-is <kind>',
          "what a run names as its workspace (default: the repository's remote)",
          ['repository', 'folder'] as const,
        ),
        flag('--dry-run', 'only count what would be sent, and reach no server; --json lists each turn'),
      ],
      examples: [
        'runs import --dry-run',
        'runs import ~/.claude/projects/-srv-app --agent claude-code --shared',
      ],
    },
    {
      usage: 'share [run]',
      summary: 'Share a run with the org, after seeing exactly what would leave',
      details:
        "The run is the latest turn in this repository, or is named by its id. A session's id or a transcript's path names all of its turns. " +
        'Its prompt, answer and steps leave this machine, and drafts may be made from them. It counts once, also if it was reported as private. ' +
        'Without a terminal, nothing is sent unless --yes is given.',
      options: [
        flag('--dry-run', 'only show what would leave'),
        flag('--undo', 'make it private again, and delete its steps from the server'),
        yes(),
      ],
      examples: [
        'runs share',
        'runs share ~/.claude/projects/-srv-app/4f2a.jsonl --dry-run --json',
        'runs share --undo',
      ],
    },
    {
      usage: 'report',
      summary: 'Report one finished run, as from a script',
      options: [
        required(choice('--outcome <outcome>', 'how it went (required)', OUTCOMES)),
        text('--prompt <text>', 'what was asked'),
        text('--answer <text>', 'what was answered; - reads standard input'),
        list('--skills <keys>', 'the skills that it followed, each perhaps as <key>@<version>'),
        list('--tools <names>', 'the tools that it called'),
        text('--model <model>', 'the model that did the work'),
        text('--provider <provider>', "the model's provider"),
        text('--workspace <workspace>', 'the folder or repository in which it ran'),
        integer('--duration-ms <number>', 'how long it took', 0),
        text('--id <id>', 'makes a repeated report count once'),
        text('--session <key>', 'the conversation that it belongs to'),
        ...ownership(),
      ],
      examples: [
        'runs report --outcome failure --prompt "Deploy the site" --skills deploy@3 --id build-812',
        'runs report --outcome success --prompt "Fix the build" --answer - --shared < answer.txt',
      ],
    },
  ],
} as const satisfies Spec;
