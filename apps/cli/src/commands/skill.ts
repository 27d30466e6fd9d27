import { COMMENTS } from './comments.js';
import { PLATFORMS, SKILL_STATES, type SkillSwitch } from '#libs/shared/contracts';
import { WAIVERS } from './audit.js';
import { SKILL_EXPORT } from './folders.js';
import { RECALL } from './recall.js';
import { HOLDOUT } from './holdout.js';
import { evalResults } from './eval-results.js';
import { OUTCOMES } from './outcomes.js';
import { ROLLOUT, rolloutOptions } from './rollouts.js';
import { skillEval } from './eval.js';
import { draft } from './draft.js';
import { CURATION } from './curator.js';
import type { Spec } from './spec.js';
import { choice, flag, integer, list, requiredReason, text, version, yes } from './values.js';

const reading = () => import('../actions/skill-read.js');
const reviewing = () => import('../actions/skill-review.js');
const deciding = () => import('../actions/skill-decide.js');
const changing = () => import('../actions/skill-change.js');

export const asOf = () => text('--as-of <when>', 'as it was at this position in the log, or this time');

const replaceLatest = () =>
  flag('--replace-latest', 'replace the latest version, though you stay at an older, fixed one');

const decisionOptions = () => [
  flag('--all', 'every held version, in all scopes unless one is given'),
  text('--digest <digest>', 'only if this is the digest held').conflicts('all'),
  text('--reason <reason>', 'why, for the record'),
];

const switchCommand = <Verb extends SkillSwitch>(verb: Verb, summary: string, details?: string) =>
  ({
    usage: `${verb} <key>` as const,
    summary,
    details,
    examples: [`skill ${verb} deploy`, `skill ${verb} deploy --project billing`],
    load: changing,
  }) satisfies Spec;

const LIBRARY = [
  {
    heading: 'Library',
    usage: 'install <source>',
    summary: 'Audit and install skills and plugins',
    details:
      "The source is a skill's folder or its SKILL.md, a plugin, a tree of them, a zip, .skill or tar.gz of " +
      'those, or one that the server fetches: <owner>/<repo>, gitlab:<group>/<repo> or a git URL, each with ' +
      '//<folder> and #<ref> if need be; the address of a page in a repository; registry:<namespace>/<name>; ' +
      'builtin:<key>. The server goes on with those if you stop the command. Installing ' +
      'again updates what has changed. The exit code is 1 if any skill was blocked or skipped.',
    options: [
      flag('--force', 'take over keys that other sources hold'),
      replaceLatest(),
      text('--key <key>', "a single skill's key, in place of its folder's name"),
      ...rolloutOptions(),
    ],
    examples: [
      'skill install ./skills',
      'skill install deploy.zip --project billing',
      'skill install ./skills/deploy --rollout 10,25,50',
      'skill install github:acme/tools//skills/deploy#v2',
      'skill install builtin:commit-message',
    ],
    load: () => import('../actions/skill-install.js'),
  },
  {
    usage: 'update [key]',
    summary: 'Fetch skills from their sources again',
    details:
      'Skills that came from a folder or an archive are read again on this machine. An update that is ' +
      'held, blocked or fails leaves the served version as it is. The exit code is 1 if any was blocked or failed.',
    options: [
      flag('--all', 'every skill of the scope that has a source, built-ins apart'),
      flag('--force', 'replace edits and rollbacks, and accept tags that were moved'),
      replaceLatest(),
    ],
    examples: ['skill update deploy', 'skill update --all'],
    load: () => import('../actions/skill-update.js'),
  },
  {
    usage: 'browse [words...]',
    summary: "Show what the org's registry offers",
    details: 'Without a registry it shows the built-in skills.',
    examples: ['skill browse', 'skill browse release notes'],
    load: () => import('../actions/skill-browse.js'),
  },
  {
    usage: 'list',
    summary: 'List skills, then those that were skipped',
    details: 'It shows every state if the key may see them. With --json and no --state, only served skills.',
    options: [
      text('--category <category>', 'only this category'),
      choice('--state <state>', 'only this state', [...SKILL_STATES, 'all']),
      flag('--all', 'also those outside the selection'),
      asOf(),
    ],
    examples: ['skill list', 'skill list --state pending', 'skill list --as-of 2026-03-01T09:00:00Z'],
    load: reading,
  },
  {
    usage: 'search <words...>',
    summary: 'Find served skills, best match first',
    details: 'It looks in names, descriptions and bodies. Punctuation has no special meaning.',
    options: [
      integer('--limit <count>', 'how many at most (default: 10)'),
      flag('--nearest', 'show the nearest skills even if nothing fits'),
    ],
    examples: ['skill search roll back a release', 'skill search postgres --limit 3 --project billing'],
    load: () => import('../actions/skill-search.js'),
  },
  {
    usage: 'inspect <key>',
    summary: "Show a skill's details, frontmatter and body",
    options: [integer('--version <version>', 'this version'), asOf()],
    examples: ['skill inspect deploy', 'skill inspect deploy --version 2'],
    load: reading,
  },
  {
    usage: 'check [key]',
    summary: 'Show readiness, verdict, drift and upstream',
    details:
      "Readiness is judged by this machine's platform, PATH and the names of its variables. Drift is an edit " +
      'or a rollback since the last fetch. Each source is asked now.',
    examples: ['skill check', 'skill check deploy'],
    load: () => import('../actions/skill-check.js'),
  },
  {
    usage: 'remove <key>',
    summary: 'Remove a skill; its history stays',
    options: [yes()],
    examples: ['skill remove deploy'],
    load: changing,
  },
] as const satisfies Spec[];

const REVIEW = [
  {
    heading: 'Review',
    usage: 'review [key]',
    summary: 'List held versions and all else that waits, or show one with its diff',
    examples: ['skill review', 'skill review deploy'],
    load: reviewing,
  },
  {
    usage: 'approve [keys...]',
    summary: 'Approve held versions, so that they are served',
    details:
      'Without --digest it shows the findings of the version held now, and approves those bytes alone.',
    options: [
      ...decisionOptions(),
      ...rolloutOptions(),
      flag(
        '--override-evals',
        'serve it without the passing evals that the policy demands (owners; needs --reason)',
      ),
    ],
    examples: [
      'skill approve deploy --reason "Known installer"',
      'skill approve deploy --rollout',
      'skill approve --all',
    ],
    load: deciding,
  },
  {
    usage: 'reject [keys...]',
    summary: 'Discard held versions; served ones stay',
    options: [...decisionOptions(), yes()],
    examples: ['skill reject deploy --reason "Pipes a download into sh"'],
    load: deciding,
  },
] as const satisfies Spec[];

const STATE = [
  { heading: 'State', ...switchCommand('enable', 'Serve a disabled skill again') },
  switchCommand('disable', 'Stop serving a skill', "In a project, this switches the org's skill off there."),
  switchCommand('pin', 'Protect a skill from curation'),
  switchCommand('unpin', 'Lift that protection'),
  switchCommand('archive', 'Put an unused skill away'),
  switchCommand('restore', 'Bring an archived skill back'),
  {
    usage: 'owner <key> [new-team]',
    summary: 'Show or set the team that owns a skill or a plugin',
    details:
      "Only that team and the org's owners then change or approve it; what others upload waits as a proposal. " +
      "A plugin's skills go with it, unless they have another owner.",
    options: [
      flag('--restrict', "hide it from everyone but that team and the org's owners"),
      flag('--open', 'end that restriction').conflicts('restrict'),
      flag('--clear', 'leave it without an owning team').conflicts(['restrict', 'open']),
    ],
    examples: [
      'skill owner refunds payments',
      'skill owner refunds --restrict',
      'skill owner plugin:deploy platform',
      'skill owner refunds',
    ],
    load: () => import('../actions/skill-owner.js'),
  },
] as const satisfies Spec[];

const VERSIONS = [
  {
    heading: 'Versions',
    usage: 'history <key>',
    summary: "List a skill's versions",
    examples: ['skill history deploy'],
    load: reading,
  },
  {
    usage: 'diff <key> [from] [to]',
    summary: 'Compare two versions',
    details:
      'By default it compares the held version with the served one, else the newest with the one before.',
    options: [integer('--from <version>', 'the older side'), integer('--to <version>', 'the newer side')],
    examples: ['skill diff deploy', 'skill diff deploy 1 3'],
    load: reading,
  },
  {
    usage: 'rollback <key> [version]',
    summary: "Add a version with an earlier one's content",
    options: [version(), flag('--force', 'replace a held version that someone else submitted')],
    examples: ['skill rollback deploy 2'],
    load: changing,
  },
  {
    usage: 'purge <key> [version]',
    summary: 'Erase the files of a version that is not served',
    details: 'This is for a leaked secret, and cannot be undone.',
    options: [version(), requiredReason(), yes()],
    examples: ['skill purge deploy 2 --reason "Held a live token"'],
    load: changing,
  },
] as const satisfies Spec[];

const AS_AN_AGENT = [
  {
    heading: 'What agents get',
    usage: 'listing',
    summary: 'Print the listing for a system prompt',
    options: [
      integer('--budget <characters>', 'its greatest length (default: 4000)'),
      text('--query <words>', 'put the skills that match first'),
      choice('--format <format>', 'its form', ['text', 'xml']),
      list('--tools <list>', "the agent's tools, comma-separated"),
      choice('--platform <platform>', "the agent's platform", PLATFORMS),
    ],
    examples: ['skill listing', 'skill listing --budget 20000 --tools bash,read'],
    load: reading,
  },
  {
    usage: 'read <key>',
    summary: 'Call the read_skill tool',
    options: [
      choice('--view <view>', 'how much', ['full', 'summary', 'section', 'file']),
      text('--section <heading>', 'this section alone').implies({ view: 'section' }),
      text('--path <path>', 'this file alone').implies({ view: 'file' }).conflicts('section'),
      integer('--max-chars <count>', 'cut the text at this length'),
    ],
    examples: ['skill read deploy', 'skill read deploy --section Rollback'],
    load: reading,
  },
] as const satisfies Spec[];

export const skill = {
  usage: 'skill',
  aliases: ['skills'],
  summary: 'Install, review and manage skills',
  examples: [
    'skill install ./skills',
    'skill review',
    'skill approve deploy',
    'skill list --project billing',
  ],
  commands: [
    ...LIBRARY,
    skillEval,
    ...REVIEW,
    ...COMMENTS,
    ...WAIVERS,
    ...STATE,
    ...VERSIONS,
    ...RECALL,
    ...OUTCOMES,
    evalResults,
    ROLLOUT,
    HOLDOUT,
    draft,
    ...CURATION,
    ...AS_AN_AGENT,
    ...SKILL_EXPORT,
  ],
} as const satisfies Spec;
