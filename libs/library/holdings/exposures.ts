import { Injectable } from '@nestjs/common';
import type { ExactVersion, ExposurePage, ExposureQuery, PageQuery } from '#libs/shared/contracts';
import { isVisibleTo, Keys, SubjectNames, UUID, type Caller } from '#libs/tenancy/orgs';
import {
  DigestIndex,
  ReadRights,
  SkillFinder,
  SkillHistoryStore,
  versionOf,
  type SkillHistory,
  type Version,
} from '#libs/library/skills';
import { Exposure, type UsePage } from '#libs/library/usage';
import { HolderQueries, holdersIn } from './holder-queries.js';

const idIn = (agentId: string, prefix: 'key:' | 'link:') =>
  agentId.startsWith(prefix) ? agentId.slice(prefix.length) : '';

export const exactVersionOf = ({ scope, key }: SkillHistory, { revision }: Version): ExactVersion => ({
  scope,
  key,
  version: revision.version,
  digest: revision.digest,
});

/** Who had a skill, or one version's bytes under any key. */
@Injectable()
export class Exposures {
  constructor(
    private readonly finder: SkillFinder,
    private readonly rights: ReadRights,
    private readonly historyStore: SkillHistoryStore,
    private readonly digests: DigestIndex,
    private readonly exposure: Exposure,
    private readonly holders: HolderQueries,
    private readonly keys: Keys,
    private readonly names: SubjectNames,
  ) {}

  async list(caller: Caller, key: string, query: ExposureQuery): Promise<ExposurePage> {
    const history = await this.finder.historyOf(caller, key, { scope: query.scope });
    const version = query.version ? versionOf(history, query.version) : undefined;
    const digest = version?.revision.digest;
    const skills = digest ? await this.sharing(caller, history, digest) : [history];
    const wanted = (version ? [version] : history.versions).map((each) => exactVersionOf(history, each));
    const holdings = await this.holders.holdingsOf(caller.head, wanted, { withPast: !!version });
    return { ...(await this.usesOf(caller, skills, digest, query)), ...holdersIn(holdings) };
  }

  /** The skill, and the others that have had these bytes and whose history the caller may read. */
  async sharing(caller: Caller, history: SkillHistory, digest: string): Promise<SkillHistory[]> {
    const [{ byDigest }, access] = await Promise.all([this.digests.at(caller.head), this.rights.of(caller)]);
    const histories = [history];
    for (const other of byDigest.get(digest)?.versions ?? []) {
      const isKnown = histories.some(({ scope, key }) => scope === other.scope && key === other.key);
      if (!isKnown && isVisibleTo(caller, other.scope) && access.may('history.read', other))
        histories.push(await this.historyStore.load(caller.orgId, other));
    }
    return histories;
  }

  async usesOf(
    caller: Caller,
    skills: SkillHistory[],
    digest: string | undefined,
    page: PageQuery,
  ): Promise<UsePage> {
    const times = skills
      .flatMap(({ versions }) => versions)
      .filter(({ revision }) => !digest || revision.digest === digest)
      .map(({ submitted }) => Date.parse(submitted.at));
    const since = new Date(times.reduce((first, time) => Math.min(first, time)));
    return this.named(caller, await this.exposure.list(caller.orgId, { skills, digest, since }, page));
  }

  /** An id alone does not tell whose machine has the copy. */
  private async named(caller: Caller, page: UsePage): Promise<UsePage> {
    const linkIds = [...page.items, ...page.downloads].map(({ agentId }) => idIn(agentId, 'link:'));
    const [actorOf, links] = await Promise.all([
      this.keys.actorsAt(caller.head),
      this.names.of(
        caller,
        'link',
        linkIds.filter((id) => UUID.test(id)),
      ),
    ]);
    const withName = <Row extends { agentId: string }>(row: Row): Row => {
      const name = actorOf(idIn(row.agentId, 'key:'))?.name ?? links.get(idIn(row.agentId, 'link:'));
      return name ? { ...row, name } : row;
    };
    return { ...page, items: page.items.map(withName), downloads: page.downloads.map(withName) };
  }
}
