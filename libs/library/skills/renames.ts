import { Injectable } from '@nestjs/common';
import type { StoredFile } from '#libs/shared/contracts';
import { Blobs, type Blob } from '#libs/infra/event-store';
import { Refusal } from '#libs/shared/kernel';
import { GLOBAL_SCOPE, type Caller } from '#libs/tenancy/orgs';
import { versionHolder } from './aggregates.js';
import { flaggedIn, isOccupied } from './domain/entry.js';
import type { Revision } from './domain/events.js';
import { lineOfSuccession } from './domain/fallback.js';
import { NO_LABELS } from './domain/history.js';
import { noSuchSkill } from './domain/refusals.js';
import { EvalGate } from './evals/eval-gate.js';
import { UpdateGate } from './gate/update-gate.js';
import { SERVER } from './ownership/write-rights.js';
import { SkillReadModel } from './reading/skill-read-model.js';
import { SelectionRenames } from './selection/selection-renames.js';
import { SkillWrites, type SkillWrite } from './skill-writes.js';

const MAX_FALLBACKS = 20;

const inUse = (key: string) => new Refusal('key_conflict', `The key ${key} is in use. Choose another.`);

/** Gives a skill of the org another key, and changes nothing else about who is served what. */
@Injectable()
export class Renames {
  constructor(
    private readonly writes: SkillWrites,
    private readonly library: SkillReadModel,
    private readonly blobs: Blobs,
    private readonly selections: SelectionRenames,
    private readonly evals: EvalGate,
    private readonly gate: UpdateGate,
  ) {}

  /** Moves the approved version and those that a recall would fall back on, with its settings and waivers. */
  async renameIn(caller: Caller, write: SkillWrite, newKey: string): Promise<void> {
    const { changes, address } = write;
    const [entry, history] = [await write.entry(), await write.history()];
    if (!entry?.current || !entry.standing) throw noSuchSkill(address.key, address.scope);
    const { key: from, current: revision, labels = NO_LABELS, standing } = entry;
    const waiting = entry.held ?? flaggedIn(entry)[0];
    if (waiting) {
      throw new Refusal(
        'invalid_request',
        `Version ${waiting.version} of ${from} is held. Have it approved or rejected before the rename.`,
      );
    }
    if (entry.rollout ?? entry.holdout) {
      const trial = entry.rollout ? 'rollout' : 'holdout';
      throw new Refusal(
        'invalid_request',
        `A ${trial} of ${from} is running. Let it end or stop it before the rename.`,
      );
    }
    await write.decide({ type: 'remove' });
    await this.keepHidden(caller, write, newKey);
    const target = await this.writes.open(
      changes,
      { scope: address.scope, key: newKey },
      { caller, needs: 'ai_skill.set' },
    );
    // An owner goes along, and must not come to cover what others have under the new key.
    const isFree =
      (await target.rights.mayClaim()) ||
      (!!(await target.rights.owner()) && (await target.rights.mayChange()));
    if ((history.owner && !isFree) || (await target.rights.isHidden())) throw inUse(newKey);
    await this.assertNoWeaker(target, revision);
    const fallbacks = lineOfSuccession(history)
      .slice(1, 1 + MAX_FALLBACKS)
      .reverse();
    if (!isOccupied(await target.entry()))
      await this.gate.assertMayMove(history, [revision, ...fallbacks.map((each) => each.revision)], target);
    const { before, after } = await target.decide({
      type: 'adopt',
      from,
      origin: standing.origin,
      revision,
      settings: { enabled: standing.enabled, labels },
      carried: { fallbacks, waivers: history.waivers, recalled: history.recalled },
    });
    if (history.owner) await target.asServer().decide({ type: 'own', owner: history.owner });

    // The new key holds everything itself, or an erasure under the old one would take it.
    target.keep(...(await this.read(changes.orgId, labels.text ? [labels.text] : [])));
    const adopted = after.versions.slice(before.versions.length);
    for (const { revision: moved } of adopted)
      changes.hold(versionHolder(target.address, moved.version), await this.blobsOf(changes.orgId, moved));

    const oldNumbers = [...fallbacks.map((each) => each.revision.version), revision.version];
    const moved = new Map(
      oldNumbers.map((old, at) => [
        old,
        { scope: after.scope, key: after.key, version: before.versions.length + at + 1 },
      ]),
    );
    await this.selections.follow(changes, caller.head, { before: history, newKey: after.key, moved });
  }

  /** Or a weaker suite could pass under a spare key, and then take the place of a skill that was removed. */
  private async assertNoWeaker(target: SkillWrite, revision: Revision): Promise<void> {
    const history = await target.history();
    if (history.versions.length === 0 || isOccupied(await target.entry())) return;
    if (!(await this.evals.ifRequired(target.changes, history, revision))?.isWeaker) return;
    throw new Refusal(
      'invalid_request',
      `These evals ask less than those of the last skill under the key ${history.key}. Upload the files under that key, for a reviewer to approve.`,
    );
  }

  /** A project or profile that switched the skill off, or has its own, must not get it under the new key. */
  private async keepHidden(caller: Caller, write: SkillWrite, newKey: string): Promise<void> {
    const {
      changes,
      address: { key },
    } = write;
    const snapshot = await this.library.snapshot(caller.head);
    const narrower = snapshot.scopes().filter((scope) => scope !== GLOBAL_SCOPE);
    for (const { scope, current, mode } of snapshot.entriesOf(key, narrower)) {
      if (!current && mode === 'enabled') continue;
      const there = await this.writes.open(changes, { scope, key: newKey }, SERVER);
      if (isOccupied(await there.entry())) continue;
      // A profile's switch also covers what any project has under the new key.
      const { rights } = write.at(there.address);
      if ((await rights.owner()) && !(await rights.mayChange('ai_skill.set.mtd'))) throw inUse(newKey);
      await there.decide({ type: 'disable', coversWider: true });
    }
  }

  private async blobsOf(
    orgId: string,
    { blobs: { manifest, index, audit, record }, lastCommit }: Revision,
  ): Promise<Blob[]> {
    const files = (await this.blobs.findJson<StoredFile[]>(orgId, index)) ?? [];
    return this.read(orgId, [
      manifest,
      index,
      audit,
      ...(record ? [record] : []),
      ...(lastCommit ? [lastCommit.blob] : []),
      ...files.map(({ sha256 }) => sha256),
    ]);
  }

  private async read(orgId: string, digests: string[]): Promise<Blob[]> {
    return [...(await this.blobs.readFiles(orgId, digests))].map(([digest, { bytes }]) => ({
      digest,
      bytes,
    }));
  }
}
