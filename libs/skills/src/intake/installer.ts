import { Injectable } from '@nestjs/common';
import type { Audit, InstallReceipt } from '#libs/contracts';
import { Streams, type Changes } from '#libs/event-store';
import { quote, Refusal } from '#libs/kernel';
import { GLOBAL_SCOPE, OrgSettings, type Caller } from '#libs/orgs';
import { Config } from '#libs/platform';
import { createBundle, isSkillKey, toSkillKey, type Bundle, type BundleFile } from '#libs/skill-format';
import { recallAggregate, skillAggregate, skillStreamId } from '../aggregate.js';
import type { SkillSettings } from '../domain/events.js';
import { recalled } from '../domain/recall.js';
import { noSuchSkill, purged, versionOf } from '../domain/refusals.js';
import { HeavyWork } from '../heavy-work.js';
import { Contents } from '../reading/contents.js';
import { SkillWrite, SkillWrites } from '../skill-writes.js';
import { BUILTIN_PREFIX, BUILTINS } from './builtins.js';
import { manifestOf, type Inspection } from './inspection.js';
import {
  auditFacts,
  recordRefusal,
  refusalOfAudit,
  submit,
  type Installed,
  type Rejection,
  type Submission,
} from './submit.js';

export interface InstallOptions {
  source?: string | undefined;
  force?: boolean | undefined;
  settings?: SkillSettings | undefined;
  /** Default true. Without a description, agents see the body's first line. */
  requireDescription?: boolean;
}

export type InstallOutcome = Installed | { rejection: Rejection };

type Vetted = Pick<Submission, 'bundle' | 'manifest' | 'audit' | 'fingerprint' | 'trust'>;
type Vetting = { vetted: Vetted } | { refusal: Refusal; facts: ReturnType<typeof auditFacts> | null };

function unaudited(bundle: Bundle): Vetted {
  const audit = { verdict: 'pass' as const, findings: [] };
  return { bundle, manifest: manifestOf(bundle), audit, fingerprint: undefined, trust: 'builtin' };
}

/** The one way in for content: every byte is checked and audited here before it is stored. */
@Injectable()
export class Installer {
  constructor(
    private readonly writes: SkillWrites,
    private readonly streams: Streams,
    private readonly contents: Contents,
    private readonly settings: OrgSettings,
    private readonly heavyWork: HeavyWork,
    private readonly config: Config,
  ) {}

  async install(
    caller: Caller,
    key: string,
    files: BundleFile[],
    options: InstallOptions = {},
  ): Promise<InstallReceipt> {
    if (!isSkillKey(key)) {
      throw new Refusal(
        'invalid_key',
        `${quote(key)} is no key: a key is 1 to 64 of a-z and 0-9 with single hyphens between. Use ${toSkillKey(key)}.`,
      );
    }
    return this.store(caller, key, await this.vet(caller, key, files, options), options);
  }

  /** For files that follow from the skill as `write` finds it. A refusal is returned, as it must commit. */
  async installIn(
    caller: Caller,
    write: SkillWrite,
    files: BundleFile[],
    options: InstallOptions,
  ): Promise<InstallOutcome> {
    return this.storeIn(write, await this.vet(caller, write.address.key, files, options), options);
  }

  async installSource(caller: Caller, source: string, force?: boolean): Promise<InstallReceipt> {
    const key = source.slice(BUILTIN_PREFIX.length);
    const bundle = source.startsWith(BUILTIN_PREFIX) ? BUILTINS.get(key) : undefined;
    if (bundle) return this.store(caller, key, { vetted: unaudited(bundle) }, { source, force });
    const offered = [...BUILTINS.keys()].map((name) => BUILTIN_PREFIX + name).join(', ');
    throw new Refusal(
      'unsupported_source',
      `The server installs these sources: ${offered}. Upload other skills with "skillhive skill install <folder>".`,
    );
  }

  /** Old content comes back as a new version, through today's audit and policy. */
  async rollback(caller: Caller, key: string, version: number): Promise<InstallReceipt> {
    const { scope } = caller.view;
    const { state: history } = await this.streams.load(
      caller.orgId,
      skillAggregate,
      skillStreamId(scope, key),
    );
    if (history.versions.length === 0) throw noSuchSkill(key, scope);
    const { revision, status } = versionOf(history, version);
    if (status === 'purged') throw purged(key, version);

    const files = await this.contents.files(caller.orgId, { key, revision });
    const source = await this.contents.source(caller.orgId, revision);
    return this.store(
      caller,
      history.key,
      // A version that has no description came in by a way that needs none.
      await this.vet(caller, key, files, { requireDescription: false }),
      { source, force: true },
      version,
    );
  }

  /** Audits files and stores nothing. */
  async audit(caller: Caller, files: BundleFile[]): Promise<Audit> {
    return (await this.inspect(caller, createBundle(files, this.config.bundleLimits))).audit;
  }

  /** Part of making an org, and never run again, so it cannot overwrite an edit or undo a removal. */
  async seedBuiltins(changes: Changes): Promise<void> {
    for (const [key, bundle] of BUILTINS) {
      const submission = {
        ...unaudited(bundle),
        source: BUILTIN_PREFIX + key,
        force: false,
        isRollback: false,
      };
      await submit(new SkillWrite(changes, { scope: GLOBAL_SCOPE, key }), submission, false);
    }
  }

  private async inspect(caller: Caller, bundle: Bundle, requireDescription?: boolean): Promise<Inspection> {
    const v2 = (await this.settings.features(caller)).isOn('skill_manifest_v2');
    const { orgId } = caller;
    const task = { bundle, v2, requireDescription };
    const inspection = await this.heavyWork.runWithin(this.config.auditTimeoutMs, orgId, 'inspect', task);
    return inspection ?? this.heavyWork.run(orgId, 'inspect', { ...task, skipRules: true });
  }

  private async vet(
    caller: Caller,
    key: string,
    files: BundleFile[],
    { requireDescription }: InstallOptions,
  ): Promise<Vetting> {
    let bundle: Bundle;
    try {
      bundle = createBundle(files, this.config.bundleLimits);
    } catch (error) {
      if (error instanceof Refusal) return { refusal: error, facts: null };
      throw error;
    }
    if (bundle.digest === BUILTINS.get(key)?.digest) return { vetted: unaudited(bundle) };

    const { audit, fingerprint, manifest } = await this.inspect(caller, bundle, requireDescription);
    if (!manifest)
      return { refusal: refusalOfAudit(audit), facts: auditFacts(bundle.digest, audit, fingerprint) };
    return { vetted: { bundle, manifest, audit, fingerprint, trust: 'trusted' } };
  }

  private async store(
    caller: Caller,
    key: string,
    vetting: Vetting,
    options: InstallOptions,
    rollbackTo?: number,
  ): Promise<InstallReceipt> {
    const result = await this.writes.run(caller, key, (write) =>
      this.storeIn(write, vetting, options, rollbackTo),
    );
    if (!('rejection' in result)) return result;
    const { code, message, details } = result.rejection;
    throw new Refusal(code, message, { ...details, position: result.position });
  }

  private async storeIn(
    write: SkillWrite,
    vetting: Vetting,
    { source, force = false, settings }: InstallOptions,
    rollbackTo?: number,
  ): Promise<InstallOutcome> {
    if ('refusal' in vetting)
      return { rejection: await recordRefusal(write, vetting.refusal, vetting.facts) };
    // A purge that came in between must not be undone with the files read before it.
    if (rollbackTo && versionOf(await write.history(), rollbackTo).status === 'purged')
      throw purged(write.address.key, rollbackTo);
    if (await write.changes.read(recallAggregate, vetting.vetted.bundle.digest)) {
      if (rollbackTo) throw recalled();
      return { rejection: await recordRefusal(write, recalled(), null) };
    }
    const { requireApproval } = await this.settings.policyIn(write.changes);
    const submission = { ...vetting.vetted, source, force, settings, isRollback: !!rollbackTo };
    return submit(write, submission, requireApproval);
  }
}
