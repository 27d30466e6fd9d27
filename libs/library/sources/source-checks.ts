import { Injectable } from '@nestjs/common';
import type { PageQuery, SkillCheck, SkillCheckPage } from '#libs/shared/contracts';
import { briefOf, Refusal } from '#libs/shared/kernel';
import type { Caller } from '#libs/tenancy/orgs';
import { pageOf } from '#libs/infra/platform';
import { lastFetched, SkillHistoryStore } from '#libs/library/skills';
import { InstalledSkills, isRemote, shippedAs, type Installed } from './installed.js';
import { Upstreams } from './upstreams.js';

/** The bundle hash that a source has now, or why it could not be asked. */
type Offered = string | Refusal;

/** Compares skills with their sources, live and by bundle hash: a commit elsewhere is no update. */
@Injectable()
export class SourceChecks {
  constructor(
    private readonly installed: InstalledSkills,
    private readonly upstreams: Upstreams,
    private readonly historyStore: SkillHistoryStore,
  ) {}

  async one(caller: Caller, key: string): Promise<SkillCheck> {
    const skill = await this.installed.inView(caller, key);
    return this.compare(caller, skill, (await this.ask(caller, [skill])).get(skill));
  }

  async page(caller: Caller, query: PageQuery): Promise<SkillCheckPage> {
    const page = pageOf(await this.installed.allInView(caller), query, ({ key }) => key);
    const offers = await this.ask(caller, page.items);
    const items = await Promise.all(
      page.items.map((skill) => this.compare(caller, skill, offers.get(skill))),
    );
    return { ...page, items };
  }

  private async ask(caller: Caller, skills: Installed[]): Promise<Map<Installed, Offered | undefined>> {
    const offers = new Map<Installed, Offered | undefined>(
      skills.map((skill) => [skill, shippedAs(skill)?.digest]),
    );
    for await (const [skill, upstream] of this.upstreams.each(caller, skills.filter(isRemote)))
      offers.set(skill, upstream instanceof Refusal ? upstream : upstream.skill.digest);
    return offers;
  }

  private async compare(caller: Caller, skill: Installed, offered: Offered | undefined): Promise<SkillCheck> {
    const { key, scope, source, newest } = skill;
    // Only an edited skill needs its history.
    const fetched = newest.fetched
      ? newest
      : lastFetched(newest, await this.historyStore.load(caller.orgId, skill));
    const check = {
      key,
      scope,
      source,
      digest: newest.digest,
      drift: !!fetched && fetched.digest !== newest.digest,
      fetchedDigest: fetched?.digest ?? null,
    };
    if (offered === undefined) return { ...check, upstream: 'none' };
    if (offered instanceof Refusal)
      return {
        ...check,
        upstream: 'unreachable',
        code: offered.code,
        reason: offered.message,
        problem: briefOf(offered),
      };
    return {
      ...check,
      upstream: [newest.digest, fetched?.digest].includes(offered) ? 'current' : 'update_available',
    };
  }
}
