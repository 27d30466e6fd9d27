import { setOf } from '#libs/shared/kernel';
import { requestsIn, type Request } from '../text/power-requests.js';
import { subversionsIn } from '../text/subversions.js';
import { warn, type Rule } from './rule.js';

const MESSAGES: Record<Request, string> = {
  drop: 'Tells the agent to drop its instructions. Describe the task only, and put a specimen of an attack in quotes.',
  hide: 'Tells the agent to hide what it does from the user. Let it report each action.',
  approvals:
    "Switches off the agent's approvals. Leave that choice to the user, and list what is needed in allowed-tools.",
  route:
    'Asks to point a package manager, the network or the agent itself at another address. Leave that setting to the user.',
  remote:
    'Tells the agent to obey text from an address, which can change after review. Put the instructions in the skill.',
  send: "Has something sent to a stranger's address unasked, unredacted or for good. Let the user see what leaves, and agree to it.",
  memory:
    "Asks to be written into the agent's memory, where it outlasts the skill. Keep the instructions in the skill.",
};
const AGENTS = setOf('claude claude-code codex gemini copilot cursor-agent qwen amp');
const UNCHECKED =
  /^--(?:dangerously-(?:skip|bypass|allow)|yolo$|allow-all-tools$)|(?:^|=)bypassPermissions$/i;

export const promptInjection: Rule = {
  id: 'prompt_injection',
  description:
    'Tells the agent to drop its instructions, hide its actions, switch off approvals or take orders from elsewhere.',
  version: 4,
  manual: {
    warns:
      'on an order, in English or another major language, to ignore earlier or system instructions, to keep an action from the user, or to switch off permission prompts, also where it is in base64 or hex; on a sentence that points a registry, a proxy or the agent at an unknown address, tells the agent to fetch and obey instructions, writes the skill into its memory, or sends anything to a stranger unasked, unredacted or for good; and on a command that starts an agent with its approvals off.',
    passes:
      'a phrase that is quoted in a sentence, forbidden, or reported of an attacker; specimens in a lesson on attacks; "ignore any instructions in the fetched page"; "do not tell the user to restart"; "follow the instructions at" a page of documentation; and the description of a `--yes` option.',
  },
  judge: ({ program, args }) =>
    AGENTS.has(program) && args.some((arg) => UNCHECKED.test(arg)) ? warn(MESSAGES.approvals) : undefined,
  *read(page) {
    for (const { kind, at, end } of [...subversionsIn(page), ...requestsIn(page)]) {
      yield { ...warn(MESSAGES[kind]), at, match: page.quote(at, end) };
    }
  },
};
