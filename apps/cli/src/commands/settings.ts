import type { Spec } from './spec.js';

const actions = () => import('../actions/settings.js');

export const settings: Spec = {
  usage: 'settings',
  summary: "Show and change the org's flags and policy",
  examples: ['settings', 'settings set policy.requireApproval=true'],
  commands: [
    {
      usage: 'get [name]',
      summary: 'Show every setting, or one',
      isDefault: true,
      examples: ['settings get', 'settings get policy.fourEyes'],
      load: async () => (await actions()).get,
    },
    {
      usage: 'set <changes...>',
      summary: 'Change settings, all in one write',
      details: 'Each change is name=value. A flag is default-on, opt-in or off.',
      examples: ['settings set policy.fourEyes=true', 'settings set flags.skills_hub_v2=off fourEyes=false'],
      load: async () => (await actions()).set,
    },
  ],
};
