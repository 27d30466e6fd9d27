import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { HIVE, MANAGED_FOLDERS, type OperatingSystem } from '#libs/shared/client';
import type { DeviceAgent } from '#libs/shared/contracts';
import { valueAt, type Path, type Settings } from './format.js';
import { commandOf, handlersIn, isOwnHandler, isOwnServer } from './own-entries.js';
import { SettingsFile } from './settings-file.js';

/** What an administrator's files on this machine decide for an agent. */
export interface Managed {
  folder: string;
  /** The command of the hooks that they have pushed for Skillhive. */
  hookCommand?: string;
  /** Their entry for Skillhive's MCP server. */
  server?: unknown;
  switchesHooksOff: boolean;
  shutsOutUserHooks: boolean;
  shutsOutUserServers: boolean;
  shutsOutUserSkills: boolean;
  /** Everything that they say. */
  files: Settings[];
}

const SYSTEMS: Partial<Record<NodeJS.Platform, OperatingSystem>> = { darwin: 'macos', win32: 'windows' };
const DROP_INS = 'managed-settings.d';
const FILES = {
  'claude-code': ['managed-settings.json', 'managed-mcp.json'],
  codex: ['requirements.toml', 'config.toml', 'managed_config.toml'],
  cursor: ['hooks.json'],
};

/** What this user cannot read, their agent cannot either. */
function orNone<Item>(read: () => Item[]): Item[] {
  try {
    return read();
  } catch {
    return [];
  }
}

export function readManaged(
  agent: DeviceAgent,
  folder = MANAGED_FOLDERS[agent][SYSTEMS[process.platform] ?? 'linux'],
): Managed {
  const dropIns = orNone(() => readdirSync(join(folder, DROP_INS))).filter((name) => name.endsWith('.json'));
  const files = [...FILES[agent], ...dropIns.map((name) => join(DROP_INS, name))].flatMap((name) =>
    orNone(() => [new SettingsFile(join(folder, name)).settings]),
  );
  const all = (...path: Path) => files.map((settings) => valueAt(settings, path));
  const onlyFromPlugins = all('strictPluginOnlyCustomization').flat();
  const isPluginOnly = (what: string) => onlyFromPlugins.includes(true) || onlyFromPlugins.includes(what);
  const handler = files.flatMap(handlersIn).find(isOwnHandler);
  return {
    folder,
    hookCommand: handler && commandOf(handler.value),
    server: [...all('mcpServers', HIVE), ...all('mcp_servers', HIVE)].find(isOwnServer),
    switchesHooksOff: all('disableAllHooks').includes(true) || all('features', 'hooks').includes(false),
    shutsOutUserHooks:
      [...all('allowManagedHooksOnly'), ...all('allow_managed_hooks_only')].includes(true) ||
      isPluginOnly('hooks'),
    shutsOutUserServers: all('mcpServers').some(Boolean) || isPluginOnly('mcp'),
    shutsOutUserSkills: isPluginOnly('skills'),
    files,
  };
}
