import type { CommandSpec } from './spec.js';
import { text } from './values.js';

const actions = () => import('../actions/skill-waivers.js');

export const WAIVERS: CommandSpec[] = [
  {
    usage: 'waive <key> <finding>',
    summary: 'Waive one warning, for as long as its text stays the same',
    details: '"skill review <key>" shows each finding\'s id. The start of an id will do.',
    options: [text('--reason <reason>', 'why, for the record (required)').makeOptionMandatory()],
    examples: ['skill waive deploy 3f9a1c07 --reason "Our own installer"'],
    load: async () => (await actions()).waive,
  },
  {
    usage: 'waivers <key>',
    summary: "List a skill's waivers",
    examples: ['skill waivers deploy'],
    load: async () => (await actions()).list,
  },
  {
    usage: 'unwaive <key> <finding>',
    summary: 'End a waiver',
    examples: ['skill unwaive deploy 3f9a1c07'],
    load: async () => (await actions()).unwaive,
  },
];
