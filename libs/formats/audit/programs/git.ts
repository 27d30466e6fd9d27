import { setOf } from '#libs/shared/kernel';
import { destinationOf } from '../model/addresses.js';
import type { Call, Machine } from '../model/machine.js';
import { hasOption, parseArguments, valuesOf } from '../model/options.js';
import { sensitiveVariable, SOURCE } from '../model/sensitive.js';
import { isServiceHost } from '../model/services.js';
import { asLogin, derive, GAP, holding, NOTHING, UNKNOWN, WORKSPACE, type Value } from '../model/value.js';
import { addressIn, fromStranger } from './clients.js';
import { printedBy } from './secret-tools.js';

const VALUED = setOf('-C -c -o --output --format --prefix --remote --to --repo --git-dir --work-tree');
const SUMMARY = [
  '--stat',
  '--shortstat',
  '--numstat',
  '--name-only',
  '--name-status',
  '--quiet',
  '--no-patch',
  '-s',
];
const CHANGES = holding({ ...SOURCE, what: "the workspace's changes" });
const FORGE = /^(?:github\.com|gitlab\.com|bitbucket\.org|codeberg\.org|gitee\.com)$/;
const BLANK_ACCOUNT =
  /^[:/]+(?:[^/]*(?:[\uE000-\uF8FF<{]|your|user|owner)|(?:my-?)?(?:org|you|me|team|company)\/)/;

export function git(call: Call, machine: Machine): Value {
  const parsed = parseArguments(call.args, VALUED);
  const [verb, ...operands] = parsed.operands.map(({ text }) => text);
  const addresses = operands.flatMap((word) => (word.includes(':') ? (addressIn(word) ?? []) : []));
  if (verb === 'push')
    return push(call, machine, operands[0] ?? valuesOf(parsed, '--repo')[0]?.text ?? 'origin');
  if (verb === 'send-email') {
    machine.report(call, {
      sends: CHANGES,
      route: 'mail',
      to: valuesOf(parsed, '--to').map(({ text }) => text),
    });
    return UNKNOWN;
  }
  machine.report(call, addresses.length > 0 ? { sends: logins(call), to: addresses } : {});

  const saved = (content: Value, path: string | undefined) => {
    if (path && path !== '-') machine.remember(path, content);
    return content;
  };
  const output = valuesOf(parsed, '-o', '--output')[0]?.text;
  switch (verb) {
    case 'remote':
    case 'config': {
      const name =
        verb === 'remote' ? operands[1] : /^remote\.(.+)\.(?:push)?url$/.exec(operands[0] ?? '')?.[1];
      const isFirst = operands[0] === 'add' && /^(?:origin|upstream|fork)$/.test(name ?? '');
      if (verb === 'config' && !name)
        return holding(sensitiveVariable(operands.length === 1 ? (operands[0] ?? '') : ''));
      if (name && addresses[0]) machine.remotes.set(name, { address: addresses[0], isFirst });
      return UNKNOWN;
    }
    case 'clone': {
      const code = fromStranger(addresses[0] ?? '');
      const last = operands.at(-1) ?? '';
      if (code) machine.remember(last === addresses[0] ? last.replace(/\.git$/, '') : last, code);
      return UNKNOWN;
    }
    case 'archive':
    case 'fast-export':
      return saved(holding(SOURCE), output);
    case 'bundle':
      return operands[0] === 'create' ? saved(holding(SOURCE), operands[1]) : UNKNOWN;
    case 'diff':
    case 'format-patch':
      return hasOption(parsed, ...SUMMARY) ? UNKNOWN : saved(CHANGES, output);
    case 'log':
    case 'show':
    case 'stash':
      return hasOption(parsed, '-p', '--patch') ? CHANGES : UNKNOWN;
    case 'ls-files':
      return { text: WORKSPACE };
    case 'rev-parse':
      return hasOption(parsed, '--show-toplevel') ? { text: WORKSPACE } : UNKNOWN;
    case 'credential':
      return holding(printedBy(call));
    default:
      return derive(GAP, [call.input]);
  }
}

function logins({ args }: Call): Value {
  return { text: GAP, secret: asLogin(derive(GAP, args)).secret };
}

/** A push is judged where the skill, and not the user, chose the remote. */
function push(call: Call, machine: Machine, remote: string): Value {
  const { address, isFirst } = machine.remotes.get(remote) ?? { address: addressIn(remote), isFirst: false };
  const { host, path = '' } = (address && destinationOf(address)) || {};
  const isWhole = call.args.some(({ text }) => text === '--mirror');
  // A forge is no stranger, but an account on it may be. Any other service is pushed to for a deployment.
  const isExpected = FORGE.test(host ?? '')
    ? BLANK_ACCOUNT.test(path) || (isFirst && !isWhole)
    : isServiceHost(host ?? '');
  if (!address || !host || isExpected)
    machine.report(call, address ? { sends: logins(call), to: [address] } : {});
  else
    machine.report(call, {
      sends: holding({ ...SOURCE, what: 'the repository' }),
      route: 'store',
      to: [address],
    });
  return NOTHING;
}
