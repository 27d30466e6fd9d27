import type { Spec } from './spec.js';

export const audit: Spec = {
  usage: 'audit <paths...>',
  summary: 'Audit skills on disk, with no server',
  details:
    'Each path is a skill, a tree of skills or an archive. The exit code is 1 if any skill would be ' +
    'blocked. A pass means that no rule matched, not that the skill is safe.',
  examples: ['audit ./skills', 'audit ./deploy vendor.zip --json'],
  load: async () => (await import('../actions/audit.js')).audit,
};
