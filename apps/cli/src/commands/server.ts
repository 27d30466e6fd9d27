import type { Spec } from './spec.js';
import { choice, withDefault } from './values.js';

export const serve = {
  usage: 'serve',
  summary: 'Run the server in the foreground',
  details:
    'It uses SKILLHIVE_DATABASE_URL and SKILLHIVE_REDIS_URL if they are set, and else an embedded ' +
    'database in SKILLHIVE_DATA_DIR. It listens on SKILLHIVE_HOST and SKILLHIVE_PORT.',
  options: [withDefault('all', choice('--role <role>', 'what this process does', ['all', 'api', 'worker']))],
  examples: ['serve', 'serve --role worker'],
  load: () => import('../actions/serve.js'),
} as const satisfies Spec;

export const status = {
  usage: 'status',
  summary: 'Show queue depths, and the read models that lag in any org',
  details: "It needs the operator's token.",
  examples: ['status', 'status --json'],
  load: () => import('../actions/status.js'),
} as const satisfies Spec;

export const doctor = {
  usage: 'doctor',
  summary: 'Check the set-up, and say how to mend each fault',
  details:
    'It checks Node, the configuration, the data folder or Postgres, Redis, the secret key, the server, ' +
    'your key and the read models. After "setup", it checks each link between this machine\'s agents and the ' +
    'server. It starts no server, changes nothing, and exits 1 if a check fails.',
  examples: ['doctor', 'doctor --json'],
  load: () => import('../actions/doctor.js'),
} as const satisfies Spec;

export const stop = {
  usage: 'stop',
  summary: 'Stop the local server',
  examples: ['stop'],
  load: () => import('../actions/stop.js'),
} as const satisfies Spec;

export const demo = {
  usage: 'demo',
  summary: 'Fill a separate org with sample data, to explore the console',
  details:
    "It needs the operator's token, which the local server supplies. Each run makes a new org whose slug " +
    'starts with skillhive-demo. Your own orgs and your login stay as they are.',
  examples: ['demo', 'demo --json'],
  load: () => import('../actions/demo.js'),
} as const satisfies Spec;
