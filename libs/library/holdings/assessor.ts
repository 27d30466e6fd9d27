import { setImmediate as nextTurn } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { toLibraryKey } from '#libs/formats/skill-format';
import {
  DigestIndex,
  ReadRights,
  ServedSkills,
  SkillReadModel,
  type ReadAccess,
  type ServedView,
  type Skill,
} from '#libs/library/skills';
import { isMemberId, type ExactVersion } from '#libs/shared/contracts';
import { chunks, getOrInsert, groupBy, keyHolder } from '#libs/shared/kernel';
import { asAgent, isVisibleTo, Keys, viewOf, withTeamsOf, type Caller } from '#libs/tenancy/orgs';
import type { ListedDevice } from './device-directory.js';
import {
  assess,
  NO_ENTITLEMENT,
  summaryOf,
  type AssessedCopy,
  type Entitlement,
  type Files,
  type NamedVersion,
} from './domain/assessment.js';
import { HoldingsStore } from './holdings-store.js';

/** Other requests get their turn between these. */
const DEVICES_PER_READ = 25;

export type Summary = ReturnType<typeof summaryOf>;

const named = (version: ExactVersion): NamedVersion => ({ name: toLibraryKey(version.key), ...version });

const versions = new WeakMap<Skill['revision'], NamedVersion>();

/** Remembered, since each team's view asks for that of every skill. */
const versionOf = ({ key, entry: { scope }, revision }: Skill) =>
  getOrInsert(versions, revision, () =>
    named({ scope, key, version: revision.version, digest: revision.digest }),
  );

const agentsOf = ({ report }: ListedDevice) => report?.agents ?? [];

/** Works out what is behind on devices, as far as the caller may see the skills. */
@Injectable()
export class Assessor {
  constructor(
    private readonly store: HoldingsStore,
    private readonly served: ServedSkills,
    private readonly library: SkillReadModel,
    private readonly digests: DigestIndex,
    private readonly rights: ReadRights,
    private readonly keys: Keys,
  ) {}

  async copiesOf(caller: Caller, device: ListedDevice): Promise<AssessedCopy[]> {
    const { filesOf, entitlementOf } = await this.contextFor(caller);
    const held = (await this.store.holdingsOf(caller.orgId, [device.id])).get(device.id);
    return held ? assess(held.copies, agentsOf(device), await entitlementOf(device), filesOf) : [];
  }

  /** By device. Most hold the same and are served the same, and are assessed once. */
  async summariesOf(caller: Caller, devices: ListedDevice[]): Promise<Map<string, Summary>> {
    const { filesOf, entitlementOf } = await this.contextFor(caller);
    const alike = groupBy(devices, ({ id, report }) =>
      report ? `${report.fingerprint} ${report.agents.join()}` : id,
    );
    const summaries = new Map<string, Summary>();
    for (const groups of chunks([...alike.values()], DEVICES_PER_READ)) {
      const read = await this.store.holdingsOf(
        caller.orgId,
        groups.map(([first]) => first.id),
      );
      for (const [first, ...others] of groups) {
        const { copies = {}, fingerprint } = read.get(first.id) ?? {};
        // A report that has come in meanwhile speaks for its own device alone.
        const isStale = fingerprint !== first.report?.fingerprint;
        if (isStale && others.length > 0)
          for (const [id, summary] of await this.summariesOf(caller, others)) summaries.set(id, summary);
        const known = new Map<Entitlement, Summary>();
        for (const device of isStale ? [first] : [first, ...others]) {
          const entitlement = await entitlementOf(device);
          if (known.size > 0 && !known.has(entitlement)) await nextTurn();
          const summary = getOrInsert(known, entitlement, () =>
            summaryOf(copies, agentsOf(device), entitlement, filesOf),
          );
          summaries.set(device.id, summary);
        }
      }
    }
    return summaries;
  }

  private async contextFor(caller: Caller) {
    const [{ byNumber }, access] = await Promise.all([this.digests.at(caller.head), this.rights.of(caller)]);
    const isShown = (version: ExactVersion) => isVisibleTo(caller, version.scope) && access.sees(version);
    const known = new Map<number, Files>();
    const filesOf = (number: number) =>
      getOrInsert(known, number, () => {
        const { digest = '', versions = [], recall } = byNumber.get(number) ?? {};
        const shown = versions.map(({ scope, key, version }) => named({ scope, key, version, digest }));
        return { versions: shown.filter(isShown), isRecalled: !!recall };
      });
    return { filesOf, entitlementOf: await this.entitlementsFor(caller, access, isShown) };
  }

  /** It asks the code that serves, as the device would. People who are served the same share one answer. */
  private async entitlementsFor(
    { head }: Caller,
    { snapshot }: ReadAccess,
    isShown: (version: ExactVersion) => boolean,
  ): Promise<(device: ListedDevice) => Promise<Entitlement>> {
    const actorOf = await this.keys.actorsAt(head);
    const reaches = new Map<ServedView, Entitlement['reachable']>();
    const known = new Map<ServedView, Map<ServedView, Entitlement>>();
    const judged = new Map<Skill, NamedVersion | null>();
    const ifShown = (skill: Skill) =>
      getOrInsert(judged, skill, () => (isShown(versionOf(skill)) ? versionOf(skill) : null));
    const shownOf = (skills: readonly Skill[]) => skills.map(ifShown).filter((version) => version !== null);
    // Each team and each arm of a rollout reaches another library, so only what a device holds is looked up.
    const reachIn = ({ plugins }: ServedView, servedAs: (name: string) => Skill | undefined) => {
      const found = new Map<string, NamedVersion | null>(
        shownOf(plugins).map((plugin) => [plugin.name, plugin]),
      );
      const lookUp = (name: string) => {
        const skill = servedAs(name);
        return skill && isShown(versionOf(skill)) ? versionOf(skill) : null;
      };
      return { get: (name: string) => getOrInsert(found, name, () => lookUp(name)) ?? undefined };
    };
    return async ({ id: deviceId, person: { id }, ended }) => {
      const person = ended ? undefined : actorOf(id);
      if (!person) return NO_ENTITLEMENT;
      const key = asAgent(person, isMemberId(id));
      const who = {
        actor: id,
        key,
        agentId: keyHolder(id),
        person: isMemberId(id) ? id : undefined,
        deviceId,
      };
      const recipient = { ...who, head, view: withTeamsOf(key, viewOf(key)) };
      const all = await this.served.reachable(recipient, snapshot);
      const selected = await this.served.view(recipient, snapshot);
      const reader = await this.library.snapshotFor(recipient, snapshot);
      const reachable = getOrInsert(reaches, all, () =>
        reachIn(all, (name) => reader.served(name, recipient.view.scopes)),
      );
      const bySelection = getOrInsert(known, all, () => new Map());
      return getOrInsert(bySelection, selected, () => ({ reachable, selected: shownOf(selected.served) }));
    };
  }
}
