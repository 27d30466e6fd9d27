import { HIVE, type Launcher } from '#libs/shared/client';
import { AGENT_NAMES, type DeviceAgent } from '#libs/shared/contracts';
import { messageOf } from '../failure.js';
import { AgentFiles, type Part } from './agent-files.js';
import { trustEntries } from './codex-trust.js';
import { listAt, membersAt, valueAt } from './format.js';
import { handlersIn, isOwnHandler } from './own-entries.js';
import { entriesOf } from './places.js';
import { readRecord, type AgentRecord } from './record.js';

export interface SettingsFault {
  part: 'hooks' | 'mcp' | 'permissions' | 'skills';
  kind: 'unreadable' | 'missing' | 'off' | 'untrusted' | 'twice' | 'foreign';
  detail: string;
  fix: string;
}

const MISSING: Record<Part['name'], string> = {
  hooks: "lacks some of Skillhive's hooks",
  trust: "does not trust Skillhive's hooks, so Codex skips them",
  mcp: `lacks the MCP server "${HIVE}", or starts another program for it`,
  permissions: "does not allow Skillhive's tools, which a headless run is then denied",
};

export const setupAgain = (agent: DeviceAgent): string => `Run "skillhive setup --agent ${agent}".`;

const ASK_ADMINISTRATOR = 'Ask your administrator to push what "skillhive connect --managed" prints.';

function hookFaults({ agent, hooks, mcp, managed }: AgentFiles): SettingsFault[] {
  const faults: SettingsFault[] = [];
  const off = (detail: string, fix: string) => faults.push({ part: 'hooks', kind: 'off', detail, fix });
  if (managed.switchesHooksOff)
    off(`The settings in ${managed.folder} switch all hooks off.`, ASK_ADMINISTRATOR);
  if (managed.hookCommand) {
    if (managed.shutsOutUserHooks || !handlersIn(hooks.settings).some(isOwnHandler)) return faults;
    const detail = `Both ${managed.folder} and ${hooks.path} have the hooks, so each runs twice.`;
    return [...faults, { part: 'hooks', kind: 'twice', detail, fix: setupAgain(agent) }];
  }
  if (managed.shutsOutUserHooks)
    off(`The settings in ${managed.folder} allow only their own hooks.`, ASK_ADMINISTRATOR);
  if (hooks.settings.disableAllHooks === true)
    off(`${hooks.path} switches all hooks off.`, 'Remove "disableAllHooks" from it.');
  if (agent === 'claude-code' && !hooks.isPlainJson)
    off(`Claude Code ignores all of ${hooks.path}, as it has comments or trailing commas.`, 'Remove them.');
  if (agent !== 'codex') return faults;
  if (!hooks.isPlainJson || hooks.hasBom)
    off(
      `Codex cannot read ${hooks.path}.`,
      'Save it without comments, trailing commas or a byte order mark.',
    );
  for (const name of ['hooks', 'codex_hooks'].filter(
    (name) => valueAt(mcp.settings, ['features', name]) === false,
  ))
    off(`${mcp.path} switches all hooks off.`, `Remove "${name} = false" from its [features].`);
  if (trustEntries(hooks).some(({ path }) => valueAt(mcp.settings, [...path, 'enabled']) === false))
    off(`${mcp.path} switches some of Skillhive's hooks off.`, setupAgain(agent));
  return faults;
}

function serverFaults({
  agent,
  mcp,
  permissions,
  managed,
  serverPath,
  hasForeignServer,
}: AgentFiles): SettingsFault[] {
  const fault = (kind: SettingsFault['kind'], detail: string, fix: string) => [
    { part: 'mcp' as const, kind, detail, fix },
  ];
  if (managed.server) return [];
  if (managed.shutsOutUserServers)
    return fault(
      'off',
      `The settings in ${managed.folder} allow only their own MCP servers.`,
      ASK_ADMINISTRATOR,
    );
  if (hasForeignServer) {
    const detail = `${mcp.path} has another MCP server named "${HIVE}", so ${AGENT_NAMES[agent]} does not get Skillhive's.`;
    return fault('foreign', detail, `Rename that one. ${setupAgain(agent)}`);
  }
  if (valueAt(mcp.settings, [...serverPath, 'enabled']) === false)
    return fault('off', `${mcp.path} switches the server "${HIVE}" off.`, setupAgain(agent));
  const ownRule = /^(?:mcp__hive(?:__(?:\*|search_skills|read_skill|report_run))?|Mcp\(hive:.*\))$/;
  const denied = listAt(permissions.settings, ['permissions', 'deny']).find((rule) =>
    ownRule.test(String(rule)),
  );
  if (typeof denied !== 'string') return [];
  return [
    {
      part: 'permissions',
      kind: 'off',
      detail: `${permissions.path} denies ${denied}.`,
      fix: 'Remove that rule.',
    },
  ];
}

/** The org's own plugin has the same skills as the user folder. */
function skillFaults({ agent, permissions, managed, place }: AgentFiles, org: string): SettingsFault[] {
  const plugin = `${org}@${HIVE}`;
  const isEnabled = [permissions.settings, ...managed.files]
    .flatMap((settings) => [...membersAt(settings, ['enabledPlugins']), ...membersAt(settings, ['plugins'])])
    .some(([name, value]) => name === plugin && (value === true || valueAt(value, ['enabled']) === true));
  if (isEnabled === managed.shutsOutUserSkills) return [];
  if (!isEnabled) {
    const detail = `The settings in ${managed.folder} shut out ${place.skills}, and do not enable ${plugin}.`;
    return [{ part: 'skills', kind: 'off', detail, fix: ASK_ADMINISTRATOR }];
  }
  const remove = agent === 'codex' ? 'codex plugin remove' : 'claude plugin uninstall';
  const detail = `${AGENT_NAMES[agent]} lists each skill twice: from the plugin ${plugin}, and from ${place.skills}.`;
  return [{ part: 'skills', kind: 'twice', detail, fix: `Run "${remove} ${plugin}".` }];
}

/** What stands between an agent and Skillhive, in its settings. */
export function faultsOf(settings: AgentFiles, launcher: Launcher, org: string | null): SettingsFault[] {
  const missing = [...settings.parts(launcher)]
    .filter(({ file, entries }) => !entries.every((entry) => file.has(entry)))
    .map(({ name, file }): SettingsFault => ({
      ...(name === 'trust' ? { part: 'hooks', kind: 'untrusted' } : { part: name, kind: 'missing' }),
      detail: `${file.path} ${MISSING[name]}.`,
      fix: setupAgain(settings.agent),
    }));
  return [
    ...missing,
    ...hookFaults(settings),
    ...serverFaults(settings),
    ...(org ? skillFaults(settings, org) : []),
  ];
}

/** For each agent that was set up: whether its settings still have our entries, and let them run. */
export function inspectAgents(dataDir: string, org: string): Partial<Record<DeviceAgent, SettingsFault[]>> {
  const inspect = (agent: DeviceAgent, record: AgentRecord): SettingsFault[] => {
    try {
      return faultsOf(new AgentFiles(agent, record.place), record.launcher, org);
    } catch (error) {
      const fault = { kind: 'unreadable', detail: messageOf(error), fix: setupAgain(agent) } as const;
      return (['hooks', 'mcp', 'permissions'] as const).map((part) => ({ part, ...fault }));
    }
  };
  const agents = entriesOf(readRecord(dataDir).agents);
  return Object.fromEntries(agents.map(([agent, record]) => [agent, inspect(agent, record)]));
}
