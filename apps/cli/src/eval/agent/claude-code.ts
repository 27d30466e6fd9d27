import { join, resolve } from 'node:path';
import { HIVE } from '#libs/shared/client';
import { isObject, parseJson } from '#libs/shared/kernel';
import { writePrivateJson } from '#libs/shared/local';
import { Failure } from '../../failure.js';
import { CLAUDE_EVENTS, hasOption } from '../../runner/known-agents.js';
import type { Settings } from '../../setup/format.js';
import { readManaged } from '../../setup/managed.js';
import { placeOf } from '../../setup/places.js';
import { SettingsFile } from '../../setup/settings-file.js';
import { trialEnvironment } from './environment.js';
import { valuesOf, type Folders, type Launch } from './launch.js';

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
export function claudeCodeLaunch({ args, env, model }: Launch, { scratch, dataDir }: Folders): Launch {
  const managed = readManaged('claude-code');
  if (managed.shutsOutUserSkills)
    throw new Failure(
      'agent_locked_down',
      `The settings in ${managed.folder} let Claude Code load skills only from plugins, so no trial would have the skill. Evaluate on another machine, such as CI.`,
    );
  const { home, skills, permissions } = placeOf('claude-code', env);
  const denyRead = [dataDir, skills, join(home, 'plugins'), placeOf('codex', env).skills];
  const users = settingsIn(permissions);
  const given = settingsIn(valuesOf(args, '--settings').at(-1));
  const choosesPermissions = hasOption(args, ...PERMISSION_OPTIONS) || 'permissions' in given;
  const settings: Settings = {
    ...Object.fromEntries(Object.entries(users).filter(([name]) => CARRIED.test(name))),
    ...(!choosesPermissions && { sandbox: { ...SANDBOX, filesystem: { denyRead } } }),
    ...given,
    env: undefined,
    disableAllHooks: true,
    autoMemoryEnabled: false,
  };
  const file = join(scratch, 'settings.json');
  writePrivateJson(file, settings);
  // Claude Code refuses to leave out the servers that an administrator has set.
  const hasManagedServers = managed.files.some(({ mcpServers }) => mcpServers);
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
