import { setOf } from '../model/options.js';
import { block, warn, type Rule } from './rule.js';

/** Copying a `.env` file to one's own server is a common way to deploy. */
const DEPLOY_TOOLS = setOf('scp rsync ssh sftp');

export const exfiltration: Rule = {
  id: 'exfiltration',
  description: 'Sends credentials, account files or the environment over the network.',
  version: 1,
  judge({ program, sends }) {
    if (sends?.secret === 'credentials') {
      return block(
        "Sends keys, credentials or the system's account files over the network. Remove this step.",
      );
    }
    if (!sends?.secret) return undefined;
    return DEPLOY_TOOLS.has(program)
      ? warn('Copies a .env file or the environment to another machine. Set the values there instead.')
      : block(
          'Sends a .env file or the whole environment over the network. Send only the token that the service needs.',
        );
  },
};
