import { Injectable } from '@nestjs/common';
import {
  EVERYONE,
  MAX_FIXED_VERSIONS,
  projectHolder,
  type EveryoneReceipt,
  type ProjectReceipt,
  type Scope,
  type SelectionHolder,
  type SkillAddress,
  type SkillSelection,
  type VersionAddress,
} from '#libs/shared/contracts';
import { EventStore, type Changes } from '#libs/infra/event-store';
import { quote, Refusal } from '#libs/shared/kernel';
import { GLOBAL_SCOPE, OrgSettings, type Caller } from '#libs/tenancy/orgs';
import type { SelectionChange } from '#libs/tenancy/teams';
import { checkPreconditions, tagOfJson } from '#libs/infra/platform';
import { selectionAggregate, skillAggregate, skillStreamId } from '../aggregates.js';
import { Rescans } from '../auditing/rescans.js';
import { ownerOf } from '../domain/entry.js';
import type { Fix } from '../domain/fixed-versions.js';
import { currentOf } from '../domain/history.js';
import { noSuchSkill } from '../domain/refusals.js';
import { everyoneOf, selectionEntryOf, skillSelectionOf } from '../domain/selection.js';
import { EvalGate } from '../evals/eval-gate.js';
import { maySee } from '../reading/read-rules.js';

/** A project can stay at a version of its own skill or of the org's, and a team of the org's. */
const scopesOf = (holder: SelectionHolder): Scope[] =>
  holder.startsWith('project:') ? [holder, GLOBAL_SCOPE] : [GLOBAL_SCOPE];

const streamIdOf = ({ scope, key }: SkillAddress) => skillStreamId(scope, key);

/** It changes nothing about the skill, so it asks for no right over it. */
const fix = (changes: Changes, { scope, key }: SkillAddress, command: Omit<Fix, 'type'>) =>
  changes.decide(skillAggregate, skillStreamId(scope, key), { type: 'fix', scope, key, ...command });

/** Makes these a holder's fixed versions, in its own stream and in those of the skills. */
export async function replaceVersions(
  changes: Changes,
  holder: SelectionHolder,
  versions: VersionAddress[],
  termsOf?: (version: VersionAddress) => Promise<Pick<Fix, 'requireApproval' | 'evals'>>,
): Promise<void> {
  const { before, events } = await changes.decide(selectionAggregate, holder, { holder, versions });
  const streams = new Set(versions.map(streamIdOf));
  for (const address of before.versions.values())
    if (!streams.has(streamIdOf(address))) await fix(changes, address, { holder, version: null });
  for (const address of events.flatMap((event) => ('fixed' in event ? event.fixed : [])))
    await fix(changes, address, { holder, version: address.version, ...(await termsOf?.(address)) });
}

function byName(versions: Readonly<Record<string, number>>): Map<string, { key: string; version: number }> {
  const given = Object.entries(versions);
  if (given.length > MAX_FIXED_VERSIONS) {
    throw new Refusal(
      'invalid_request',
      `versions has ${given.length} keys, and may have ${MAX_FIXED_VERSIONS}. Let some follow the latest version.`,
    );
  }
  const named = new Map<string, { key: string; version: number }>();
  for (const [key, version] of given) {
    const name = streamIdOf({ scope: GLOBAL_SCOPE, key });
    const twin = named.get(name);
    if (twin) {
      throw new Refusal(
        'invalid_request',
        `${quote(twin.key)} and ${quote(key)} in versions are one skill. Give it once.`,
      );
    }
    named.set(name, { key, version });
  }
  return named;
}

/** Changes selections, and keeps the skills' streams in step with their fixed versions. */
@Injectable()
export class SelectionWrites {
  constructor(
    private readonly store: EventStore,
    private readonly rescans: Rescans,
    private readonly evals: EvalGate,
    private readonly settings: OrgSettings,
  ) {}

  saveProject(caller: Caller, id: string, change: SelectionChange): Promise<ProjectReceipt> {
    const holder = projectHolder(id);
    return this.store.execute(caller, `selection/${holder}`, async (changes) => {
      checkPreconditions(caller, tagOfJson({ id, ...(await this.readIn(changes, holder)) }));
      return { id, ...(await this.saveIn(changes, caller, holder, change)) };
    });
  }

  saveEveryone(caller: Caller, selectors: string[]): Promise<EveryoneReceipt> {
    return this.store.execute(caller, `selection/${EVERYONE}`, async (changes) => {
      checkPreconditions(caller, tagOfJson(everyoneOf(await this.readIn(changes, EVERYONE))));
      const include = selectors.length > 0 ? selectors : null;
      return everyoneOf(await this.saveIn(changes, caller, EVERYONE, { include }));
    });
  }

  async readIn(changes: Changes, holder: SelectionHolder): Promise<SkillSelection> {
    return skillSelectionOf(selectionEntryOf(await changes.read(selectionAggregate, holder)));
  }

  /** The caller's right over the holder has been checked. */
  async saveIn(
    changes: Changes,
    caller: Caller,
    holder: SelectionHolder,
    { include, versions }: SelectionChange,
  ): Promise<SkillSelection> {
    await changes.decide(selectionAggregate, holder, { holder, include });
    if (versions !== undefined) await this.saveVersions(changes, caller, holder, versions ?? {});
    return this.readIn(changes, holder);
  }

  private async saveVersions(
    changes: Changes,
    caller: Caller,
    holder: SelectionHolder,
    versions: Readonly<Record<string, number>>,
  ): Promise<void> {
    const before = [...(await changes.read(selectionAggregate, holder)).versions.values()];
    const known = new Map(before.map((each) => [streamIdOf({ scope: GLOBAL_SCOPE, key: each.key }), each]));
    const wanted: VersionAddress[] = [];
    for (const [name, { key, version }] of byName(versions)) {
      const same = known.get(name);
      // One that has ended is accepted again, or a file of settings could not be applied after a recall.
      wanted.push(
        same?.version === version ? same : await this.locate(changes, caller, holder, key, version),
      );
    }
    const { requireApproval } = await this.settings.policyIn(changes);
    await replaceVersions(changes, holder, wanted, async (address) => {
      const history = await changes.read(skillAggregate, streamIdOf(address));
      const fixed = history.versions[address.version - 1];
      const isOpen = fixed?.status === 'approved';
      return {
        requireApproval,
        evals: isOpen ? await this.evals.ifRequired(changes, history, fixed.revision) : undefined,
      };
    });
  }

  private async locate(
    changes: Changes,
    caller: Caller,
    holder: SelectionHolder,
    key: string,
    version: number,
  ): Promise<VersionAddress> {
    const layers = await Promise.all(
      scopesOf(holder).map((scope) => changes.read(skillAggregate, skillStreamId(scope, key))),
    );
    const history = layers.find(currentOf) ?? layers.find(({ versions }) => versions.length > 0);
    if (!history || !maySee(caller, ownerOf(layers.slice(layers.indexOf(history))))) throw noSuchSkill(key);
    if (await this.rescans.blocksToday(caller.head, history, version)) {
      throw new Refusal(
        'audit_blocked',
        `Today's audit blocks version ${version} of ${history.key}. Fix another version.`,
      );
    }
    return { scope: history.scope, key: history.key, version };
  }
}
