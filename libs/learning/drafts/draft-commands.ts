import { Injectable } from '@nestjs/common';
import type {
  DraftEdit,
  EditedSkill,
  InstallReceipt,
  PublishRequest,
  Receipt,
  Scope,
} from '#libs/shared/contracts';
import { EventStore, type Changes, type CommandResult } from '#libs/infra/event-store';
import { CUT_MARK, isIncomplete, quote, Refusal } from '#libs/shared/kernel';
import { Profiles, inScopesOf, resolveView, type Caller, type View } from '#libs/tenancy/orgs';
import { checkPreconditions, tagOf } from '#libs/infra/platform';
import {
  decodeText,
  decodeUpload,
  invalidPath,
  SKILL_FILE,
  type BundleFile,
} from '#libs/formats/skill-format';
import {
  AGENT_SOURCES,
  Contents,
  IgnoredFiles,
  Installer,
  ReadRights,
  SkillReadModel,
  refusalOfAudit,
  SkillWrites,
  type SkillEntry,
} from '#libs/library/skills';
import { DraftUnitOfWork } from './draft-unit-of-work.js';
import { destinationOf } from './domain/draft.js';
import { withBody } from './domain/skill-text.js';
import { DraftAuditor } from './draft-auditor.js';
import { DraftReadModel, visibleTo } from './draft-read-model.js';
import { DraftUpgrader } from './draft-upgrader.js';
import { isOpen, noSuchDraft, skillKeyOf, type DraftRecord } from './records.js';

type Installed = Omit<InstallReceipt, 'position'>;

/** Stands for a draft in its ETag. New evidence does not spoil an edit that is under way. */
export const tagOfDraft = (bundleHash: string): string => tagOf(bundleHash);

function edited(before: BundleFile[], { body, content, files }: DraftEdit): BundleFile[] {
  if (files) return decodeUpload(files);
  return before.flatMap((file) =>
    file.path === SKILL_FILE
      ? decodeUpload([{ path: SKILL_FILE, content: content ?? withBody(file, body ?? '') }])
      : file,
  );
}

/** The installer would let one synthesized skill replace another unasked, as their source is the same. */
function assertFreeKey(entry: SkillEntry | null, { key, state }: DraftRecord): void {
  const own = [state.digest, state.submitted];
  if ([entry?.current, entry?.held].every((revision) => !revision || own.includes(revision.digest))) return;
  throw Refusal.withFix(
    'source_conflict',
    `A skill has the key ${quote(key)} already.`,
    'Replace it with --force ("force": true).',
    { reason: 'key_taken' },
  );
}

/** An edit was made from one version, and would undo whatever came after it. No flag overrides this. */
function assertUnchanged(
  entry: SkillEntry | null,
  { state }: DraftRecord,
  { key, version, digest }: EditedSkill,
): void {
  const isOwn = (revision: { digest: string }) => [state.digest, state.submitted].includes(revision.digest);
  const { current, held } = entry ?? {};
  if (current && (current.digest === digest || isOwn(current)) && (!held || isOwn(held))) return;
  throw new Refusal(
    'stale_digest',
    `This draft edits v${version} of ${quote(key)}, which has since changed, gone, or got a version that is held. Add the draft's steps to the newest version, and delete the draft.`,
  );
}

function assertScopeOfSkill({ key, scope }: EditedSkill, destination: Scope): void {
  if (destination === scope) return;
  throw Refusal.withFix(
    'invalid_request',
    `This draft edits ${quote(key)} in the scope ${scope}, so its text would go there.`,
    `Confirm that with --to ${scope} ("to").`,
    { reason: 'scope_needed' },
  );
}

function assertComplete(files: BundleFile[]): void {
  if (!files.some((file) => file.path === SKILL_FILE && isIncomplete(decodeText(file)))) return;
  throw new Refusal(
    'draft_incomplete',
    `This draft's text was cut off. Complete it, and take out its note and any "${CUT_MARK}"; or publish it as it is with --accept-incomplete ("acceptIncomplete": true).`,
  );
}

/** A draft leaves its scope only when someone names another, and a bound key can name no other. */
function destinationViewOf({ key, view }: Caller, { state }: DraftRecord, to: Scope | undefined): View {
  if (!to && !state.sourceScope) {
    throw Refusal.withFix(
      'invalid_request',
      "This draft's run is gone, so its text may be any project's.",
      'Name the skill\'s scope with --to ("to"), such as global.',
      { reason: 'scope_needed' },
    );
  }
  if (!to || to === view.scope) return view;
  const [kind, name = null] = to.split(':');
  const asked = { project: kind === 'project' ? name : null, profile: kind === 'profile' ? name : null };
  const destination = resolveView(key ?? asked, asked);
  if (destination.scope === to) return inScopesOf(view, destination);
  throw new Refusal(
    'forbidden',
    `This key writes to ${view.scope} alone. Use a key that is not bound to publish in ${to}.`,
  );
}

@Injectable()
export class DraftCommands {
  constructor(
    private readonly store: EventStore,
    private readonly readModel: DraftReadModel,
    private readonly upgrader: DraftUpgrader,
    private readonly auditor: DraftAuditor,
    private readonly installer: Installer,
    private readonly writes: SkillWrites,
    private readonly library: SkillReadModel,
    private readonly contents: Contents,
    private readonly profiles: Profiles,
    private readonly ignoredFiles: IgnoredFiles,
    private readonly rights: ReadRights,
  ) {}

  /** `body` and `content` leave the other files as they are. */
  async edit(caller: Caller, key: string, edit: DraftEdit): Promise<Receipt> {
    if ([edit.body, edit.content, edit.files].filter((part) => part !== undefined).length !== 1) {
      throw new Refusal('invalid_request', 'Send exactly one of body, content and files.');
    }
    return this.change(caller, key, async (unitOfWork, draft) => {
      const written = edited(await this.filesOf(caller, draft), edit);
      await this.assertNoneIgnored(caller, written);
      const files = await this.auditor.audit(caller, written, draft.state);
      if (files.audit.verdict === 'block') throw refusalOfAudit(files.audit);
      const { audit } = await this.readModel.contentOf(caller.orgId, draft);
      const isSame =
        files.bundle.digest === draft.state.digest && JSON.stringify(audit) === JSON.stringify(files.audit);
      if (!isSame) await unitOfWork.edit(draft, files);
    });
  }

  async publish(caller: Caller, key: string, request: PublishRequest): Promise<InstallReceipt> {
    const approved = await this.approvedEarlier(caller, key, request);
    return approved
      ? this.store.execute(caller, key, () => Promise.resolve(approved))
      : this.change(caller, key, (unitOfWork, draft, changes) =>
          this.install(caller, unitOfWork, draft, changes, request),
        );
  }

  delete(caller: Caller, key: string): Promise<Receipt> {
    return this.change(caller, key, async (unitOfWork, draft) => {
      await unitOfWork.delete(draft, 'asked');
    });
  }

  private async install(
    caller: Caller,
    unitOfWork: DraftUnitOfWork,
    draft: DraftRecord,
    changes: Changes,
    { force = false, to, acceptIncomplete }: PublishRequest,
  ): Promise<Installed> {
    const { confidential, isEdited } = draft.state;
    const publisher = { ...caller, view: destinationViewOf(caller, draft, to) };
    const { edits } = draft;
    if (edits) assertScopeOfSkill(edits, publisher.view.scope);
    await this.profiles.assertWritable(changes, publisher);
    const files = await this.filesOf(caller, draft);
    await this.assertNoneIgnored(caller, files);
    if (!acceptIncomplete) assertComplete(files);
    const write = await this.writes.open(
      changes,
      { scope: publisher.view.scope, key: skillKeyOf(draft) },
      { caller: publisher, needs: 'ai_skill.set' },
    );
    await write.rights.assertOpen();
    if (edits) assertUnchanged(await write.entry(), draft, edits);
    else if (!force) assertFreeKey(await write.entry(), draft);
    // An edit keeps the skill's source.
    const options = { confidential, isEdited, ...(!edits && { source: AGENT_SOURCES.synthesized, force }) };
    const outcome = await this.installer.installIn(publisher, write, files, options);
    // Thrown inside the command, so that no excerpt is kept with the skill, where erasing the draft would miss it.
    if ('rejection' in outcome) {
      const { code, message, details } = outcome.rejection;
      throw new Refusal(code, message, details);
    }
    await (outcome.state === 'pending'
      ? unitOfWork.markSubmitted(draft, outcome)
      : unitOfWork.markPublished(draft, outcome));
    return outcome;
  }

  /** A worker closes a held draft once it is approved. Publishing it again gets the same response before and after. */
  private async approvedEarlier(
    caller: Caller,
    key: string,
    { to }: PublishRequest,
  ): Promise<Installed | undefined> {
    const { orgId, head, view } = caller;
    const scope = to ?? view.scope;
    const draft = (await this.readModel.at(head)).withKey(view.scope, key);
    if (!draft || isOpen(draft) || !draft.state.submitted || destinationOf(draft.state) !== scope)
      return undefined;
    if (draft.edits && !(await this.rights.of(caller)).sees(draft.edits)) return undefined;
    const skill = (await this.library.snapshot(head)).served(skillKeyOf(draft), [scope]);
    if (skill?.revision.digest !== draft.state.digest) return undefined;
    const { version, digest } = skill.revision;
    const { audit } = await this.contents.open(orgId, skill);
    return { key: skill.key, scope, version, digest, state: skill.state, change: 'unchanged', audit };
  }

  private async assertNoneIgnored({ orgId }: Caller, files: BundleFile[]): Promise<void> {
    const [out] = (await this.ignoredFiles.apply(orgId, files)).leftOut;
    if (out)
      throw invalidPath(out.path, `has no place in a skill. ${out.reason} Send the draft's files without it`);
  }

  private async filesOf({ orgId }: Caller, draft: DraftRecord): Promise<BundleFile[]> {
    return this.readModel.filesOf(orgId, draft.key, (await this.readModel.contentOf(orgId, draft)).files);
  }

  private async change<Result extends CommandResult>(
    caller: Caller,
    key: string,
    work: (unitOfWork: DraftUnitOfWork, draft: DraftRecord, changes: Changes) => Promise<Result>,
  ): Promise<Result & Receipt> {
    const { scope } = caller.view;
    await this.upgrader.upToDate(caller.head);
    const visible = visibleTo(caller, await this.rights.of(caller));
    return this.store.execute(caller, `draft/${scope}/${key}`, async (changes) => {
      const unitOfWork = await DraftUnitOfWork.open(changes, this.readModel);
      const draft = await unitOfWork.current(unitOfWork.index.require(key, [scope], visible));
      if (!draft || !isOpen(draft)) throw noSuchDraft(key);
      checkPreconditions(caller, tagOfDraft(draft.state.digest));
      return work(unitOfWork, draft, changes);
    });
  }
}
