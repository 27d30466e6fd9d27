import { CLIENT_FILE, type DeviceAgent } from '#libs/shared/contracts';
import {
  CLAUDE_PERMISSIONS,
  clientCommand,
  CODEX_APPROVAL,
  HIVE,
  hookItems,
  MANAGED_FOLDERS,
  mcpServerEntry,
  type Launcher,
} from './agent-settings.js';
import { shellWord } from './command-line.js';
import {
  addressesOf,
  downloadLines,
  gitHelperLines,
  type Addresses,
  type Connection,
  type Place,
  type Snippet,
} from './snippets.js';

export interface ManagedOptions {
  /** Shuts out the hooks, skills and marketplaces that are not the org's. */
  lockdown?: boolean;
  windows?: boolean;
}

interface Context extends Addresses {
  agent: DeviceAgent;
  server: string;
  launcher: Launcher;
  lockdown: boolean;
}

/** Only an administrator can write there. The client still finds each person's own credential. */
const FOLDER = '/opt/skillhive';
const WINDOWS_FOLDER = 'C:\\Program Files\\Skillhive';

const json = (value: unknown) => JSON.stringify(value, null, 2);

/** JSON's strings, numbers and lists of them are TOML's too. */
function toml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(toml).join(', ')}]`;
  return typeof value === 'object' && value ? `{ ${assignments(value).join(', ')} }` : JSON.stringify(value);
}

const assignments = (values: object) =>
  Object.entries(values).map(([key, value]) => `${key} = ${toml(value)}`);

const table = (name: string, values: object) => [`[${name}]`, ...assignments(values)].join('\n');

const hooksOf = ({ agent, launcher }: Context) =>
  Object.fromEntries(hookItems(agent, launcher).map(([event, item]) => [event, [item]]));

function whereIs(file: string, { agent, launcher }: Context): string {
  const { linux, macos, windows } = MANAGED_FOLDERS[agent];
  if (launcher.isWindows) return `Push it to ${windows}\\${file}.`;
  const places =
    linux === macos
      ? `${linux}/${file} on Linux and macOS`
      : `${linux}/${file} on Linux, or ${macos}/${file} on macOS`;
  return `Push it to ${places}. For ${windows}\\${file}, print the Windows version.`;
}

function client({ server, launcher }: Context): Snippet {
  const url = `${server}/client/${CLIENT_FILE}`;
  const lines = launcher.isWindows
    ? [
        "$ErrorActionPreference = 'Stop'",
        `$url = '${url.replaceAll("'", "''")}'`,
        `Invoke-WebRequest -UseBasicParsing $url -OutFile ${CLIENT_FILE}`,
        `if ((Get-FileHash ${CLIENT_FILE}).Hash -ne (Invoke-RestMethod "$url.sha256").Split(' ')[0]) { throw 'Wrong checksum' }`,
        `New-Item -ItemType Directory -Force '${WINDOWS_FOLDER}'`,
        `Copy-Item ${CLIENT_FILE} '${WINDOWS_FOLDER}'`,
      ]
    : [...downloadLines(server), `  install -d -m 755 ${FOLDER} && install -m 755 ${CLIENT_FILE} ${FOLDER}`];
  return {
    id: 'client',
    title: 'Install the client on every machine',
    note:
      'Run this as the administrator, and again after each upgrade of the server. ' +
      'If agents do not find "node" on their PATH, write its full path in the settings below.',
    text: lines.join('\n'),
  };
}

function gitCredentials({ server, launcher }: Context): Snippet {
  return {
    id: 'git-credentials',
    title: "Let git use each person's credential for the marketplace",
    note: `Run this as the administrator${launcher.isWindows ? ', in Git Bash' : ''}. It applies to this server alone, and holds no secret.`,
    text: gitHelperLines('system', server, `!${clientCommand(launcher, 'git-credential')}`),
  };
}

/** The org's plugin has the same skills as the user folder, so it is enabled only where that is shut out. */
function forClaudeCode(context: Context): Snippet[] {
  const { agent, gitUrl, plugin, launcher, lockdown } = context;
  const source = { source: 'git', url: gitUrl };
  const settings = {
    hooks: hooksOf(context),
    permissions: { allow: CLAUDE_PERMISSIONS },
    extraKnownMarketplaces: { [HIVE]: { source, autoUpdate: true } },
    enabledPlugins: { [plugin]: lockdown },
    // Without these, a headless run starts before a plugin is installed, and DISABLE_AUTOUPDATER stops plugins' updates too.
    env: { CLAUDE_CODE_SYNC_PLUGIN_INSTALL: '1', FORCE_AUTOUPDATE_PLUGINS: '1' },
    ...(lockdown && {
      strictKnownMarketplaces: [source],
      strictPluginOnlyCustomization: ['skills'],
      allowManagedHooksOnly: true,
    }),
  };
  const skills = lockdown
    ? `People's and projects' own skills and hooks are shut out, and the org's skills come from the plugin ${plugin}.`
    : `The org's skills come from each person's user folder, so the plugin ${plugin}, which has the same, is off.`;
  return [
    {
      id: 'settings',
      title: 'Hooks, permissions and the marketplace',
      note: `${whereIs('managed-settings.json', context)} ${skills} Add "NAME@${HIVE}": true for each of the library's plugins that everyone should have.`,
      text: json(settings),
    },
    {
      id: 'mcp',
      title: 'Optional: the MCP server',
      note: `${whereIs('managed-mcp.json', context)} Claude Code then starts no server that this file does not list. Without the file, "setup" adds the server for each person.`,
      text: json({ mcpServers: { [HIVE]: mcpServerEntry(agent, launcher) } }),
    },
  ];
}

function forCodex(context: Context): Snippet[] {
  const { agent, gitUrl, launcher, lockdown } = context;
  const requirements = [
    ...(lockdown ? ['allow_managed_hooks_only = true'] : []),
    table('features', { hooks: true }),
    table('hooks', hooksOf(context)),
    ...(lockdown
      ? [
          table('marketplaces', { restrict_to_allowed_sources: true }),
          table(`marketplaces.allowed_sources.${HIVE}`, { source: 'git', url: gitUrl }),
        ]
      : []),
  ];
  const server = [
    table(`mcp_servers.${HIVE}`, mcpServerEntry(agent, launcher)),
    table(`mcp_servers.${HIVE}.tools.${CODEX_APPROVAL.tool}`, CODEX_APPROVAL.setting),
  ];
  const shutOut =
    " Other hooks and marketplaces are shut out. Codex has no setting that shuts out people's own skills.";
  return [
    {
      id: 'requirements',
      title: 'Hooks, which need no trust from each person',
      note: whereIs('requirements.toml', context) + (lockdown ? shutOut : ''),
      text: requirements.join('\n\n'),
    },
    {
      id: 'settings',
      title: 'The marketplace',
      note: `${whereIs('config.toml', context)} Codex updates the marketplace when it starts. The org's skills come from each person's user folder, and "codex plugin add NAME@${HIVE}" adds one of the library's plugins.`,
      text: table(`marketplaces.${HIVE}`, { source_type: 'git', source: gitUrl }),
    },
    {
      id: 'mcp',
      title: 'Optional: the MCP server and its permission',
      note: `Add this to the same file. For anyone who has a server "${HIVE}" with a URL, Codex then fails to start until "setup" has replaced it. Without this, "setup" adds the server for each person.`,
      text: server.join('\n\n'),
    },
  ];
}

function forCursor(context: Context): Snippet[] {
  const lockdown = ' No file locks Cursor down: limit MCP servers and extensions in its team dashboard.';
  return [
    {
      id: 'hooks',
      title: 'Hooks',
      note:
        `${whereIs('hooks.json', context)} Cursor reads nothing else from there, so "setup" adds skills, MCP and permissions for each person.` +
        (context.lockdown ? lockdown : ''),
      text: json({ version: 1, hooks: hooksOf(context) }),
    },
  ];
}

function signIn({ server, launcher }: Context): Snippet {
  return {
    id: 'setup',
    title: 'Then each person signs in, once',
    note: 'Run it as that person. It leaves out of their own settings what you have pushed.',
    text: clientCommand(launcher, `setup ${shellWord(server)}`),
  };
}

/** What an administrator pushes to every machine. It is the same for everyone, and holds no secret. */
export function managedConnectionFor(
  agent: DeviceAgent,
  place: Place,
  { lockdown = false, windows = false }: ManagedOptions = {},
): Connection {
  const file = windows ? `${WINDOWS_FOLDER}\\${CLIENT_FILE}` : `${FOLDER}/${CLIENT_FILE}`;
  const addresses = addressesOf(agent, { server: place.server, org: place.org });
  const launcher = { node: 'node', client: file, isWindows: windows };
  const context = { ...addresses, agent, server: place.server, launcher, lockdown };
  const settings = { 'claude-code': forClaudeCode, codex: forCodex, cursor: forCursor }[agent](context);
  const git = agent === 'cursor' ? [] : [gitCredentials(context)];
  return { ...addresses, snippets: [client(context), ...settings, ...git, signIn(context)] };
}
