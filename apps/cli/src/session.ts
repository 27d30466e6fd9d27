import type { OrgClient, SkillhiveClient, SkillsClient } from '#libs/shared/client';
import type { ScopeQuery } from '#libs/shared/contracts';
import { dataDirOf } from '#libs/shared/local';
import { clientFor } from './connection/client.js';
import { operatorKey, orgKey, type Credential } from './connection/credentials.js';
import { locateServer, type Server } from './connection/server.js';
import { variable, type Host } from './host.js';
import { Terminal } from './terminal/terminal.js';

export interface GlobalOptions extends ScopeQuery {
  json?: boolean;
}

/** What a command works with. It reaches for a server only when a command asks for one. */
export class Session {
  readonly terminal: Terminal;
  readonly env: NodeJS.ProcessEnv;
  readonly dataDir: string;
  readonly scope: ScopeQuery;
  /** A command that has printed its result but did not wholly succeed sets this to 1. */
  exitCode = 0;
  /** Where the key in use came from, to explain a refusal. */
  keyOrigin?: string;
  /** For a command whose requests may stay silent for longer than Node's own `fetch` bears. */
  isPatient = false;
  private located?: Promise<Server>;

  constructor(
    readonly host: Host,
    { json = false, project, profile, team }: GlobalOptions,
  ) {
    this.terminal = new Terminal(host, json);
    this.env = host.env;
    this.dataDir = dataDirOf(host.env);
    this.scope = { project, profile, team };
  }

  server(): Promise<Server> {
    return (this.located ??= locateServer(this));
  }

  /** A client with an org's key, and that org if it is known without asking. */
  async member(): Promise<{ client: SkillhiveClient; org?: string }> {
    const credential = await orgKey(this, await this.server());
    return { client: await this.clientWith(credential), org: credential.org };
  }

  async operator(): Promise<SkillhiveClient> {
    return this.clientWith(await operatorKey(this, await this.server()));
  }

  /** The caller's org, in the scope that `--project`, `--profile` and `--team` select. A `guess` saves asking which it is. */
  async org(guess?: string): Promise<OrgClient> {
    const { client, org } = await this.member();
    const slug = variable(this.env, 'SKILLHIVE_ORG') ?? org ?? guess ?? (await client.whoami()).org.slug;
    return client.org(slug, this.scope);
  }

  /** The named org as the operator sees it, or else the caller's own. */
  async orgOrOwn(slug: string | undefined): Promise<OrgClient> {
    return slug ? (await this.operator()).org(slug) : this.org();
  }

  async skills(): Promise<SkillsClient> {
    return (await this.org()).skills;
  }

  private async clientWith({ token, origin }: Credential): Promise<SkillhiveClient> {
    this.keyOrigin = origin;
    return clientFor(await this.server(), { token, isPatient: this.isPatient });
  }
}
