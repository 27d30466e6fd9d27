import type { Spec } from './spec.js';
import { flag, integer, requiredReason, text, version, yes } from './values.js';

const actions = () => import('../actions/skill-recall.js');
const incidents = () => import('../actions/skill-incident.js');

export const DEFAULT_WAIT_SECONDS = 600;

const wait = () => flag('--wait', 'count down until no device holds it; exit 1 if the time runs out first');
const timeout = () =>
  integer('--timeout <seconds>', `wait this long at most (default with --wait: ${DEFAULT_WAIT_SECONDS})`, 0);

export const RECALL = [
  {
    heading: 'Recall',
    usage: 'recall <key> [version]',
    summary: 'Withdraw a version everywhere, and list who had it',
    details:
      'It ends the same files under every key and scope, and bars them from coming back. ' +
      'The newest earlier approved version that was not rolled back is served instead, and the next ' +
      'version waits for a reviewer.',
    options: [
      version(),
      requiredReason(),
      flag('--dry-run', 'say what would end and what would be served, and change nothing'),
      wait(),
      timeout(),
      yes(),
    ],
    examples: [
      'skill recall deploy 3 --reason "Drops the wrong database"',
      'skill recall deploy 3 --reason Unsafe --wait',
    ],
    load: actions,
  },
  {
    usage: 'unrecall <key> [version]',
    summary: 'Let recalled files be installed again',
    options: [version(), requiredReason()],
    examples: ['skill unrecall deploy 3 --reason "A false alarm"'],
    load: actions,
  },
  {
    usage: 'exposure <key> [version]',
    summary: 'List who loaded or downloaded a skill, and the devices that hold it',
    options: [version(), wait(), timeout()],
    examples: ['skill exposure deploy', 'skill exposure deploy 3 --wait --timeout 3600'],
    load: actions,
  },
  {
    usage: 'incident <key> [version]',
    summary: "Tell a version's whole story, for an auditor",
    details: 'It says who wrote, approved, fetched, loaded, recalled and removed the version, and when.',
    options: [version(), text('-o, --out <file>', 'write it to a file whose name ends in .html or .json')],
    examples: ['skill incident deploy 3', 'skill incident deploy 3 --out deploy-3.html'],
    load: incidents,
  },
  {
    usage: 'dismiss-alert <key> [version]',
    summary: 'End the alert for the use of a recalled version',
    details: 'A use by another device or key raises it again.',
    options: [version(), text('--reason <reason>', 'why, for the record')],
    examples: ['skill dismiss-alert deploy 3 --reason "The run changed nothing"'],
    load: incidents,
  },
] as const satisfies Spec[];
