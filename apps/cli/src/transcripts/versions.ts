import { allPages, ApiError, type OrgClient } from '#libs/shared/client';
import { skillKeysIn, UNKNOWN_VERSION, type UsedSkill, type VersionStatus } from '#libs/shared/contracts';
import { oneLine, sha256, skillKeyOf } from '#libs/shared/kernel';
import { MAX_SKILLS } from './run.js';
import type { SkillLoad } from './turn.js';

const NEVER_SERVED: VersionStatus[] = ['pending', 'rejected', 'superseded'];
/** Claude Code adds this to a skill that is called with arguments. */
const ARGUMENTS = /\nARGUMENTS: [^]*$/;

const digestOf = (body: string) => sha256(oneLine(body));

/** Asks the library's history which version a transcript shows. */
export class PastVersions {
  /** False once the key has proved unable to read that history. */
  mayRead = true;
  private readonly inLibrary = new Map<string, boolean>();
  private readonly bodies = new Map<string, string | undefined>();

  private inPlugins: Promise<Map<string, string>> | undefined;

  constructor(
    private readonly org: OrgClient,
    private readonly slug: string,
  ) {}

  async of(loads: SkillLoad[]): Promise<UsedSkill[]> {
    const used: UsedSkill[] = [];
    for (const load of loads.slice(0, MAX_SKILLS)) {
      const { name } = load;
      const key = skillKeyOf(name, this.slug, name.includes(':') ? await this.keysInPlugins() : undefined);
      if (!key || !this.mayRead || !/^\w[\w .-]*$/.test(key)) continue;
      // Most names are local skills, and cost one request however often they were used.
      if (!this.inLibrary.has(key))
        this.inLibrary.set(key, !!(await this.tryRead(this.org.skills.listVersions(key))));
      if (!this.inLibrary.get(key)) continue;
      const asOf = new Date(load.at).toISOString();
      const version =
        load.version ?? (await (load.overMcp ? this.servedAt(key, asOf) : this.ofCopy(key, asOf, load.body)));
      if (version !== undefined) used.push({ key, version });
    }
    return used;
  }

  private keysInPlugins(): Promise<Map<string, string>> {
    this.inPlugins ??= this.tryRead(
      allPages((page) => this.org.plugins.list({ ...page, state: 'all' })),
    ).then((listed) => new Map(listed?.items.flatMap(({ plugin }) => (plugin ? skillKeysIn(plugin) : []))));
    return this.inPlugins;
  }

  private async servedAt(key: string, asOf: string): Promise<number | undefined> {
    const then = await this.tryRead(this.org.skills.get(key, { asOf }));
    return then?.state === 'active' ? then.version : undefined;
  }

  /** A copy may be of any version that had been served by then. Its text tells which, unless several share it. */
  private async ofCopy(key: string, asOf: string, body: string | undefined): Promise<number | undefined> {
    const listed = await this.tryRead(
      allPages((page) => this.org.skills.listVersions(key, { ...page, asOf })),
    );
    const served = listed?.items.filter(({ status }) => !NEVER_SERVED.includes(status)) ?? [];
    if (served.length === 0) return undefined;
    const shown = body === undefined ? undefined : [body, body.replace(ARGUMENTS, '')].map(digestOf);
    const fitting = [];
    for (const each of served)
      if (shown?.includes((await this.bodyOf(key, each.version)) ?? '') ?? true) fitting.push(each);
    const isKnown = new Set(fitting.map(({ digest }) => digest)).size === 1;
    return isKnown ? Math.max(...fitting.map(({ version }) => version)) : UNKNOWN_VERSION;
  }

  private async bodyOf(key: string, version: number): Promise<string | undefined> {
    const name = `${key} ${version}`;
    if (!this.bodies.has(name)) {
      const skill = await this.tryRead(this.org.skills.get(key, { version }));
      this.bodies.set(name, skill && digestOf(skill.body));
    }
    return this.bodies.get(name);
  }

  private async tryRead<Result>(request: Promise<Result>): Promise<Result | undefined> {
    try {
      return await request;
    } catch (error) {
      if (!(error instanceof ApiError) || ![400, 403, 404, 410, 422].includes(error.problem.status))
        throw error;
      if (error.code === 'forbidden') this.mayRead = false;
      return undefined;
    }
  }
}
