import { Injectable } from '@nestjs/common';
import type { Audit, InstallReceipt, SkillUpdate, UpdateReceipt } from '#libs/shared/contracts';
import { Heads } from '#libs/infra/event-store';
import { byText, quote, Refusal } from '#libs/shared/kernel';
import { can, type Caller } from '#libs/tenancy/orgs';
import type { AddedSkill, BundleFile } from '#libs/formats/skill-format';
import {
  callerFor,
  Installer,
  lastFetched,
  mayChange,
  noSuchSkill,
  placeIn,
  receiptOrThrow,
  refusalOfOne,
  SkillReadModel,
  SkillWrites,
  type Remote,
  type Revision,
} from '#libs/library/skills';
import { sourceText } from './domain/source.js';
import { wasTurnedDown } from './domain/turned-down.js';
import { InstalledSkills, isRemote, newestOf, shippedAs, type Installed } from './installed.js';
import { SourceAccess } from './source-http.js';
import { loadUpstream, Upstreams, type Upstream } from './upstreams.js';

interface Content {
  digest: string;
  files: BundleFile[];
  remote?: Remote;
  tag?: string | null;
  movedTo?: string | undefined;
  added?: AddedSkill[];
  account?: InstallReceipt['account'];
}

const contentOf = async (upstream: Upstream): Promise<Content> => ({
  ...upstream,
  ...(await loadUpstream(upstream)),
  digest: upstream.skill.digest,
});

function assertTagUnmoved(
  key: string,
  newest: Revision,
  fetched: Revision | undefined,
  { digest, remote, tag }: Content,
): void {
  if (digest === newest.digest) return;
  const [from, to] = [fetched?.fetched?.commit, remote?.commit];
  if (!tag || !from || !to || from === to) return;
  throw Refusal.withFix(
    'source_conflict',
    `The tag ${quote(tag)} was moved from ${from.slice(0, 12)} to ${to.slice(0, 12)}, where ${key} is different.`,
    'If you expected that, update with --force ("force": true).',
    { reason: 'tag_moved', from, to },
  );
}

const turnedDown = (key: string) =>
  Refusal.withFix(
    'source_conflict',
    'The source still has the files that were rejected, purged or taken back here.',
    `To submit them again, run "skillhive skill update ${key}".`,
    { reason: 'rejected_before' },
  );

function outcomeOf(
  { key, source }: Pick<Installed, 'key' | 'source'>,
  result: InstallReceipt | Refusal,
): SkillUpdate {
  if (result instanceof Refusal) {
    const { code, message: reason, details } = result;
    const outcome = code === 'audit_blocked' ? 'blocked' : 'failed';
    return { key, source, outcome, code, reason, audit: details.audit as Audit | undefined };
  }
  const { version, digest, state, change, audit, account } = result;
  const outcome = state === 'pending' ? 'held' : change === 'unchanged' ? 'unchanged' : 'updated';
  return { key, source, outcome, version, digest, state, audit, ...(outcome !== 'unchanged' && { account }) };
}

/** Brings skills up to their sources. Whatever refuses an update, the served version stays. */
@Injectable()
export class Updates {
  constructor(
    private readonly installed: InstalledSkills,
    private readonly access: SourceAccess,
    private readonly upstreams: Upstreams,
    private readonly installer: Installer,
    private readonly writes: SkillWrites,
    private readonly library: SkillReadModel,
    private readonly heads: Heads,
  ) {}

  async one(caller: Caller, key: string, force = false): Promise<InstallReceipt> {
    const skill = await this.installed.inScope(caller, key);
    const content = isRemote(skill)
      ? await contentOf(await this.upstreams.one(caller, skill))
      : shippedAs(skill);
    if (content) return this.apply(caller, skill, content, { force, mayResubmit: true });
    const local = skill.source.startsWith('local:');
    throw new Refusal(
      'unsupported_source',
      local
        ? `${skill.key} came from a disk that the server does not read. Run "skillhive skill update ${skill.key}" there.`
        : `${skill.key} has no source to update from. Upload it again.`,
      { local },
    );
  }

  async all(caller: Caller, force = false): Promise<UpdateReceipt> {
    const skills = (await this.installed.seenInScope(caller)).filter(isRemote);
    await this.access.forCall(caller);
    const leave = { force, mayResubmit: force };
    const items: SkillUpdate[] = [];
    for await (const [skill, upstream] of this.upstreams.each(caller, await this.inCharge(caller, skills))) {
      const result =
        upstream instanceof Refusal
          ? upstream
          : await this.apply(callerFor(caller, skill.key), skill, await contentOf(upstream), leave).catch(
              refusalOfOne,
            );
      const movedTo = upstream instanceof Refusal || result instanceof Refusal ? undefined : upstream.movedTo;
      items.push(outcomeOf({ ...skill, source: movedTo ?? skill.source }, result));
      if (!(result instanceof Refusal)) items.push(...(result.added ?? []));
    }
    items.sort(byText(({ key }) => key));
    return { items, position: (await this.heads.latest(caller.head)).position };
  }

  /** Someone who writes only in teams means those teams' skills, and not a proposal to every other. */
  private async inCharge(caller: Caller, skills: Installed[]): Promise<Installed[]> {
    if (can(caller, 'ai_skill.set')) return skills;
    const snapshot = await this.library.snapshot(caller.head);
    return skills.filter((skill) => mayChange(caller, 'ai_skill.set', placeIn(snapshot, skill)));
  }

  private async apply(
    caller: Caller,
    skill: Installed,
    content: Content,
    { force, mayResubmit }: { force: boolean; mayResubmit: boolean },
  ): Promise<InstallReceipt> {
    const { key, source } = skill;
    const added = [];
    for (const { path, skill: found } of content.added ?? []) {
      const options = { source: sourceText(source, found.path), remote: content.remote, plugins: [key] };
      added.push({
        path,
        key: await this.installer.keyAmongPlugins(caller, found.key, options),
        found,
        options,
      });
    }
    const skills = added.map(({ path, key: own }) => ({ path, key: own }));
    // Judged inside the write, so that an edit or a removal made during the fetch is not undone.
    const result = await this.writes.run(caller, key, 'ai_skill.set', async (write) => {
      const newest = newestOf(await write.entry());
      if (!newest) throw noSuchSkill(key);
      const history = await write.history();
      if (!force) assertTagUnmoved(key, newest, lastFetched(newest, history), content);
      if (!mayResubmit && content.digest !== newest.digest && wasTurnedDown(history, content.digest))
        throw turnedDown(key);
      return this.installer.installIn(caller, write, content.files, {
        source: content.movedTo ?? source,
        formerSource: content.movedTo && source,
        remote: content.remote,
        force,
        skills,
      });
    });
    const receipt = { ...receiptOrThrow(result), account: content.account };
    if (added.length === 0) return receipt;
    const outcomes: SkillUpdate[] = [];
    for (const { key: own, found, options } of added) {
      const installing = this.installer.install(callerFor(caller, own), own, await found.load(), options);
      outcomes.push(outcomeOf({ key: own, source: options.source }, await installing.catch(refusalOfOne)));
    }
    return { ...receipt, added: outcomes, position: (await this.heads.latest(caller.head)).position };
  }
}
