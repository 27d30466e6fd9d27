import { DEFAULT_DRAFT_DOCS } from '#libs/shared/contracts';
import type { Spec } from './spec.js';
import { flag, integer, text, yes } from './values.js';

const KEY = 'synth-deploy-the-billing-service';

const place = () => [
  flag('--local', 'act in the project that is named after the current folder'),
  text('--cwd <folder>', 'act in the project that is named after this folder'),
];

export const draft = {
  usage: 'draft',
  heading: 'Drafts',
  summary: 'Turn successful runs into skills',
  details: 'No agent receives a draft, and only a person publishes one.',
  examples: ['skill draft generate --agent builder', `skill draft review ${KEY}`],
  load: () => import('../actions/draft.js'),
  commands: [
    {
      usage: 'generate',
      summary: "Draft skills from an agent's newest runs",
      options: [
        text(
          '--agent <id>',
          'whose runs, or * for all (default: SKILLHIVE_AGENT_ID, LEMON_AGENT_ID, then "default" if it has any)',
        ),
        integer(
          '--max-docs <count>',
          `how many of the newest runs (default: ${DEFAULT_DRAFT_DOCS}, and older ones with steps)`,
        ),
        ...place(),
      ],
      examples: ['skill draft generate', 'skill draft generate --agent builder --max-docs 200 --local'],
    },
    {
      usage: 'list',
      summary: 'List the drafts, those that the most people needed first',
      options: place(),
      examples: ['skill draft list'],
    },
    {
      usage: 'review <key>',
      summary: "Show a draft's SKILL.md, its source, its findings and what it resembles",
      options: place(),
      examples: [`skill draft review ${KEY}`],
    },
    {
      usage: 'edit <key>',
      summary: "Edit a draft's SKILL.md in $EDITOR, and audit it again",
      details: 'If the edit is refused, the draft stays as it was and your text is kept in a file.',
      options: [
        text('--file <path>', 'take the new SKILL.md from this file, and open no editor'),
        ...place(),
      ],
      examples: [`skill draft edit ${KEY}`, `skill draft edit ${KEY} --file SKILL.md`],
    },
    {
      usage: 'publish <key>',
      summary: "Install a draft, through the audit and the org's policy",
      options: [
        flag('--force', 'replace a skill that has the key'),
        text('--to <scope>', "global, project:<name> or profile:<name> (default: the draft's scope)"),
        flag('--accept-incomplete', 'publish it although its text was cut off'),
        ...place(),
      ],
      examples: [`skill draft publish ${KEY}`, `skill draft publish ${KEY} --project web --to global`],
    },
    {
      usage: 'delete <key>',
      summary: 'Delete a draft, and erase its text',
      details: 'It asks first. A script passes --force, or pipes in the answer.',
      options: [flag('-f, --force', 'do not ask for confirmation'), yes().hideHelp(), ...place()],
      examples: [`skill draft delete ${KEY} --force`],
    },
  ],
} as const satisfies Spec;
