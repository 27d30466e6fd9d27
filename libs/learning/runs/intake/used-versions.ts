import { Injectable } from '@nestjs/common';
import {
  UNKNOWN_VERSION,
  type ExactVersion,
  type Run,
  type SkillAddress,
  type UsedSkill,
  type VersionAddress,
} from '#libs/shared/contracts';
import { getOrInsert, skillKeyOf } from '#libs/shared/kernel';
import { subjectOf, type Caller, type View } from '#libs/tenancy/orgs';
import { toLibraryKey } from '#libs/formats/skill-format';
import {
  DigestIndex,
  ServedSkills,
  SkillHistoryStore,
  SkillReadModel,
  type DescribedEntry,
  type KnownFiles,
  type SkillSnapshot,
  type SnapshotReader,
} from '#libs/library/skills';
import { RecentLoads } from '#libs/library/usage';
import { isRollingOut, ReportLoads } from './report-loads.js';

/** A skill that a run names, and its version. The digest of the unknown version is empty. */
export interface Used {
  skill: UsedSkill;
  version: ExactVersion | undefined;
}

/** `view` is the run's, which may name another project than the report's. */
export type VersionFinder = (run: Run, view: Pick<View, 'project' | 'scopes'>) => Promise<Used[]>;

/** The digests of the versions that a skill has served, by version. */
type ServedOf = (skill: SkillAddress) => Promise<Map<number, string>>;

/** Each version once. A run that is known to have used a version does not count for its skill a second time. */
export function countedVersions(used: Used[]): VersionAddress[] {
  const found = new Map<string, VersionAddress>();
  for (const { scope, key, version } of used.flatMap(({ version }) => version ?? []))
    found.set(`${key} ${scope} ${version}`, { scope, key, version });
  const all = [...found.values()];
  const known = new Set(all.filter(({ version }) => version !== UNKNOWN_VERSION).map(({ key }) => key));
  return all.filter(({ key, version }) => version !== UNKNOWN_VERSION || !known.has(key));
}

/** Several versions may have the same files. The one in the view, under that key and served now is the likeliest. */
function byDigest(files: KnownFiles, named: string, seen: SnapshotReader, scopes: string[]) {
  const rankOf = ({ scope, key, version }: VersionAddress) => {
    const [entry] = seen.entriesOf(key, [scope]);
    const tests = [scopes.includes(scope), toLibraryKey(key) === toLibraryKey(named), !!entry];
    const narrowness = scopes.length - scopes.indexOf(scope);
    return [...tests.map(Number), narrowness, Number(entry?.current?.version === version)].join();
  };
  const served = files.versions.filter(({ wasServed }) => wasServed);
  const best = served.reduce<VersionAddress | undefined>(
    (best, each) => (best && rankOf(best) > rankOf(each) ? best : each),
    undefined,
  );
  return best && { scope: best.scope, key: best.key, version: best.version, digest: files.digest };
}

async function byNumber(version: number | undefined, entries: DescribedEntry[], servedOf: ServedOf) {
  for (const { scope, key, current } of entries) {
    const wanted = version ?? current?.version;
    if (wanted === undefined) continue;
    if (wanted === current?.version) return { scope, key, version: wanted, digest: current.digest };
    const served = await servedOf({ scope, key });
    const digest = wanted === UNKNOWN_VERSION && served.size > 0 ? '' : served.get(wanted);
    if (digest !== undefined) return { scope, key, version: wanted, digest };
  }
  return undefined;
}

/** A copy may be of any age, so its version is known only while the key has had just one. */
async function ofAnyAge(entries: DescribedEntry[], servedOf: ServedOf): Promise<ExactVersion | undefined> {
  const served = await Promise.all(
    entries.map(async (entry) => [...(await servedOf(entry)).keys()].map((version) => ({ entry, version }))),
  );
  const [first, second] = served.flat();
  if (!first) return undefined;
  const { scope, key, current, withdrawn } = first.entry;
  const sole = second ? undefined : [current, withdrawn].find((each) => each?.version === first.version);
  return { scope, key, version: sole?.version ?? UNKNOWN_VERSION, digest: sole?.digest ?? '' };
}

/** Finds the versions that runs name. What the library never served is left out. */
@Injectable()
export class UsedVersions {
  /** A skill serves no further version without a new snapshot. */
  private readonly histories = new WeakMap<SkillSnapshot, Map<string, ReturnType<ServedOf>>>();

  constructor(
    private readonly library: SkillReadModel,
    private readonly historyStore: SkillHistoryStore,
    private readonly digests: DigestIndex,
    private readonly served: ServedSkills,
    private readonly loads: RecentLoads,
  ) {}

  /** The version of a copy on the caller's machine, of which only the key is known. Undefined if that has had none. */
  async ofCopy(caller: Caller, key: string): Promise<ExactVersion | undefined> {
    const snapshot = await this.library.snapshot(caller.head);
    const entries = (await this.library.snapshotFor(caller, snapshot)).entriesOf(key, caller.view.scopes);
    return ofAnyAge(entries, this.servedIn(caller.orgId, snapshot));
  }

  /** The version that the server has just given the caller's agent. */
  async ofRead(caller: Caller, key: string, now: number): Promise<ExactVersion | undefined> {
    const run = { skills: [{ key: (await this.served.one(caller, key))?.key ?? key }] };
    const [used] = await (await this.finderFor(caller, [run], now))(run, caller.view);
    return used?.version;
  }

  /** For one report. */
  async finderFor(caller: Caller, runs: Run[], now: number): Promise<VersionFinder> {
    const loads = new ReportLoads(this.loads, caller, runs, now);
    const { orgId, head } = caller;
    const snapshot = await this.library.snapshot(head);
    const servedOf = this.servedIn(orgId, snapshot);
    const keyOf = async (name: string) =>
      (/[:/]/.test(name) && skillKeyOf(name, head.slug, await this.served.keysInPlugins(caller))) || name;

    const find = async (run: Run, skill: UsedSkill, seen: SnapshotReader, scopes: string[]) => {
      const key = await keyOf(skill.key);
      const entries = seen.entriesOf(key, scopes);
      if (skill.digest) {
        const files = (await this.digests.at(head)).byDigest.get(skill.digest);
        return (files && byDigest(files, key, seen, scopes)) ?? byNumber(UNKNOWN_VERSION, entries, servedOf);
      }
      if (skill.version !== undefined) return byNumber(skill.version, entries, servedOf);
      if (skill.loadedAt) return ofAnyAge(entries, servedOf);
      // What is served may have changed since the load, by a publication, a recall or a rollout's step.
      const load = await loads.of(run, entries);
      // The read may have carried other labels than the run, and a guessed arm could hide a worse version.
      if (!load && isRollingOut(entries) && subjectOf(caller, run) !== subjectOf(caller))
        return byNumber(UNKNOWN_VERSION, entries, servedOf);
      const inScope = load ? entries.filter(({ scope }) => scope === load.scope) : entries;
      return byNumber(load?.version, inScope, servedOf);
    };

    return async (run, { project, scopes }) => {
      const subject = {
        ...caller,
        view: { ...caller.view, project },
        agentId: run.agentId ?? caller.agentId,
        namedPerson: run.person?.trim() || caller.namedPerson,
      };
      const seen = await this.library.snapshotFor(subject, snapshot);
      const used: Used[] = [];
      for (const skill of run.skills ?? [])
        used.push({ skill, version: await find(run, skill, seen, scopes) });
      return used;
    };
  }

  private servedIn(orgId: string, snapshot: SkillSnapshot): ServedOf {
    const histories = getOrInsert(this.histories, snapshot, () => new Map<string, ReturnType<ServedOf>>());
    return ({ scope, key }) =>
      getOrInsert(histories, `${scope}/${key}`, () =>
        this.historyStore.versionsEverServed(orgId, { scope, key }).catch((error: unknown) => {
          histories.delete(`${scope}/${key}`);
          throw error;
        }),
      );
  }
}
