import { EventStore, Reactor, type Head } from '#libs/infra/event-store';
import { OrgSettings, systemCaller } from '#libs/tenancy/orgs';
import { JobRunner } from '#libs/infra/jobs';
import { Extends } from '#libs/infra/platform';
import { SkillReadModel } from '#libs/library/skills';
import { DraftUnitOfWork } from '../draft-unit-of-work.js';
import { destinationOf, isAsSubmitted } from '../domain/draft.js';
import { DraftReadModel } from '../draft-read-model.js';
import { DraftUpgrader } from '../draft-upgrader.js';
import { DraftReviser } from '../draft-reviser.js';
import { expiriesOf, expiryOfSource, isOpen, isUntouched, skillKeyOf, type DraftRecord } from '../records.js';
import { isStillServed } from '../synthesis/edit-targets.js';

const DRAFTS_PER_STEP = 200;

/** Closes the drafts whose held version has been approved, takes expired runs out of the others, and moves edits to their skills' new versions. */
@Extends(JobRunner)
export class DraftCleanup extends Reactor {
  constructor(
    private readonly store: EventStore,
    private readonly readModel: DraftReadModel,
    private readonly upgrader: DraftUpgrader,
    private readonly library: SkillReadModel,
    private readonly settings: OrgSettings,
    private readonly reviser: DraftReviser,
  ) {
    super({ queue: 'draft-upkeep', version: '2' });
  }

  async react(head: Head): Promise<Date | undefined> {
    const { open } = await this.upgrader.upToDate(head);
    if (open.length === 0) return undefined;
    const { retentionDays } = (await this.settings.tuning(head)).memory;
    const skills = open.some(({ state, edits }) => state.submitted ?? edits)
      ? await this.library.snapshot(head)
      : undefined;
    const now = this.clock.now().getTime();

    const expiry = (draft: DraftRecord) => Math.min(...expiriesOf(draft, retentionDays));
    const isOutdated = (draft: DraftRecord) =>
      !!skills && !!draft.edits && isUntouched(draft) && !isStillServed(skills, draft.edits);
    const approvedVersionOf = (draft: DraftRecord) => {
      const { state } = draft;
      const current = skills?.entriesOf(skillKeyOf(draft), [destinationOf(state)])[0]?.current;
      return isAsSubmitted(state) && current?.digest === state.submitted ? current : undefined;
    };
    const due = open.filter((draft) => expiry(draft) <= now || isOutdated(draft) || approvedVersionOf(draft));
    if (due.length === 0) {
      const next = open.reduce((earliest, draft) => Math.min(earliest, expiry(draft)), Infinity);
      return next === Infinity ? undefined : new Date(next);
    }

    const caller = systemCaller(head);
    await this.store.execute(caller, 'drafts', async (changes) => {
      const unitOfWork = await DraftUnitOfWork.open(changes, this.readModel);
      for (const known of due.slice(0, DRAFTS_PER_STEP)) {
        const draft = await unitOfWork.current(known);
        if (!draft || !isOpen(draft)) continue;
        const approved = approvedVersionOf(draft);
        if (approved)
          await unitOfWork.markPublished(draft, {
            ...approved,
            scope: destinationOf(draft.state),
            key: skillKeyOf(draft),
          });
        else if (expiry(draft) <= now || isOutdated(draft)) {
          const kept = draft.sources.filter((source) => expiryOfSource(source, retentionDays) > now);
          await this.reviser.keepOnly(
            caller,
            unitOfWork,
            draft,
            kept,
            isOutdated(draft) ? 'outdated' : 'expired',
          );
        }
      }
    });
    return new Date(now);
  }
}
