import type { SkillItem, SkillOwner } from '#libs/shared/contracts';
import type { Features } from '#libs/tenancy/orgs';
import { withoutV2, type Manifest } from '#libs/formats/skill-format';
import { contentsOf } from './plugin-view.js';
import { fixedAtOf } from './resolved-view.js';
import type { Skill } from './skill-snapshot.js';

/** The manifest as the org's flags let it count. */
export function manifestIn(features: Features, { revision: { manifest } }: Skill): Manifest {
  return manifest.manifestVersion === 1 || features.isOn('skill_manifest_v2')
    ? manifest
    : withoutV2(manifest);
}

export const toOwner = (owner: SkillOwner | undefined): SkillOwner | undefined =>
  owner && { team: owner.team, restricted: owner.restricted };

export function toItem(skill: Skill, features: Features, { showHeld }: { showHeld: boolean }): SkillItem {
  const { key, entry, revision, state } = skill;
  const { name, description, category } = manifestIn(features, skill);
  const { version, digest, verdict, source, trust } = revision;
  const heldVersion = showHeld ? entry.held?.version : undefined;
  const [rollout, holdout] = showHeld ? [entry.rollout?.state, entry.holdout] : [];
  return {
    key,
    scope: entry.scope,
    name: name ?? key,
    description,
    category,
    version,
    digest,
    state,
    verdict,
    source,
    trust,
    pinned: entry.pinned,
    owner: toOwner(entry.owner),
    fixed: fixedAtOf(skill),
    heldVersion,
    rollout: rollout && {
      percent: rollout.percent,
      stable: rollout.stable.version,
      candidate: rollout.candidate.version,
    },
    holdout: holdout && { percent: holdout.percent, endsAt: holdout.endsAt },
    plugin: contentsOf(revision),
  };
}
