import { join, resolve } from 'node:path';
import { HIVE } from '#libs/shared/client';
import { isObject, parseJson } from '#libs/shared/kernel';
import { writePrivateJson } from '#libs/shared/local';
import { CLAUDE_EVENTS, hasOption } from '../../runner/known-agents.js';
import type { Settings } from '../../setup/format.js';
import { readManaged } from '../../setup/managed.js';
import { placeOf } from '../../setup/places.js';
import { SettingsFile } from '../../setup/settings-file.js';
import { trialEnvironment } from './environment.js';
import { valuesOf, type Launch } from './launch.js';

/** Of the user's settings, those that sign in and that choose the model. */
const CARRIED =
  /^(apiKeyHelper|aws\w+|gcp\w+|proxyAuthHelper|forceLogin\w+|model|modelOverrides|effortLevel)$/;
const PERMISSION_OPTIONS = [
  '--allowedTools',
  '--allowed-tools',
  '--permission-mode',
  '--dangerously-skip-permissions',
];
/** Where the machine has no sandbox, a command that needs approval is denied. */
const SANDBOX = { enabled: true, autoAllowBashIfSandboxed: true, allowUnsandboxedCommands: false };

function settingsIn(fileOrJson: string | undefined): Settings {
  if (!fileOrJson) return {};
  const inline = parseJson(fileOrJson);
  return isObject(inline) ? inline : new SettingsFile(resolve(fileOrJson)).settings;
}

const variablesIn = ({ env }: Settings): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(isObject(env) ? env : {}).map(([name, value]) => [name, String(value)]));

/**
 * The home stays, since the login is there or in a keychain that is found from it. Leaving out the user's
 * settings leaves out their skills, plugins, hooks and CLAUDE.md too.
 */
export function claudeCodeLaunch({ args, env, model }: Launch, scratch: string): Launch {
  const users = settingsIn(placeOf('claude-code', env).permissions);
  const given = settingsIn(valuesOf(args, '--settings').at(-1));
  const choosesPermissions = hasOption(args, ...PERMISSION_OPTIONS) || 'permissions' in given;
  const settings: Settings = {
    ...Object.fromEntries(Object.entries(users).filter(([name]) => CARRIED.test(name))),
    ...(!choosesPermissions && { sandbox: SANDBOX }),
    ...given,
    env: undefined,
    disableAllHooks: true,
    autoMemoryEnabled: false,
  };
  const file = join(scratch, 'settings.json');
  writePrivateJson(file, settings);
  // Claude Code refuses to leave out the servers that an administrator has set.
  const hasManagedServers = readManaged('claude-code').files.some((managed) => managed.mcpServers);
  return {
    // Of an option that is given twice, the last counts.
    args: [
      ...args,
      ...['--print', ...CLAUDE_EVENTS, '--no-session-persistence'],
      ...['--setting-sources', 'project', '--settings', file],
      ...(hasManagedServers ? ['--disallowedTools', `mcp__${HIVE}`] : ['--strict-mcp-config']),
      ...(choosesPermissions ? [] : ['--permission-mode', 'acceptEdits', '--allowedTools', 'Skill']),
      ...(model ? ['--model', model] : []),
    ],
    env: trialEnvironment({ ...env, ...variablesIn(users), ...variablesIn(given) }),
    model: model ?? valuesOf(args, '--model').at(-1) ?? (settings.model as string | undefined),
  };
}
