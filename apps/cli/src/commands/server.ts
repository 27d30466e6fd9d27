import type { Spec } from './spec.js';
import { choice } from './values.js';

export const serve: Spec = {
  usage: 'serve',
  summary: 'Run the server in the foreground',
  details:
    'It uses SKILLHIVE_DATABASE_URL and SKILLHIVE_REDIS_URL if they are set, and else an embedded ' +
    'database in SKILLHIVE_DATA_DIR. It listens on SKILLHIVE_HOST and SKILLHIVE_PORT.',
  options: [choice('--role <role>', 'what this process does', ['all', 'api', 'worker']).default('all')],
  examples: ['serve', 'serve --role worker'],
  load: async () => (await import('../actions/serve.js')).serve,
};

export const status: Spec = {
  usage: 'status',
  summary: 'Show queue depths, and the read models that lag in any org',
  details: "It needs the operator's token.",
  examples: ['status', 'status --json'],
  load: async () => (await import('../actions/status.js')).status,
};

export const doctor: Spec = {
  usage: 'doctor',
  summary: 'Check the set-up, and say how to mend each fault',
  details:
    'It checks Node, the configuration, the data folder or Postgres, Redis, the secret key, the server, ' +
    'your key and the read models. It starts nothing, changes nothing, and exits 1 if a check fails.',
  examples: ['doctor', 'doctor --json'],
  load: async () => (await import('../actions/doctor.js')).doctor,
};

export const stop: Spec = {
  usage: 'stop',
  summary: 'Stop the local server',
  examples: ['stop'],
  load: async () => (await import('../actions/stop.js')).stop,
};
