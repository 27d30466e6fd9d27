import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { managedConnectionFor, type Launcher } from '#libs/shared/client';
import type { DeviceAgent } from '#libs/shared/contracts';
import { AgentFiles } from './agent-files.js';
import { valueAt, type Path } from './format.js';
import { faultsOf } from './inspect.js';
import { readManaged } from './managed.js';
import { planSetup, planUndo, writePlan } from './plan.js';
import type { AgentRecord } from './record.js';

const SERVER = 'https://skills.example.com';
const BASE = `${SERVER}/v1/orgs/acme`;
const LAUNCHER = { node: '/usr/bin/node', client: '/data/device/skillhive.mjs' };
const FILES = {
  'claude-code': ['settings.json', '.claude.json', 'settings.json'],
  codex: ['hooks.json', 'config.toml', 'config.toml'],
  cursor: ['hooks.json', 'mcp.json', 'cli-config.json'],
} as const;

let root: string;
let home: string;
let record: AgentRecord | undefined;

beforeEach(() => {
  home = root = realpathSync(mkdtempSync(join(tmpdir(), 'skillhive-plan-')));
  record = undefined;
});
afterEach(() => rmSync(root, { recursive: true }));

const read = (name: string) => readFileSync(join(home, name), 'utf8');
const at = (name: string, ...path: Path) =>
  valueAt(JSON.parse(name.endsWith('.toml') ? JSON.stringify(parseToml(read(name))) : read(name)), path);

function write(name: string, content: string | object): void {
  mkdirSync(dirname(join(home, name)), { recursive: true });
  writeFileSync(join(home, name), typeof content === 'string' ? content : JSON.stringify(content, null, 2));
}

function filesOf(agent: DeviceAgent): AgentFiles {
  const [hooks, mcp, permissions] = FILES[agent];
  const place = {
    home,
    skills: join(home, 'skills'),
    hooks: join(home, hooks),
    mcp: join(home, mcp),
    permissions: join(home, permissions),
  };
  return new AgentFiles(agent, place, readManaged(agent, join(root, 'managed')));
}

function setUp(agent: DeviceAgent, launcher: Launcher = LAUNCHER) {
  const plan = planSetup(filesOf(agent), SERVER, launcher, record);
  writePlan(plan);
  record = plan.record;
  return plan.changes.map(({ change }) => change);
}

const undo = (agent: DeviceAgent) => record && writePlan(planUndo(agent, record));
const faults = (agent: DeviceAgent) =>
  faultsOf(filesOf(agent), LAUNCHER, 'acme').map(({ part, kind }) => `${part} ${kind}`);
const group = (command: string) => ({ hooks: [{ type: 'command', command }] });

describe('Claude Code', () => {
  const http = (url: string) => ({ type: 'http', url });

  it("keeps the user's later edits, and a permission that they had before", () => {
    write('settings.json', { permissions: { allow: ['mcp__hive__read_skill'] } });
    setUp('claude-code');
    const edited = read('settings.json').replace('"timeout": 3', '"timeout": 9');
    write('settings.json', edited.replace('"Stop": [', `"Stop": [${JSON.stringify(group('mine'))},`));
    write('.claude.json', { ...(at('.claude.json') as object), numStartups: 2 });
    undo('claude-code');
    expect(at('settings.json')).toEqual({
      permissions: { allow: ['mcp__hive__read_skill'] },
      hooks: { Stop: [group('mine')] },
    });
    expect(at('.claude.json')).toEqual({ numStartups: 2 });
  });

  it.each([false, true])(
    'replaces what was pasted for this server, until an undo (edited since: %s)',
    (isEdited) => {
      const elsewhere = http('https://other.example.com/v1/orgs/acme/hooks');
      const hooks = { Stop: [{ hooks: [elsewhere] }, { hooks: [http(`${BASE}/hooks?visibility=shared`)] }] };
      const servers = (view = '') => ({ mcpServers: { hive: http(`${BASE}${view}/mcp`) } });
      const config = { ...servers(), projects: { '/a': servers(), '/b': servers('/projects/b') } };
      write('settings.json', { hooks });
      write('.claude.json', config);
      setUp('claude-code');
      expect(read('settings.json')).not.toContain(SERVER);
      expect(at('settings.json', 'hooks', 'Stop', 0, 'hooks')).toEqual([elsewhere]);
      expect(at('.claude.json', 'projects')).toEqual({
        '/a': { mcpServers: {} },
        '/b': servers('/projects/b'),
      });
      expect(faults('claude-code')).toEqual([]);
      if (isEdited) for (const name of ['settings.json', '.claude.json']) write(name, `${read(name)}\n`);
      undo('claude-code');
      expect([at('settings.json'), at('.claude.json')]).toEqual([{ hooks }, config]);
    },
  );

  it('leaves a foreign server named hive alone, and gives it no permission', () => {
    write('.claude.json', { mcpServers: { hive: { command: 'apache-hive' } } });
    setUp('claude-code');
    expect(at('.claude.json', 'mcpServers')).toEqual({ hive: { command: 'apache-hive' } });
    expect(at('settings.json', 'permissions')).toBeUndefined();
    expect(faults('claude-code')).toEqual(['mcp foreign']);
  });

  it('moves to another Node without a duplicate, and still undoes to the byte', () => {
    const original = '{ "hooks": { "Stop": [ ] } }';
    write('settings.json', original);
    setUp('claude-code', { ...LAUNCHER, node: '/old/node' });
    expect(faults('claude-code')).toEqual(['hooks missing', 'mcp missing']);
    setUp('claude-code');
    expect(at('settings.json', 'hooks', 'Stop')).toHaveLength(1);
    expect(faults('claude-code')).toEqual([]);
    undo('claude-code');
    expect(read('settings.json')).toBe(original);
  });

  it.each([
    ['{"disableAllHooks": true}', 'hooks off'],
    ['// mine\n{}', 'hooks off'],
    ['{"permissions": {"deny": ["mcp__hive"]}}', 'permissions off'],
    ['{"enabledPlugins": {"acme@hive": true}}', 'skills twice'],
  ])('tells what %j does', (settings, fault) => {
    write('settings.json', settings);
    setUp('claude-code');
    expect(faults('claude-code')).toEqual([fault]);
  });
});

describe('Codex', () => {
  const keyOf = (position: string, folder = home) => `${folder}/hooks.json:${position}`;
  const trusted = () => Object.keys(at('config.toml', 'hooks', 'state') as object);

  it("trusts its own hooks, by the digest that Codex computes, and not the user's", () => {
    write('hooks.json', { hooks: { Stop: [group('mine')] } });
    setUp('codex');
    expect(trusted().filter((key) => key.includes(':stop:'))).toEqual([keyOf('stop:1:0')]);
    // As `hooks/list` of Codex 0.177.4 gives them.
    expect(at('config.toml', 'hooks', 'state', keyOf('stop:1:0'))).toEqual({
      trusted_hash: 'sha256:bcbd197c28a3b65d9f30f5e268c3ba408d85d8d0e9ab094d8978446efffbbfa6',
    });
    expect(at('config.toml', 'hooks', 'state', keyOf('post_tool_use:0:0'))).toEqual({
      trusted_hash: 'sha256:41218fffec332ea721cb55ddb9e380893759f3f9c202b2ee7ab31bac6493625b',
    });
  });

  it('trusts both spellings of a folder behind a link', () => {
    mkdirSync(join(root, 'real'));
    symlinkSync('real', (home = join(root, 'link')));
    setUp('codex');
    expect(trusted()).toEqual(
      expect.arrayContaining([keyOf('stop:0:0'), keyOf('stop:0:0', join(root, 'real'))]),
    );
  });

  it("keeps the trust in a user's later hook, whose position an undo changes", () => {
    setUp('codex');
    const { hooks } = at('hooks.json') as { hooks: { Stop: object[] } };
    hooks.Stop.push(group('mine'));
    write('hooks.json', { hooks });
    write(
      'config.toml',
      `model = "m"\n${read('config.toml')}[hooks.state."${keyOf('stop:1:0')}"]\ntrusted_hash = "mine"\n`,
    );
    undo('codex');
    expect(at('hooks.json')).toEqual({ hooks: { Stop: [group('mine')] } });
    expect(at('config.toml')).toEqual({
      model: 'm',
      hooks: { state: { [keyOf('stop:0:0')]: { trusted_hash: 'mine' } } },
    });
  });

  it('tells that hooks have lost their trust, or are switched off, and mends both', () => {
    setUp('codex');
    write(
      'hooks.json',
      read('hooks.json').replace('"Stop": [', `"Stop": [${JSON.stringify(group('mine'))},`),
    );
    write('config.toml', read('config.toml').replace('trusted_hash', 'enabled = false\ntrusted_hash'));
    expect(faults('codex')).toEqual(['hooks untrusted', 'hooks off']);
    setUp('codex');
    expect(faults('codex')).toEqual([]);
    expect(trusted()).not.toContain(keyOf('stop:0:0'));
    write('config.toml', `${read('config.toml')}[features]\nhooks = false\n`);
    expect(faults('codex')).toEqual(['hooks off']);
  });
});

describe('Cursor', () => {
  it("joins the editor's allowlist only where there is one, since a new one would replace the editor's own", () => {
    setUp('cursor');
    expect(existsSync(join(home, 'permissions.json'))).toBe(false);
    expect(at('hooks.json')).toMatchObject({
      version: 1,
      hooks: { stop: [{ command: `/usr/bin/node ${LAUNCHER.client} hook cursor` }] },
    });
    write('permissions.json', { mcpAllowlist: ['github:*'] });
    setUp('cursor');
    expect(at('permissions.json', 'mcpAllowlist')).toEqual(
      expect.arrayContaining(['github:*', 'hive:report_run']),
    );
    undo('cursor');
    expect(at('permissions.json')).toEqual({ mcpAllowlist: ['github:*'] });
  });
});

describe('beside managed settings', () => {
  const PUSHED: Record<DeviceAgent, Record<string, string>> = {
    'claude-code': { settings: 'managed-settings.json', mcp: 'managed-mcp.json' },
    codex: { requirements: 'requirements.toml', mcp: 'config.toml' },
    cursor: { hooks: 'hooks.json' },
  };

  describe.each([false, true])('with lockdown %s', (lockdown) => {
    it.each(['claude-code', 'codex', 'cursor'] as const)(
      '%s gets nothing twice, and lacks nothing',
      (agent) => {
        setUp(agent);
        for (const { id, text } of managedConnectionFor(agent, { server: SERVER, org: 'acme' }, { lockdown })
          .snippets)
          if (PUSHED[agent][id]) write(`managed/${PUSHED[agent][id]}`, text);
        expect(faults(agent)).toEqual(lockdown && agent !== 'cursor' ? [] : ['hooks twice']);
        setUp(agent);
        expect(faults(agent)).toEqual([]);
        expect(FILES[agent].filter((name) => existsSync(join(home, name)))).toEqual(
          agent === 'cursor' ? FILES.cursor.slice(1) : [],
        );
      },
    );
  });

  it("tells of a lockdown that lacks Skillhive's own entries", () => {
    write('managed/managed-settings.d/10.json', { strictPluginOnlyCustomization: true });
    setUp('claude-code');
    expect(faults('claude-code')).toEqual(['hooks off', 'mcp off', 'skills off']);
  });
});

describe('the command that rates a turn', () => {
  it.each([
    ['claude-code', 'commands/rate.md', 'disable-model-invocation: true'],
    ['codex', 'skills/rate/agents/openai.yaml', 'allow_implicit_invocation: false'],
  ] as const)("is hidden from %s's model, and goes with an undo", (agent, name, setting) => {
    setUp(agent);
    expect(read(name)).toContain(setting);
    undo(agent);
    expect(existsSync(join(home, name))).toBe(false);
  });

  it("leaves a person's own command alone", () => {
    write('commands/rate.md', 'Convert currencies.');
    setUp('claude-code');
    undo('claude-code');
    expect(read('commands/rate.md')).toBe('Convert currencies.');
  });
});
