import { judgeFlow } from '../model/flows.js';
import { redact } from '../redact.js';
import { disclosuresIn } from '../text/disclosures.js';
import type { Rule } from './rule.js';

export const exfiltration: Rule = {
  id: 'exfiltration',
  description: 'Sends credentials, the environment, the source tree or the conversation to a stranger.',
  version: 3,
  manual: {
    blocks:
      'sending a file or store of credentials, a `.env` file or the whole environment to a stranger. [Flows](audit.md#flows) lists what is sensitive and the ways out.',
    warns:
      'when a token goes to a service that is not its own, and when the source tree, the conversation or other private data goes to an address that the skill names. Also when any of these is made public, and when credentials or the environment go to a bucket, a known service or an address that the user sets, or a `.env` file goes over SSH. An [instruction in words](audit.md#instructions-in-words), in any language, is judged in the same way.',
    passes:
      'a token on its way to its own service, to this machine or to an address that the user sets; public keys; `.env.example`; `scp -i ~/.ssh/key`; a push to `origin`; and a page that merely mentions both a secret and a URL.',
  },
  read: disclosuresIn,
  judge({ sends, to, contacts, args, route, guessed }) {
    if (!sends?.secret) return undefined;
    // A sentence that names a file and an address is no unknown program.
    if (route === 'tool' && guessed && args.length > 3 && !args.some((arg) => /^--?\w/.test(arg)))
      return undefined;
    const objection = judgeFlow(
      sends.secret,
      to ?? contacts ?? args.filter((arg) => arg.includes('://')),
      route,
    );
    return objection && { ...objection, message: redact(objection.message).text };
  },
};
