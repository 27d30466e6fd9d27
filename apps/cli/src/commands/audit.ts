import { changedSince } from './eval.js';
import type { Spec } from './spec.js';
import { choice, flag, requiredReason } from './values.js';

export const audit = {
  usage: 'audit <paths...>',
  summary: 'Audit skills and plugins on disk',
  details:
    'Each path is a skill, a plugin, a tree of them or an archive. The exit code is 1 if any would be ' +
    'blocked. A pass means that no rule matched, not that the skill is safe. It needs no server. It ' +
    'also names descriptions that nearly copy each other, or, if you have a server, one in the library.',
  options: [
    changedSince(),
    flag('--sarif', 'print SARIF 2.1.0, for code scanning'),
    flag('--offline', 'send no description to a server'),
    choice('--fail-on <verdict>', 'the mildest verdict that exits 1 (default: block)', ['warn', 'block']),
  ],
  examples: ['audit ./skills', 'audit ./skills --sarif --fail-on warn', 'audit ./deploy vendor.zip --json'],
  load: () => import('../actions/audit.js'),
} as const satisfies Spec;

const waivers = () => import('../actions/skill-waivers.js');

export const WAIVERS = [
  {
    usage: 'waive <key> <finding>',
    summary: 'Waive one warning, for as long as its text stays the same',
    details: '"skill review <key>" shows each finding\'s id. The start of an id will do.',
    options: [requiredReason()],
    examples: ['skill waive deploy 3f9a1c07 --reason "Our own installer"'],
    load: waivers,
  },
  {
    usage: 'waivers <key>',
    summary: "List a skill's waivers",
    examples: ['skill waivers deploy'],
    load: waivers,
  },
  {
    usage: 'unwaive <key> <finding>',
    summary: 'End a waiver',
    examples: ['skill unwaive deploy 3f9a1c07'],
    load: waivers,
  },
] as const satisfies Spec[];
