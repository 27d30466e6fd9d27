import { REPORTERS, type Feature } from './feature.js';

const event = { hook_event_name: 'UserPromptSubmit', session_id: 's', prompt_id: 'p', prompt: 'Fix it' };
const rule = { who: REPORTERS, body: () => event };

export default {
  routes: {
    'POST ~/hooks': rule,
    'POST ~/projects/{project}/hooks': rule,
    'POST ~/profiles/{profile}/hooks': rule,
  },
  fill: async (org) => void (await org.post('/hooks', event)),
} satisfies Feature;
