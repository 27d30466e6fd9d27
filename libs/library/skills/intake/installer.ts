import {
  isPluginKey,
  type Audit,
  type ErrorCode,
  type InstallReceipt,
  type Policy,
  type Receipt,
  type SkillAddress,
} from '#libs/shared/contracts';
import type { Changes } from '#libs/infra/event-store';
import { orRefusal, quote, Refusal, type RefusalData } from '#libs/shared/kernel';
import { GLOBAL_SCOPE, OrgSeeders, OrgSettings, type Caller } from '#libs/tenancy/orgs';
import { Config, Extends } from '#libs/infra/platform';
import {
  createBundle,
  isLibraryKey,
  isPluginBundle,
  isSkillKey,
  toLibraryKey,
  toPluginKey,
  toSkillKey,
  type Bundle,
  type BundleFile,
} from '#libs/formats/skill-format';
import { Auditor, judgementOf, type Assessment } from '../auditing/auditor.js';
import { manifestOf } from '../auditing/inspection.js';
import { evalsRequired } from '../domain/evals/hold.js';
import { heldOf, waivedIn } from '../domain/history.js';
import { isHeldFor } from '../domain/hold.js';
import { isSourceAllowed, judge } from '../domain/judgement.js';
import { followsRecall, recalled } from '../domain/recall.js';
import { noSuchSkill, unpurgedVersionOf } from '../domain/refusals.js';
import { occupantOf } from '../domain/submission.js';
import { EvalGate } from '../evals/eval-gate.js';
import { FourEyes } from '../four-eyes.js';
import { UpdateGate } from '../gate/update-gate.js';
import { SkillHistoryStore } from '../history-store.js';
import { SERVER } from '../ownership/write-rights.js';
import { Contents } from '../reading/contents.js';
import { SkillReadModel } from '../reading/skill-read-model.js';
import { RecalledContent } from '../recall/recalled-content.js';
import { SkillWrite, SkillWrites } from '../skill-writes.js';
import type { Prepared } from './batch.js';
import { BUILTIN_PREFIX, BUILTINS } from './builtins.js';
import { recordRefusal, refusalOfAudit, submit, type Installed, type InstallOptions } from './submit.js';
import { RestrictedSources } from './restricted-sources.js';
import { StoredKeys } from './stored-keys.js';

/** An upload that was turned away is recorded, and so travels as a result before it is thrown. */
export type InstallOutcome = Installed | { rejection: RefusalData };

export function receiptOrThrow(outcome: InstallOutcome & Receipt): InstallReceipt {
  if (!('rejection' in outcome)) return outcome;
  const { code, message, details } = outcome.rejection;
  throw new Refusal(code, message, { ...details, position: outcome.position });
}

/** A built-in with its shipped bytes has no assessment. `isUnread`: a person stands in for the LLM reviewer. */
type Vetting = { bundle: Bundle; assessment?: Assessment; isUnread?: boolean } | { refusal: Refusal };

/** What a source sent is missing from the library after these, so they are recorded as a faulty skill's refusal is. */
const CONFLICTS: ErrorCode[] = ['source_conflict', 'drift', 'held_by_another'];

export function assertAllowedSource({ allowedSources }: Policy, location: string): void {
  if (isSourceAllowed(allowedSources, location)) return;
  throw Refusal.withFix(
    'source_not_allowed',
    `This org's policy does not allow ${quote(location)} as a source.`,
    'An owner can add it to policy.allowedSources.',
  );
}

const invalidKey = (key: string, valid: string) =>
  new Refusal(
    'invalid_key',
    `${quote(key)} is no key: a key is 1 to 64 of a-z and 0-9 with single hyphens between. Use ${valid}.`,
  );

export function assertSkillKey(key: string): void {
  if (!isSkillKey(key)) throw invalidKey(key, toSkillKey(key));
}

export function assertLibraryKey(key: string): void {
  if (!isLibraryKey(key)) throw invalidKey(key, toLibraryKey(key));
}

/** A plugin's key takes only the plugin of that name, and a skill's key no plugin. */
function misfitOf(key: string, bundle: Bundle, assessment: Assessment | undefined): Refusal | undefined {
  const name = assessment?.manifest?.plugin?.name;
  if (name !== undefined && isPluginKey(key) && toPluginKey(name) !== key)
    return new Refusal(
      'invalid_plugin',
      `The plugin is named ${quote(name)}. Use the key ${toPluginKey(name)}.`,
    );
  if (isPluginKey(key) === isPluginBundle(bundle)) return undefined;
  return isPluginKey(key)
    ? new Refusal(
        'invalid_plugin',
        'A plugin needs a .claude-plugin/plugin.json, and its skills are sent apart. Install its folder with "skillhive skill install".',
      )
    : new Refusal(
        'missing_skill_file',
        'There is no SKILL.md. These are the files of a plugin, whose key starts with "plugin:".',
      );
}

/** The one way in for content: every byte is checked and audited here before it is stored. */
@Extends(OrgSeeders)
export class Installer {
  constructor(
    private readonly writes: SkillWrites,
    private readonly historyStore: SkillHistoryStore,
    private readonly contents: Contents,
    private readonly library: SkillReadModel,
    private readonly settings: OrgSettings,
    private readonly fourEyes: FourEyes,
    private readonly evals: EvalGate,
    private readonly gate: UpdateGate,
    private readonly auditor: Auditor,
    private readonly recalledContent: RecalledContent,
    private readonly restrictedSources: RestrictedSources,
    private readonly keys: StoredKeys,
    private readonly config: Config,
  ) {}

  async install(
    caller: Caller,
    asked: string,
    files: BundleFile[],
    options?: InstallOptions,
  ): Promise<InstallReceipt> {
    return (await this.prepare(caller, asked, files, options)).commit();
  }

  /** Audits the files, and gives the write that stores them. */
  async prepare(
    caller: Caller,
    asked: string,
    files: BundleFile[],
    options: InstallOptions = {},
  ): Promise<Prepared<InstallReceipt>> {
    assertLibraryKey(asked);
    const key = await this.keys.amongPlugins(
      caller,
      await this.keys.ofFolder(caller, asked, options),
      options,
    );
    const vetting = await this.vet(caller, { scope: caller.view.scope, key }, files, options);
    const bytes = files.reduce((sum, file) => sum + file.bytes.length, 0);
    return { bytes, commit: () => this.store(caller, key, vetting, options) };
  }

  /** The key for a skill that comes with a plugin. */
  keyAmongPlugins(caller: Caller, key: string, options: InstallOptions): Promise<string> {
    return this.keys.amongPlugins(caller, key, options);
  }

  /** For files that follow from the skill as `write` finds it. A refusal is returned, as it must commit. */
  async installIn(
    caller: Caller,
    write: SkillWrite,
    files: BundleFile[],
    options: InstallOptions,
  ): Promise<InstallOutcome> {
    return this.storeIn(write, await this.vet(caller, write.address, files, options), options);
  }

  /** For audited files that an owner has confirmed. A refusal is thrown, so that none of the command commits. */
  async installConfirmedIn(
    write: SkillWrite,
    vetting: { bundle: Bundle; assessment: Assessment },
    source: string,
  ): Promise<void> {
    await write.rights.assertMayChange();
    const outcome = await this.storeIn(write, vetting, { source, force: true, confirmed: true });
    if ('rejection' in outcome) throw new Refusal(outcome.rejection.code, outcome.rejection.message);
    if (outcome.state !== 'pending') return;
    if (outcome.heldFor?.includes('after_recall')) throw followsRecall(outcome);
    throw evalsRequired(outcome.key, 'Run "skillhive skill eval" on its folder, and try again.');
  }

  /** As `installConfirmedIn`, for files that are held already. */
  async approveConfirmedIn(write: SkillWrite, digest: string): Promise<void> {
    const held = heldOf(await write.history())?.revision;
    if (held && isHeldFor(held, 'after_recall')) throw followsRecall(write.address);
    const barred = await this.fourEyes.barredVersions(write);
    await write.decide({ type: 'approve', digest, reason: null, barred });
  }

  async installSource(caller: Caller, source: string, force?: boolean): Promise<InstallReceipt> {
    const key = source.slice(BUILTIN_PREFIX.length);
    const bundle = source.startsWith(BUILTIN_PREFIX) ? BUILTINS.get(key) : undefined;
    if (bundle) return this.store(caller, key, { bundle }, { source, force });
    const offered = [...BUILTINS.keys()].map((name) => BUILTIN_PREFIX + name).join(', ');
    throw new Refusal('unsupported_source', `There is no such built-in skill. Choose one of ${offered}.`);
  }

  /** Old content comes back as a new version, through today's audit and policy. */
  async rollback(caller: Caller, key: string, version: number, supersede = false): Promise<InstallReceipt> {
    const { scope } = caller.view;
    await this.writes.assertVisible(caller, key);
    const history = await this.historyStore.load(caller.orgId, { scope, key });
    if (history.versions.length === 0) throw noSuchSkill(key, scope);
    const { revision, status } = unpurgedVersionOf(history, version, key);

    const files = await this.contents.files(caller.orgId, { key, revision });
    const { source, location } = (await this.library.describer(caller.orgId, [revision]))(revision);
    const remote = location ? { location, trust: revision.trust, commit: null } : undefined;
    const options = {
      source,
      remote,
      force: true,
      supersede,
      // A version that has no description came in by a way that needs none.
      requireDescription: false,
      confidential: revision.confidential,
      isEdited: status !== 'approved',
    };
    const vetting = await this.vet(caller, { scope, key }, files, options);
    return this.store(caller, history.key, vetting, options, version);
  }

  /** Lint and the rules, under the org's policy. It stores nothing, and asks no model. */
  async audit(caller: Caller, files: BundleFile[]): Promise<Audit> {
    const bundle = createBundle(files, this.config.bundleLimits);
    const { audit } = await this.auditor.inspect(caller.orgId, await this.auditor.methodOf(caller), bundle);
    return judge(audit, (await this.settings.read(caller.head)).policy, []);
  }

  /** Part of making an org, and never run again, so it cannot overwrite an edit or undo a removal. */
  async seedOrg(changes: Changes): Promise<void> {
    for (const [key, bundle] of BUILTINS) {
      await this.storeIn(
        new SkillWrite(changes, { scope: GLOBAL_SCOPE, key }, SERVER),
        { bundle },
        { source: BUILTIN_PREFIX + key },
      );
    }
  }

  private async vet(
    caller: Caller,
    address: SkillAddress,
    files: BundleFile[],
    options: InstallOptions,
  ): Promise<Vetting> {
    const { source, requireDescription, confidential = false, isEdited = false } = options;
    const bundle = orRefusal(() => createBundle(files, this.config.bundleLimits));
    if (bundle instanceof Refusal) return { refusal: bundle };
    if (bundle.digest === BUILTINS.get(address.key)?.digest) return { bundle };
    await this.restrictedSources.assertOpen(caller, address, bundle.digest, options);
    const hasReviewer = (await this.settings.connections(caller.head)).auditLlm.enabled;
    const inherits =
      hasReviewer &&
      source === undefined &&
      !!occupantOf(await this.historyStore.load(caller.orgId, address))?.confidential;
    return {
      bundle,
      assessment: await this.auditor.assess(caller, bundle, requireDescription, confidential || inherits),
      isUnread: inherits || (hasReviewer && confidential && isEdited),
    };
  }

  private async store(
    caller: Caller,
    key: string,
    vetting: Vetting,
    options: InstallOptions,
    rollbackTo?: number,
  ): Promise<InstallReceipt> {
    const result = await this.writes.runUpload(caller, key, (write) =>
      this.storeIn(write, vetting, options, rollbackTo).catch(async (error: unknown) => {
        const isFromSource = options.source !== undefined && !rollbackTo && !options.byAgent;
        if (!isFromSource || !(error instanceof Refusal) || !CONFLICTS.includes(error.code)) throw error;
        return { rejection: await recordRefusal(write, error) };
      }),
    );
    return receiptOrThrow(result);
  }

  private async storeIn(
    write: SkillWrite,
    vetting: Vetting,
    options: InstallOptions & { confirmed?: boolean },
    rollbackTo?: number,
  ): Promise<InstallOutcome> {
    if ('refusal' in vetting) return { rejection: await recordRefusal(write, vetting.refusal) };
    const { bundle, assessment, isUnread } = vetting;
    const misfit = misfitOf(write.address.key, bundle, assessment);
    if (misfit) return { rejection: await recordRefusal(write, misfit) };
    const history = await write.history();
    const policy = await this.settings.policyIn(write.changes);
    if (options.remote) assertAllowedSource(policy, options.remote.location);
    // A purge that came in between must not be undone with the files read before it.
    if (rollbackTo) unpurgedVersionOf(history, rollbackTo, write.address.key);
    if (await write.isRecalled(bundle.digest)) {
      if (rollbackTo) throw recalled();
      return { rejection: await recordRefusal(write, recalled()) };
    }

    const judgement = assessment && judgementOf(assessment, policy, waivedIn(history));
    if (judgement?.audit.verdict === 'block')
      return { rejection: await recordRefusal(write, refusalOfAudit(judgement.audit), judgement) };
    const manifest = assessment?.manifest ?? manifestOf(bundle);
    const concerned = await this.recalledContent.concerning(write, bundle);
    const upload = { ...bundle, authorship: options.remote?.authorship };
    const evals = judgement && (await this.evals.ofUpload(write.changes, write.address, upload));
    const submission = { ...options, bundle, manifest, judgement, isUnread, recalled: concerned, evals };
    const waived = judgement?.audit.findings.filter((finding) => finding.waived) ?? [];
    const reach = assessment?.record.reach;
    const gate =
      reach &&
      (await this.gate.check(
        write,
        { digest: bundle.digest, reach, commit: options.remote?.commit, waived },
        policy,
      ));
    return submit(write, { ...submission, reach, gate, isRollback: !!rollbackTo }, policy);
  }
}
