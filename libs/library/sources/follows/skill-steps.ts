import { Injectable } from '@nestjs/common';
import type { PolledSkill } from '#libs/shared/contracts';
import { causeOf } from '#libs/shared/kernel';
import type { FoundSkill } from '#libs/formats/skill-format';
import {
  currentOf,
  heldOf,
  Installer,
  isHeldFor,
  lastFetched,
  link,
  SkillReadModel,
  type Links,
  type Revision,
  type SkillHistory,
  type SkillWrite,
} from '#libs/library/skills';
import { fromCodeowners, teamOfHandles } from '../domain/owners.js';
import { DRIFTED, heldAs } from '../domain/standing.js';
import { wasTurnedDown } from '../domain/turned-down.js';
import { newestOf } from '../installed.js';
import type { Change } from './change-log.js';
import type { RememberedSkill } from './poll-records.js';
import type { Round, SourcedClaim } from './round.js';

export type Result = Pick<RememberedSkill, 'outcome' | 'detail' | 'installedFrom' | 'waitsFor'>;

/** A round, with what its history says of each path that has changed. */
export interface KnownRound extends Round {
  changes: Map<string, Change>;
}

export const result = (outcome: PolledSkill['outcome'], detail: string | null = null): Result => ({
  outcome,
  detail,
});

const BEHIND_PROPOSAL = result(
  'drifted',
  'A proposal from someone else waits for its owners. These files come in if that is rejected.',
);

/** Whether the served or the held version is one that upstream did not give. */
const hasLocalEdit = (history: SkillHistory) =>
  [currentOf(history), heldOf(history)].some(
    (version) => version && lastFetched(version.revision, history)?.digest !== version.revision.digest,
  );

/** What was decided here, and would be lost if upstream deleted the folder and then restored it. */
function reasonToKeep(history: SkillHistory): string | undefined {
  if (history.pinned) return 'pinned';
  if (history.mode !== 'enabled') return history.mode;
  return hasLocalEdit(history) ? 'changed' : undefined;
}

/** What a follow does to one skill or plugin, inside that skill's command. */
@Injectable()
export class SkillSteps {
  constructor(
    private readonly installer: Installer,
    private readonly library: SkillReadModel,
  ) {}

  /** Undefined if the version is from another source. */
  async pathOf({ caller, source }: Round, revision: Revision): Promise<string | undefined> {
    const describe = await this.library.describer(caller.orgId, [revision]);
    return source.pathOf(describe(revision).source);
  }

  async bringIn(
    round: KnownRound,
    write: SkillWrite,
    skill: FoundSkill,
    links: Links,
    claim?: SourcedClaim,
  ): Promise<Result> {
    const [history, entry] = [await write.history(), await write.entry()];
    const occupant = newestOf(entry);
    const installedFrom = occupant && (await this.pathOf(round, occupant));
    const isOurs = installedFrom !== undefined && [skill.path, claim?.installedFrom].includes(installedFrom);
    const switchesNamesake = !!entry && entry.mode !== 'enabled' && entry.key !== write.address.key;
    // An unedited built-in gives way, as it does to any install.
    if (switchesNamesake || (occupant && !isOurs && occupant.trust !== 'builtin')) {
      return result(
        'conflict',
        'Its key holds a skill from another source. Remove that one, or rename the folder.',
      );
    }
    // A skill may have come into a plugin, or a plugin's skills have other keys, with no file changed.
    if (occupant && isOurs) await link(write, occupant, links, history);
    const leave = (outcome: Result) => ({ ...outcome, installedFrom });

    const isSame = occupant?.digest === skill.digest && occupant !== entry?.withdrawn;
    if (isSame && !history.refusal) return leave(entry?.held ? heldAs(entry.held) : result('unchanged'));
    if (!isSame && hasLocalEdit(history)) {
      const held = entry?.held && !entry.held.fetched ? entry.held : undefined;
      return leave({
        ...(held && isHeldFor(held, 'proposal') ? BEHIND_PROPOSAL : DRIFTED),
        waitsFor: held?.digest,
      });
    }
    if (wasTurnedDown(history, skill.digest)) {
      return leave(
        result(
          'rejected',
          'These files were rejected, purged or taken back here. The next change upstream is submitted.',
        ),
      );
    }
    // The poller knows of moves since the first poll. This skill may have been installed before that.
    const newest = history.versions.at(-1)?.revision;
    const fetchedAt = isOurs && newest && lastFetched(newest, history)?.fetched?.commit;
    if (round.found.isTag && !isSame && fetchedAt && fetchedAt !== round.found.commit) {
      return leave(
        result(
          'refused',
          'The tag was moved since it was fetched. "skillhive skill update --force" accepts that.',
        ),
      );
    }

    const { source, found } = round;
    const terms = await this.termsOf(round, write, skill);
    const held = heldOf(history);
    const isOthers = !!held && !write.ownActors.includes(held.submitted.actor);
    if (isOthers && (terms.asProposal || !(await write.rights.mayChange())))
      return leave({ ...BEHIND_PROPOSAL, waitsFor: held.revision.digest });
    const { authorship } = round.changes.get(skill.path) ?? {};
    const installed = await this.installer.installIn(round.caller, write, await skill.load(), {
      source: source.textOf(skill.path),
      remote: { trust: 'community', location: source.git.location, commit: found.commit, authorship },
      force: isOurs,
      ...terms,
      ...links,
    });
    if ('rejection' in installed) {
      const { rejection } = installed;
      return leave(result(rejection.code === 'audit_blocked' ? 'blocked' : 'refused', causeOf(rejection)));
    }
    const outcome = installed.change === 'created' ? 'installed' : installed.change;
    const waiting = installed.state === 'pending' && (await write.entry())?.held;
    return leave(waiting ? heldAs(waiting) : result(outcome));
  }

  /** A change is judged under the owner that the skill has, and a new skill under the one that CODEOWNERS gives it. */
  private async termsOf(round: KnownRound, write: SkillWrite, { path, digest }: FoundSkill) {
    const { found, teams, authors, changes, lastCommit } = round;
    const named = teamOfHandles(found.owners?.ownersAt?.get(path) ?? [], teams);
    const entry = await write.entry();
    const team = (await write.rights.owner())?.team ?? (newestOf(entry) || !lastCommit ? undefined : named);
    const same = [entry?.held, entry?.current].find((revision) => revision?.digest === digest);
    const asProposal = same
      ? same === entry?.held && isHeldFor(same, 'proposal')
      : !!team && !!authors.doubtOf(changes.get(path), team);
    return { asProposal, firstOwner: named ? fromCodeowners(named) : undefined };
  }

  async remove(round: KnownRound, write: SkillWrite, claim: SourcedClaim): Promise<Result> {
    const [history, entry] = [await write.history(), await write.entry()];
    const occupant = newestOf(entry);
    if (!occupant) {
      // It was never served. What may be left is the note of why not.
      if (entry?.mode === 'enabled' && (await write.rights.mayChange('ai_skill.del')))
        await write.decide({ type: 'remove' });
      return result('removed');
    }
    const installedFrom = await this.pathOf(round, occupant);
    if (installedFrom === undefined || installedFrom !== claim.installedFrom)
      return result('conflict', 'It is gone upstream, and its key now holds a skill from another source.');
    const why = reasonToKeep(history);
    if (why) {
      return {
        ...result('kept', `It is gone upstream, but was ${why} here. Remove it by hand if it is not wanted.`),
        installedFrom,
      };
    }
    const team = (await write.rights.owner())?.team;
    const doubt = !(await write.rights.mayChange('ai_skill.del'))
      ? "The follow's maker may not remove it"
      : team && round.authors.doubtOf(round.changes.get(claim.path), team);
    if (doubt)
      return {
        ...result('kept', `It is gone upstream. ${doubt}, so its owners must remove it here.`),
        installedFrom,
      };
    await write.decide({ type: 'remove' });
    return result('removed');
  }
}
