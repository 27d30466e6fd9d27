import { Injectable } from '@nestjs/common';
import type { DraftEdit, InstallReceipt, Receipt } from '#libs/contracts';
import { EventStore, type Changes } from '#libs/event-store';
import { quote, Refusal } from '#libs/kernel';
import { Profiles, type Caller } from '#libs/orgs';
import { checkPreconditions, tagOf } from '#libs/platform';
import { decodeUpload, SKILL_FILE, type BundleFile } from '#libs/skill-format';
import {
  AGENT_SOURCES,
  Contents,
  Installer,
  Library,
  refusalOfAudit,
  SkillWrites,
  type InstallOutcome,
  type SkillEntry,
} from '#libs/skills';
import { Desk } from './desk.js';
import { withBody } from './domain/skill-text.js';
import { DraftAuditor } from './draft-auditor.js';
import { DraftShelf, visibleTo } from './draft-shelf.js';
import { isOpen, noSuchDraft, type DraftRecord } from './records.js';

/** Stands for a draft in its ETag. New evidence does not spoil an edit that is under way. */
export const tagOfDraft = (bundleHash: string): string => tagOf(bundleHash);

function edited(before: BundleFile[], { body, content, files }: DraftEdit): BundleFile[] {
  if (files) return decodeUpload(files);
  return before.flatMap((file) =>
    file.path === SKILL_FILE
      ? decodeUpload([{ path: SKILL_FILE, content: content ?? withBody(file.bytes, body ?? '') }])
      : file,
  );
}

/** The installer would let one synthesized skill replace another unasked, as their source is the same. */
function demandFreeKey(entry: SkillEntry | null, { key, state }: DraftRecord): void {
  const own = [state.digest, state.submitted];
  if ([entry?.current, entry?.held].every((revision) => !revision || own.includes(revision.digest))) return;
  throw new Refusal(
    'source_conflict',
    `A skill has the key ${quote(key)} already. Replace it with --force ("force": true).`,
  );
}

@Injectable()
export class DraftCommands {
  constructor(
    private readonly store: EventStore,
    private readonly shelf: DraftShelf,
    private readonly auditor: DraftAuditor,
    private readonly installer: Installer,
    private readonly writes: SkillWrites,
    private readonly library: Library,
    private readonly contents: Contents,
    private readonly profiles: Profiles,
  ) {}

  /** `body` and `content` leave the other files as they are. */
  async edit(caller: Caller, key: string, edit: DraftEdit): Promise<Receipt> {
    if ([edit.body, edit.content, edit.files].filter((part) => part !== undefined).length !== 1) {
      throw new Refusal('invalid_request', 'Send exactly one of body, content and files.');
    }
    return this.change(caller, key, async (desk, draft) => {
      const files = await this.auditor.audit(
        caller,
        edited(await this.filesOf(caller, draft), edit),
        draft.state,
      );
      if (files.audit.verdict === 'block') throw refusalOfAudit(files.audit);
      const { audit } = await this.shelf.contentOf(caller.orgId, draft);
      const isSame =
        files.bundle.digest === draft.state.digest && JSON.stringify(audit) === JSON.stringify(files.audit);
      if (!isSame) await desk.edit(draft, files);
      return {};
    });
  }

  async publish(caller: Caller, key: string, force: boolean): Promise<InstallReceipt> {
    const approved = await this.approvedEarlier(caller, key);
    const result = await (approved
      ? this.store.execute(caller, key, () => Promise.resolve<InstallOutcome>(approved))
      : this.change(caller, key, (desk, draft, changes) =>
          this.install(caller, desk, draft, changes, force),
        ));
    if (!('rejection' in result)) return result;
    const { code, message, details } = result.rejection;
    throw new Refusal(code, message, { ...details, position: result.position });
  }

  delete(caller: Caller, key: string): Promise<Receipt> {
    return this.change(caller, key, async (desk, draft) => {
      await desk.delete(draft, 'asked');
      return {};
    });
  }

  private async install(
    caller: Caller,
    desk: Desk,
    draft: DraftRecord,
    changes: Changes,
    force: boolean,
  ): Promise<InstallOutcome> {
    const { scope, confidential, isEdited } = draft.state;
    const write = await this.writes.open(changes, { scope, key: draft.key });
    if (!force) demandFreeKey(await write.entry(), draft);
    const options = { source: AGENT_SOURCES.synthesized, force, confidential, isEdited };
    const outcome = await this.installer.installIn(caller, write, await this.filesOf(caller, draft), options);
    if ('rejection' in outcome) return outcome;
    await (outcome.state === 'pending'
      ? desk.markSubmitted(draft, outcome)
      : desk.markPublished(draft, outcome));
    return outcome;
  }

  /** A worker closes a held draft once it is approved. Publishing it again answers the same before and after. */
  private async approvedEarlier(
    { orgId, head, view }: Caller,
    key: string,
  ): Promise<InstallOutcome | undefined> {
    const { scope } = view;
    const draft = (await this.shelf.at(head)).withKey(scope, key);
    if (!draft || isOpen(draft) || !draft.state.submitted) return undefined;
    const skill = (await this.library.shelf(head)).served(key, [scope]);
    if (skill?.revision.digest !== draft.state.digest) return undefined;
    const { version, digest } = skill.revision;
    const { audit } = await this.contents.open(orgId, skill);
    return { key, scope, version, digest, state: skill.state, change: 'unchanged', audit };
  }

  private async filesOf({ orgId }: Caller, draft: DraftRecord): Promise<BundleFile[]> {
    return this.shelf.filesOf(orgId, draft.key, (await this.shelf.contentOf(orgId, draft)).files);
  }

  private change<Result extends object>(
    caller: Caller,
    key: string,
    work: (desk: Desk, draft: DraftRecord, changes: Changes) => Promise<Result>,
  ): Promise<Result & Receipt> {
    const { scope } = caller.view;
    return this.store.execute(caller, `draft/${scope}/${key}`, async (changes) => {
      await this.profiles.demandWritable(changes, caller);
      const desk = await Desk.open(changes, this.shelf);
      const draft = await desk.current(desk.drawer.demand(key, [scope], visibleTo(caller)));
      if (!draft || !isOpen(draft)) throw noSuchDraft(key);
      checkPreconditions(caller, tagOfDraft(draft.state.digest));
      return work(desk, draft, changes);
    });
  }
}
