import {
  CLIENT_FILE,
  VIEW_BASES,
  VIEW_PATHS,
  type Connectable,
  type ScopeQuery,
} from '#libs/shared/contracts';
import { commandLine, shellWord } from './command-line.js';
import { fillPath } from './url.js';

type FolderAgent = Exclude<Connectable, 'mcp'>;

export interface Place extends ScopeQuery {
  server: string;
  org: string;
}

export interface Snippet {
  id:
    | 'setup'
    | 'oauth'
    | 'key'
    | 'git-credentials'
    | 'marketplace'
    | 'plugins'
    | 'mcp'
    | 'sync'
    | 'client'
    | 'hooks'
    | 'settings'
    | 'requirements';
  title: string;
  note: string;
  text: string;
}

export interface Connection {
  agent: Connectable;
  mcpUrl: string;
  gitUrl: string;
  plugin: string;
  snippets: Snippet[];
}

export type Addresses = Omit<Connection, 'snippets'>;

/** A path names one scope. A key that is bound to a project and a profile brings the other. */
function baseOf({ server, org, project, profile }: Place): string {
  const base = VIEW_BASES[profile ? 'profile' : project ? 'project' : 'org'];
  return [server, ...fillPath(base, { org, project, profile }).map(encodeURIComponent)].join('/');
}

export function addressesOf(agent: Connectable, place: Place): Addresses {
  const base = baseOf(place);
  return {
    agent,
    mcpUrl: `${base}/${VIEW_PATHS.mcp}`,
    gitUrl: `${base}/${VIEW_PATHS.git}`,
    plugin: `${place.org}@hive`,
  };
}

/** Lines that fetch the client into the working folder. What is added after them runs only if its checksum fits. */
export function downloadLines(server: string): string[] {
  const url = `${server}/client/${CLIENT_FILE}`;
  return [
    `curl -fsS -O ${shellWord(url)} -O ${shellWord(`${url}.sha256`)} &&`,
    `  $(command -v sha256sum || echo shasum -a 256) -c ${CLIENT_FILE}.sha256 &&`,
  ];
}

function setup(agent: FolderAgent, { server }: Place): Snippet {
  return {
    id: 'setup',
    title: "On a person's machine: one command, and no key",
    note:
      'It needs only Node. It signs you in, and gives the agent your skills, MCP, and hooks that report runs and ' +
      'keep the skills current. It says first what it will change. Without --agent it sets up every agent that it finds.',
    text: [
      ...downloadLines(server),
      `  node ${CLIENT_FILE} setup ${shellWord(server)} --agent ${agent}`,
    ].join('\n'),
  };
}

function oauth({ agent, mcpUrl }: Addresses): Snippet {
  const url = shellWord(mcpUrl);
  const entry = (extra = {}) => JSON.stringify({ mcpServers: { hive: { ...extra, url: mcpUrl } } }, null, 2);
  const [how, text] = {
    'claude-code': [
      'Then sign in with /mcp.',
      `claude mcp add --scope user --transport http hive ${url}`,
    ] as const,
    codex: [
      'It opens the browser to sign you in; "codex mcp login hive" does so again.',
      `codex mcp add hive --url ${url}`,
    ] as const,
    cursor: ['Add this to ~/.cursor/mcp.json, and sign in when Cursor asks.', entry()] as const,
    mcp: [
      "Add this to the client's settings (Streamable HTTP), and sign in when it asks.",
      entry({ type: 'http' }),
    ] as const,
  }[agent];
  const title =
    agent === 'mcp'
      ? 'MCP with your own sign-in, and no key'
      : 'Or with nothing installed: MCP with your own sign-in';
  return {
    id: 'oauth',
    title,
    note: `${how} A withdrawal holds at once; scripts do not reach the disk.`,
    text,
  };
}

function key(place: Place): Snippet {
  return {
    id: 'key',
    title: 'For CI and shared machines: first make a key',
    note: 'Make one for each job or person, with their name for PERSON: a recall names the keys that had a skill, and whoever has a key finds the prompts that were sent with it. Set SKILLHIVE_TOKEN to it where the agent runs.',
    text: commandLine('key create PERSON --role agent', place),
  };
}

/** The empty value keeps earlier helpers from saving the credential, or from offering a stale one. */
export function gitHelperLines(level: 'global' | 'system', server: string, helper: string): string {
  const setting = shellWord(`credential.${new URL(server).origin}.helper`);
  return `git config --${level} --replace-all ${setting} ''\ngit config --${level} --add ${setting} ${shellWord(helper)}`;
}

function gitCredentials({ server }: Place): Snippet {
  const helper = '!f() { echo username=skillhive; echo "password=$SKILLHIVE_TOKEN"; }; f';
  return {
    id: 'git-credentials',
    title: 'Or the git marketplace: first give git the key',
    note: 'git then reads it from SKILLHIVE_TOKEN for this server, and stores it nowhere.',
    text: gitHelperLines('global', server, helper),
  };
}

function marketplace(agent: FolderAgent, { gitUrl, plugin }: Addresses): Snippet {
  const url = shellWord(gitUrl);
  const byAgent = {
    'claude-code': {
      text: `claude plugin marketplace add ${url}\nclaude plugin install ${shellWord(plugin)}`,
      note: `Changes arrive with "claude plugin marketplace update hive", then "claude plugin update ${plugin}".`,
    },
    codex: {
      text: `codex plugin marketplace add ${url}\ncodex plugin add ${shellWord(plugin)}`,
      note: 'Changes arrive with "codex plugin marketplace upgrade".',
    },
    cursor: {
      text: `DISABLE_TELEMETRY=1 npx skills add ${url} --skill '*' --agent cursor -y`,
      note: 'This installer keeps a skill that was withdrawn; sync removes it.',
    },
  };
  return { id: 'marketplace', title: 'Then install from the marketplace', ...byAgent[agent] };
}

/** The org's plugin has the loose skills. Each plugin of the library is installed by its own name. */
function plugins(agent: FolderAgent): Snippet[] {
  const install = { 'claude-code': 'claude plugin install', codex: 'codex plugin add', cursor: undefined }[
    agent
  ];
  const note =
    'Each plugin of the library is installed and updated by its own name, with its skills. ' +
    '"skillhive plugin list" names them, and no other channel carries their other parts.';
  return install
    ? [{ id: 'plugins', title: 'And each plugin that you want', note, text: `${install} NAME@hive` }]
    : [];
}

function mcp({ agent, mcpUrl: url }: Addresses): Snippet {
  const config = (reference: string, extra = {}) => {
    const hive = { ...extra, url, headers: { Authorization: `Bearer ${reference}` } };
    return JSON.stringify({ mcpServers: { hive } }, null, 2);
  };
  const common = config('${SKILLHIVE_TOKEN}', { type: 'http' });
  const toml = `[mcp_servers.hive]\nurl = ${JSON.stringify(url)}\nbearer_token_env_var = "SKILLHIVE_TOKEN"`;
  const [file, text] = {
    'claude-code': ['.mcp.json', common] as const,
    codex: ['~/.codex/config.toml', toml] as const,
    cursor: ['.cursor/mcp.json', config('${env:SKILLHIVE_TOKEN}')] as const,
    mcp: ["the client's settings (Streamable HTTP)", common] as const,
  }[agent];
  const note = `Add this to ${file}. A withdrawal holds at once; scripts do not reach the disk.`;
  return { id: 'mcp', title: 'Then connect over MCP with the key', note, text };
}

function sync(agent: FolderAgent, place: Place): Snippet {
  return {
    id: 'sync',
    title: 'Or sync a folder with the key',
    note: 'Add --user for all your projects, and --watch to keep it current.',
    text: `SKILLHIVE_URL=${shellWord(place.server)} ${commandLine(`sync --agent ${agent}`, place)}`,
  };
}

/** It is never given a key, so it can print none. */
export function connectionFor(agent: Connectable, place: Place): Connection {
  const addresses = addressesOf(agent, place);
  const overMcp = [oauth(addresses), key(place), mcp(addresses)];
  if (agent === 'mcp') return { ...addresses, snippets: overMcp };
  const onDisk = [
    sync(agent, place),
    gitCredentials(place),
    marketplace(agent, addresses),
    ...plugins(agent),
  ];
  return { ...addresses, snippets: [setup(agent, place), ...overMcp, ...onDisk] };
}
