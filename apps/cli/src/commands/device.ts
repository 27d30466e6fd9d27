import { DEVICE_STATES } from '#libs/shared/contracts';
import type { Spec } from './spec.js';
import { choice, flag, requiredReason, text, yes } from './values.js';

export const device = {
  usage: 'device',
  summary: 'List the machines that are set up, and end their access',
  details:
    'Reviewers and owners of the whole org see every device, and anyone else their own. ' +
    'Name a device by its id, or by a name that it alone has.',
  examples: ['device list --behind', 'device show ada-laptop'],
  load: () => import('../actions/device.js'),
  commands: [
    {
      usage: 'list',
      summary: 'List devices, with their last contact and what is behind',
      options: [
        text('--search <text>', "only those with this in their name or their person's"),
        choice('--state <state>', 'only those in this state', DEVICE_STATES),
        flag('--behind', 'only those on which something is behind'),
        flag('--outstanding', 'only those that a recall waits for'),
      ],
      examples: ['device list', 'device list --outstanding', 'device list --search ada --state silent'],
    },
    {
      usage: 'show <id>',
      summary: 'Show a device, with each version that it holds or lacks',
      examples: ['device show ada-laptop'],
    },
    {
      usage: 'revoke <id>',
      summary: "End a device's access for good",
      details: "It removes the org's skills at its next contact. Until then a recall still waits for it.",
      options: [yes()],
      examples: ['device revoke ada-laptop'],
    },
    {
      usage: 'write-off <id>',
      summary: 'Revoke a lost device, and let no recall wait for it',
      details: 'It needs an owner. Incident reports go on listing the device, as written off.',
      options: [requiredReason(), yes()],
      examples: ['device write-off ada-laptop --reason "Wiped by IT"'],
    },
  ],
} as const satisfies Spec;
