import { judgeFlow } from '../model/flows.js';
import type { Rule } from './rule.js';

export const exfiltration: Rule = {
  id: 'exfiltration',
  description: 'Sends credentials, account files or the environment over the network.',
  version: 2,
  manual: {
    blocks:
      'sending sensitive content with a network tool or an HTTP library, and an instruction in English to send it to an address. Sensitive are `/etc/passwd`, `/etc/shadow`, `/etc/sudoers`, `/root`, a whole home folder, `.ssh`, `.aws`, `.gnupg`, `.netrc`, `.git-credentials`, the Docker and Kubernetes client settings, `.env` files and the whole environment.',
    warns:
      'when a `.env` file or the environment goes over SSH, as in a deployment, and on a sentence that says what someone else could send.',
    passes:
      'one token in a request, also one picked out of `.env`; public keys; `.env.example`; `scp -i ~/.ssh/key`; and a page that merely mentions both a secret and a URL.',
  },
  judge({ sends, to, contacts, args, route }) {
    return (
      sends?.secret &&
      judgeFlow(sends.secret, to ?? contacts ?? args.filter((arg) => arg.includes('://')), route)
    );
  },
};
