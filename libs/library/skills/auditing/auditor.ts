import { Injectable } from '@nestjs/common';
import { auditFingerprint, domainsOf, isUnfinished, sortFindings, verdictOf } from '#libs/formats/audit';
import type { Audit, AuditRecord, Policy } from '#libs/shared/contracts';
import { Blobs, jsonBlob, type Blob } from '#libs/infra/event-store';
import { sha256 } from '#libs/shared/kernel';
import { OrgSettings, resolveModel, type Caller, type Connections } from '#libs/tenancy/orgs';
import { Clock, Config, Database, Metrics } from '#libs/infra/platform';
import { isPlainUtf8, type Bundle } from '#libs/formats/skill-format';
import type { AuditFacts, Judged } from '../domain/events.js';
import { installerId, judge, warningsOf } from '../domain/judgement.js';
import { SkillThreads } from '../skill-threads.js';
import type { Tx } from '../tables.js';
import type { Inspection, StoredManifest } from './inspection.js';
import { LlmReviewer, type LlmReview } from './llm-reviewer.js';
import { REVIEW_PROMPT_VERSION } from '../domain/llm-review/prompt.js';

export type StoredRecord = Omit<AuditRecord, 'key' | 'kind' | 'approvalRequired'>;

/** Everything but the bytes that an audit's result depends on. */
export interface Method {
  v2: boolean;
  connections: Connections;
  id: string;
}

/** An audit before the org's policy and the skill's waivers have had their say. */
export interface Assessment {
  method: Method;
  audit: Audit;
  record: StoredRecord;
  /** Absent if lint or the rules block. */
  manifest: StoredManifest | undefined;
  /** The LLM reviewer has just finished it, so `remember` has something to note. */
  isNewReview: boolean;
}

export interface Judgement {
  audit: Audit;
  judged: Judged;
  facts: AuditFacts;
  blobs: Blob[];
}

type Auditee = Pick<Caller, 'orgId' | 'head' | 'features' | 'requestId'>;

/** A version whose `basis` differs from this is due for a rescan. */
export function basisOf(
  method: Method,
  { blockRules, trustedInstallers }: Policy,
  waivers: readonly string[],
  installers: readonly string[] = [],
): string {
  // Only those that the version runs, so that trusting one does not rescan the whole library.
  const trusted = installers.filter((id) => trustedInstallers.some((address) => installerId(address) === id));
  return sha256(JSON.stringify([method.id, blockRules.toSorted(), waivers.toSorted(), ...trusted])).slice(
    0,
    16,
  );
}

export function judgementOf(
  { method, record, audit: found }: Assessment,
  policy: Policy,
  waivers: readonly string[],
): Judgement {
  const audit = judge(found, policy, waivers);
  const installers = [
    ...new Set(found.findings.flatMap(({ installer }) => (installer ? installerId(installer) : []))),
  ];
  const { verdict, findings } = audit;
  const [report, stored] = [jsonBlob(audit), jsonBlob(record)];
  const unaudited = isUnfinished(found);
  return {
    audit,
    blobs: [report, stored],
    judged: {
      verdict,
      basis:
        unaudited || record.llmReviewComplete === false ? null : basisOf(method, policy, waivers, installers),
      ...(installers.length > 0 && { scripts: installers }),
      warnings: warningsOf(audit),
      ...(unaudited && { unaudited }),
      blobs: { audit: report.digest, record: stored.digest },
    },
    facts: {
      digest: record.bundleHash,
      verdict,
      rules: [...new Set(findings.map(({ rule }) => rule))].sort(),
      fingerprint: record.auditFingerprint,
      audit: report.digest,
      record: stored.digest,
    },
  };
}

/** Runs an audit's three passes: lint, the rules and, if the org has one, the LLM reviewer. */
@Injectable()
export class Auditor {
  private readonly seconds;

  constructor(
    private readonly threads: SkillThreads,
    private readonly reviewer: LlmReviewer,
    private readonly settings: OrgSettings,
    private readonly blobs: Blobs,
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly config: Config,
    metrics: Metrics,
  ) {
    this.seconds = metrics.histogram(
      'audit_duration_seconds',
      'Lint and the rules, with the wait for a thread.',
      ['outcome'],
    );
  }

  async methodOf(caller: Auditee): Promise<Method> {
    const v2 = (await this.settings.features(caller)).isOn('skill_manifest_v2');
    const connections = await this.settings.connections(caller.head);
    const { enabled, model } = connections.auditLlm;
    // The same name can be another model at another address.
    const address = model && resolveModel(connections, model)?.provider.baseUrl;
    const reviewer = enabled && [model, address, REVIEW_PROMPT_VERSION];
    const id = sha256(JSON.stringify([auditFingerprint('', { v2 }), reviewer]));
    return { v2, connections, id };
  }

  /** Lint and the rules alone. */
  async inspect(orgId: string, method: Method, bundle: Bundle): Promise<Inspection> {
    return this.inspectInThread(orgId, method, await this.withEncodings(orgId, bundle));
  }

  /** An edit or a sync sends a stored file again as bare bytes, and it must read as it did. */
  private async withEncodings(orgId: string, bundle: Bundle): Promise<Bundle> {
    const unsure = bundle.files.filter(({ bytes, encoding }) => !encoding && !isPlainUtf8(bytes));
    if (unsure.length === 0) return bundle;
    const recorded = await this.blobs.encodingsOf(
      orgId,
      unsure.map((file) => file.sha256),
    );
    const files = bundle.files.map((file) => ({
      ...file,
      encoding: file.encoding ?? recorded.get(file.sha256),
    }));
    return { ...bundle, files };
  }

  private async inspectInThread(
    orgId: string,
    { v2 }: Method,
    bundle: Bundle,
    requireDescription?: boolean,
  ): Promise<Inspection> {
    const task = { bundle, v2, requireDescription };
    const end = this.seconds.startTimer();
    const inspection = await this.threads.runWithin(this.config.auditTimeoutMs, orgId, 'inspect', task);
    end({ outcome: inspection ? 'finished' : 'timed_out' });
    return inspection ?? this.threads.run(orgId, 'inspect', { ...task, skipRules: true });
  }

  /** The LLM reviewer does not receive a `confidential` bundle. */
  async assess(
    caller: Auditee,
    bundle: Bundle,
    requireDescription?: boolean,
    confidential = false,
  ): Promise<Assessment> {
    const assessment = await this.audit(caller, bundle, requireDescription, confidential);
    await this.remember(caller.orgId, assessment);
    return assessment;
  }

  /** As `assess`, but it writes nothing. Unless it `mayAsk`, it has only the LLM review that is stored, if any. */
  async audit(
    caller: Auditee,
    given: Bundle,
    requireDescription?: boolean,
    confidential = false,
    mayAsk = true,
  ): Promise<Assessment> {
    const { orgId } = caller;
    const method = await this.methodOf(caller);
    const bundle = await this.withEncodings(orgId, given);
    const inspection = await this.inspectInThread(orgId, method, bundle, requireDescription);
    const fingerprint = sha256(`${bundle.digest} ${method.id}`);
    const { audit, manifest } = inspection;

    const wantsReview =
      method.connections.auditLlm.enabled &&
      !confidential &&
      audit.verdict !== 'block' &&
      !isUnfinished(audit);
    let record = wantsReview ? await this.findRecord(orgId, fingerprint) : undefined;
    let isNewReview = false;
    if (!record) {
      const review =
        wantsReview && mayAsk
          ? await this.reviewer.review(caller, method.connections, bundle, audit.findings)
          : undefined;
      record = this.recordOf(bundle, fingerprint, inspection, review, method.connections.auditLlm.model);
      isNewReview = !!review?.complete;
    }
    return {
      method,
      record,
      manifest,
      isNewReview,
      audit: { ...audit, verdict: record.finalVerdict, findings: record.combinedFindings },
    };
  }

  private recordOf(
    bundle: Bundle,
    fingerprint: string,
    { audit, capabilities, reach }: Inspection,
    review: LlmReview | undefined,
    model: string | null,
  ): StoredRecord {
    const lintIssues = audit.findings.filter(({ rule }) => rule.startsWith('lint/'));
    const staticFindings = audit.findings.filter((finding) => !lintIssues.includes(finding));
    const combinedFindings = sortFindings([...audit.findings, ...(review?.findings ?? [])]);
    return {
      bundleHash: bundle.digest,
      auditFingerprint: fingerprint,
      scannedAt: this.clock.now().toISOString(),
      lintValid: lintIssues.length === 0,
      lintIssues,
      staticVerdict: verdictOf(staticFindings),
      staticFindings,
      llmVerdict: review ? verdictOf(review.findings) : null,
      llmFindings: review?.findings ?? [],
      llmModel: review ? model : null,
      llmReviewComplete: review?.complete ?? null,
      llmPolicyVersion: review ? REVIEW_PROMPT_VERSION : null,
      finalVerdict: verdictOf(combinedFindings),
      combinedFindings,
      capabilities: { ...capabilities, domains: domainsOf(reach) },
      reach,
    };
  }

  /** The record itself is a blob of its version, so a purge ends its reuse. */
  private async findRecord(orgId: string, fingerprint: string): Promise<StoredRecord | undefined> {
    const row = await this.database.inOrg(orgId, (tx: Tx) =>
      tx
        .selectFrom('audit_records')
        .select('blob')
        .where('org_id', '=', orgId)
        .where('fingerprint', '=', fingerprint)
        .executeTakeFirst(),
    );
    return row && (await this.blobs.findJson<StoredRecord>(orgId, row.blob));
  }

  /** Spares the LLM reviewer the same bytes, for as long as the record's blob is held. */
  async remember(orgId: string, { record, isNewReview }: Assessment): Promise<void> {
    if (!isNewReview) return;
    const blob = jsonBlob(record).digest;
    await this.database.inOrg(orgId, (tx: Tx) =>
      tx
        .insertInto('audit_records')
        .values({ org_id: orgId, fingerprint: record.auditFingerprint, blob })
        .onConflict((conflict) => conflict.columns(['org_id', 'fingerprint']).doUpdateSet({ blob }))
        .execute(),
    );
  }
}
