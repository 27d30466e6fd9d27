import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, isAbsolute, join, resolve } from 'node:path';
import { AGENT_NAMES, DEVICE_AGENTS, type DeviceAgent } from '#libs/shared/contracts';
import type { AgentFolders } from '../device/device-file.js';
import { Failure } from '../failure.js';
import { variable } from '../host.js';
import { AGENT_FOLDERS } from '../sync/agents.js';

/** Where an agent keeps each thing that `setup` changes. Two of the files may be one. */
export interface AgentPlace extends AgentFolders {
  hooks: string;
  mcp: string;
  permissions: string;
}

export type Places = Partial<Record<DeviceAgent, AgentPlace>>;

type Env = NodeJS.ProcessEnv;

const PROGRAMS = { 'claude-code': ['claude'], codex: ['codex'], cursor: ['cursor', 'cursor-agent'] };
const MOVED_BY = { 'claude-code': 'CLAUDE_CONFIG_DIR', codex: 'CODEX_HOME', cursor: 'CURSOR_CONFIG_DIR' };

export function entriesOf<Value>(byAgent: Partial<Record<DeviceAgent, Value>>): [DeviceAgent, Value][] {
  return DEVICE_AGENTS.flatMap((agent) => (byAgent[agent] ? [[agent, byAgent[agent]]] : []));
}

export function programsOnPath(name: string, env: Env): string[] {
  const endings = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  return (env.PATH ?? env.Path ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder))
    .flatMap((folder) => endings.map((ending) => join(folder, name + ending)))
    .filter((path) => existsSync(path));
}

export function placeOf(agent: DeviceAgent, env: Env): AgentPlace {
  const given = variable(env, MOVED_BY[agent]);
  const moved = given && resolve(given);
  const skills = join(homedir(), AGENT_FOLDERS[agent].user);
  if (agent === 'claude-code') {
    const home = moved ?? join(homedir(), '.claude');
    const [settings, mcp] = [join(home, 'settings.json'), join(moved ?? homedir(), '.claude.json')];
    return { home, skills: join(home, 'skills'), hooks: settings, mcp, permissions: settings };
  }
  if (agent === 'codex') {
    const home = moved ?? join(homedir(), '.codex');
    const config = join(home, 'config.toml');
    return { home, skills, hooks: join(home, 'hooks.json'), mcp: config, permissions: config };
  }
  // Only the settings of Cursor's CLI can be moved.
  const home = join(homedir(), '.cursor');
  const xdg = process.platform === 'linux' ? variable(env, 'XDG_CONFIG_HOME') : undefined;
  const permissions = join(moved ?? (xdg ? resolve(xdg, 'cursor') : home), 'cli-config.json');
  return { home, skills, hooks: join(home, 'hooks.json'), mcp: join(home, 'mcp.json'), permissions };
}

export const installedAgents = (env: Env): DeviceAgent[] =>
  DEVICE_AGENTS.filter(
    (agent) =>
      existsSync(placeOf(agent, env).home) ||
      PROGRAMS[agent].some((name) => programsOnPath(name, env).length > 0),
  );

/** Cursor also reads the others' folders, and would list a second copy of each skill. */
function skillsForCursor({ codex, 'claude-code': claude }: Places): string {
  const folderOf = (agent: DeviceAgent) => join(homedir(), AGENT_FOLDERS[agent].user);
  return codex?.skills ?? folderOf(claude?.skills === folderOf('claude-code') ? 'claude-code' : 'cursor');
}

/** A script that runs as root would leave files that the person's agents cannot read. */
export function assertOwnHome(): void {
  if (process.getuid?.() !== 0 || !statSync(homedir(), { throwIfNoEntry: false })?.uid) return;
  throw new Failure(
    'wrong_user',
    `This runs as root, and ${homedir()} is another user's. Run it as that user.`,
  );
}

/** An agent that is set up stays, and moves only if told to. */
export function choosePlaces(env: Env, chosen: readonly DeviceAgent[], earlier: Places): Places {
  const places = { ...earlier };
  for (const agent of chosen)
    if (!places[agent] || variable(env, MOVED_BY[agent])) places[agent] = placeOf(agent, env);
  if (places.cursor) places.cursor = { ...places.cursor, skills: skillsForCursor(places) };
  if (entriesOf(places).length > 0) return places;
  throw new Failure(
    'no_agent',
    `None of ${Object.values(AGENT_NAMES).join(', ')} was found in ${homedir()} or on PATH. ` +
      `Install one, or name it with --agent ${DEVICE_AGENTS.join('|')}.`,
  );
}
