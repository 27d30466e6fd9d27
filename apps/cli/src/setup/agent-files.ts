import { join } from 'node:path';
import {
  ALLOWED_TOOLS,
  CLAUDE_PERMISSIONS,
  CODEX_APPROVAL,
  CURSOR_PERMISSIONS,
  HIVE,
  hookItems,
  mcpServerEntry,
  type Launcher,
} from '#libs/shared/client';
import type { DeviceAgent } from '#libs/shared/contracts';
import { moveTrust, trustEntries } from './codex-trust.js';
import { membersAt, valueAt } from './format.js';
import { readManaged, type Managed } from './managed.js';
import { handlersIn, isOwnHandler, isOwnServer, removalPathOf, viewOf, type Handler } from './own-entries.js';
import type { AgentPlace } from './places.js';
import { SettingsFile, type Entry, type FileRecord } from './settings-file.js';

const REQUIRED_BY_CURSOR = {
  hooks: { version: 1 },
  permissions: { version: 1, editor: { vimMode: false }, permissions: { allow: [], deny: [] } },
};

/** One thing that an agent needs, as entries of one file. */
export interface Part {
  name: 'hooks' | 'trust' | 'mcp' | 'permissions';
  file: SettingsFile;
  entries: Entry[];
}

const items = (path: string[], values: readonly unknown[]): Entry[] =>
  values.map((value) => ({ path, value, isItem: true }));

/** The settings of one agent, changed in memory. */
export class AgentFiles {
  readonly hooks: SettingsFile;
  readonly mcp: SettingsFile;
  readonly permissions: SettingsFile;
  readonly serverPath: string[];
  private readonly opened = new Map<string, SettingsFile>();

  constructor(
    readonly agent: DeviceAgent,
    readonly place: AgentPlace,
    readonly managed: Managed = readManaged(agent),
  ) {
    const required = agent === 'cursor' ? REQUIRED_BY_CURSOR : undefined;
    this.hooks = this.open(place.hooks, required?.hooks);
    this.mcp = this.open(place.mcp);
    this.permissions = this.open(place.permissions, required?.permissions);
    this.serverPath = [agent === 'codex' ? 'mcp_servers' : 'mcpServers', HIVE];
  }

  get files(): SettingsFile[] {
    return [...this.opened.values()];
  }

  /** Whether the name belongs to a server that is not Skillhive's client. */
  get hasForeignServer(): boolean {
    const server = valueAt(this.mcp.settings, this.serverPath);
    return server !== undefined && !isOwnServer(server);
  }

  /** Returns each file to what it would be had `setup` never run. */
  takeBack(records: readonly FileRecord[]): void {
    const isCodex = this.agent === 'codex';
    const [hooksBefore, trusted] = [this.hooks.settings, isCodex ? trustEntries(this.hooks) : []];
    for (const { path } of records) this.open(path);
    for (const file of this.files) {
      file.takeBack(
        records.find(({ path }) => path === file.path),
        () => this.removeOwn(file, trusted),
      );
    }
    if (isCodex) moveTrust(hooksBefore, this.hooks, this.mcp);
    for (const file of this.files) file.startRecording();
  }

  /** Takes out the HTTP hooks and the MCP entries that reach the same server with a key. */
  displacePasted(server: string): void {
    this.eachHandler(
      ({ value }) => viewOf(value, server, 'hooks') !== undefined,
      (handler) => {
        const value = { ...(handler.item as object), hooks: [handler.value] };
        this.hooks.displace(removalPathOf(handler), { path: ['hooks', handler.event], value, isItem: true });
      },
    );
    // Claude Code prefers a project's entry. One with a narrower view was meant to differ, and stays.
    const inProjects = membersAt(this.mcp.settings, ['projects']).map(([folder]) => ['projects', folder]);
    for (const parent of [[], ...inProjects]) {
      const path = [...parent, ...this.serverPath];
      const value = valueAt(this.mcp.settings, path);
      const view = viewOf(value, server, 'mcp');
      if (parent.length > 0 ? view === '' : view !== undefined) this.mcp.displace(path, { path, value });
    }
  }

  /** What the user's own files must hold. Each part is made when it is asked for, as trust depends on the hooks. */
  *parts(launcher: Launcher): Generator<Part> {
    const { agent, hooks, mcp, managed } = this;
    if (!managed.hookCommand) {
      const entries = hookItems(agent, launcher).flatMap(([event, item]) => items(['hooks', event], [item]));
      yield { name: 'hooks', file: hooks, entries };
      if (agent === 'codex') yield { name: 'trust', file: mcp, entries: trustEntries(hooks) };
    }
    // The permissions name the server, so they would go to the stranger.
    if (this.hasForeignServer || managed.server) return;
    yield {
      name: 'mcp',
      file: mcp,
      entries: [{ path: this.serverPath, value: mcpServerEntry(agent, launcher) }],
    };
    yield* this.permissionParts();
  }

  private *permissionParts(): Generator<Part> {
    const { agent, permissions: file } = this;
    const name = 'permissions';
    if (agent === 'codex') {
      const { tool, setting } = CODEX_APPROVAL;
      yield { name, file, entries: [{ path: [...this.serverPath, 'tools', tool], value: setting }] };
      return;
    }
    const rules = agent === 'cursor' ? CURSOR_PERMISSIONS : CLAUDE_PERMISSIONS;
    yield { name, file, entries: items(['permissions', 'allow'], rules) };
    if (agent !== 'cursor') return;
    // A list in this file replaces the one in the editor's own settings, so none is begun.
    const editor = this.open(join(this.place.home, 'permissions.json'));
    const tools = ALLOWED_TOOLS.map((tool) => `${HIVE}:${tool}`);
    if (editor.settings.mcpAllowlist) yield { name, file: editor, entries: items(['mcpAllowlist'], tools) };
  }

  private removeOwn(file: SettingsFile, trusted: Entry[]): void {
    if (file === this.hooks) this.eachHandler(isOwnHandler, (handler) => file.remove(removalPathOf(handler)));
    if (file !== this.mcp) return;
    if (!this.hasForeignServer) file.remove(this.serverPath);
    for (const entry of trusted) if (file.has(entry)) file.remove(entry.path);
  }

  /** Positions change with each removal, so each handler is looked for anew. */
  private eachHandler(matches: (handler: Handler) => boolean, remove: (handler: Handler) => void): void {
    const next = () => handlersIn(this.hooks.settings).findLast(matches);
    for (let handler = next(); handler; handler = next()) remove(handler);
  }

  private open(path: string, required?: Record<string, unknown>): SettingsFile {
    const file = this.opened.get(path) ?? new SettingsFile(path, required);
    this.opened.set(path, file);
    return file;
  }
}
