import { Injectable } from '@nestjs/common';
import type { DiffQuery, PageQuery, SkillDiff, SkillVersion, VersionPage } from '#libs/contracts';
import type { Caller } from '#libs/orgs';
import { numberCursor, toPage } from '#libs/platform';
import { currentOf, type SkillHistory, type Version } from '../domain/history.js';
import { purged, versionOf } from '../domain/refusals.js';
import { HeavyWork } from '../heavy-work.js';
import { Contents } from './contents.js';
import { ServedSkills } from './served-skills.js';
import { SkillFinder } from './skill-finder.js';

function describe({ revision, status, submitted, decided }: Version, served: boolean): SkillVersion {
  const { version, digest, operation, verdict, trust } = revision;
  return {
    version,
    digest,
    status,
    served,
    operation,
    verdict,
    trust,
    submittedBy: submitted.actor,
    submittedAt: submitted.at,
    decidedBy: decided?.actor ?? null,
    decidedAt: decided?.at ?? null,
  };
}

type Compared = Pick<Version, 'revision' | 'status'>;

@Injectable()
export class VersionQueries {
  constructor(
    private readonly finder: SkillFinder,
    private readonly contents: Contents,
    private readonly served: ServedSkills,
    private readonly heavyWork: HeavyWork,
  ) {}

  async list(caller: Caller, key: string, page: PageQuery): Promise<VersionPage> {
    const history = await this.finder.historyOf(caller, key);
    const served = history.mode === 'enabled' ? currentOf(history) : undefined;
    const following = history.versions.slice(Math.max(0, numberCursor(page) ?? 0));
    const { items, nextCursor } = toPage(following, page, ({ revision }) => revision.version);
    return { items: items.map((version) => describe(version, version === served)), nextCursor };
  }

  async diff(caller: Caller, key: string, query: DiffQuery): Promise<SkillDiff> {
    const history = await this.finder.historyOf(caller, key);
    const to = versionOf(history, query.to ?? history.versions.length);
    const from = query.from
      ? { ...versionOf(history, query.from), scope: history.scope }
      : await this.baseOf(caller, history, to);
    const filesOf = ({ revision, status }: Compared) => {
      if (status === 'purged') throw purged(key, revision.version);
      return this.contents.files(caller.orgId, { key, revision });
    };
    const task = { before: from ? await filesOf(from) : [], after: await filesOf(to) };
    const files = await this.heavyWork.run(caller.orgId, 'diffFiles', task);
    return {
      key: history.key,
      from: from?.revision.version ?? null,
      fromScope: from?.scope ?? null,
      to: to.revision.version,
      files,
    };
  }

  /** A held version is compared with what it would replace, any other with the last readable one before it. */
  private async baseOf(
    caller: Caller,
    history: SkillHistory,
    to: Version,
  ): Promise<(Compared & { scope: string }) | undefined> {
    const isHeld = to.status === 'pending';
    const own = isHeld
      ? currentOf(history)
      : history.versions.slice(0, to.revision.version - 1).findLast(({ status }) => status !== 'purged');
    if (own || !isHeld) return own && { ...own, scope: history.scope };
    const wider = await this.served.one(caller, history.key);
    return wider && { revision: wider.revision, status: 'approved', scope: wider.entry.scope };
  }
}
