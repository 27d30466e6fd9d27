import { Injectable } from '@nestjs/common';
import type {
  Audit,
  AuditRecord,
  PageQuery,
  Policy,
  PolicyEffect,
  PolicyEffectPage,
  VersionQuery,
} from '#libs/shared/contracts';
import { Blobs } from '#libs/infra/event-store';
import { byText, Refusal, withoutUndefined } from '#libs/shared/kernel';
import { OrgSettings, type Caller } from '#libs/tenancy/orgs';
import { pageOf } from '#libs/infra/platform';
import { servedRevisionsOf } from '../domain/entry.js';
import { isSourceAllowed, judge } from '../domain/judgement.js';
import { EvalQueries } from '../evals/eval-queries.js';
import { Contents } from '../reading/contents.js';
import { mayRead } from '../reading/read-rules.js';
import { SkillReadModel } from '../reading/skill-read-model.js';
import type { Described, DescribedEntry } from '../reading/skill-snapshot.js';
import { SkillFinder } from '../reading/skill-finder.js';

function effectOn(
  policy: Policy,
  entry: DescribedEntry,
  revision: Described,
  audit: Audit | undefined,
  lacksPass: boolean,
): Pick<PolicyEffect, 'effect' | 'withdrawn' | 'reasons'> | undefined {
  const raised = audit
    ? judge(audit, policy, []).findings.filter(({ severity }) => severity === 'block')
    : [];
  const reasons = [...new Set(raised.map(({ rule }) => `blockRules: ${rule}`))];
  if (revision.location && !isSourceAllowed(policy.allowedSources, revision.location))
    reasons.push(`allowedSources: ${revision.location}`);
  if (reasons.length > 0) return { effect: 'block', withdrawn: raised.length > 0, reasons };
  if (policy.requireApproval && !entry.reviewed) reasons.push('requireApproval');
  if (lacksPass) reasons.push('requireEvals');
  // Only the current version has a next one to hold.
  return reasons.length > 0 && revision === entry.current
    ? { effect: 'hold', withdrawn: false, reasons }
    : undefined;
}

@Injectable()
export class AuditQueries {
  constructor(
    private readonly finder: SkillFinder,
    private readonly contents: Contents,
    private readonly library: SkillReadModel,
    private readonly settings: OrgSettings,
    private readonly evals: EvalQueries,
    private readonly blobs: Blobs,
  ) {}

  async record(caller: Caller, key: string, query: VersionQuery): Promise<AuditRecord> {
    const skill = await this.finder.find(caller, key, query);
    // Anyone finds the served version, but its record is history.
    if (!mayRead(caller, 'history.read', skill.owner))
      await this.finder.historyOf(caller, key, { scope: skill.entry.scope, orSubmitter: true });
    const { record } = await this.contents.open(caller.orgId, skill);
    if (!record) throw new Refusal('not_found', `This version of ${key} is built in, and was not audited.`);
    return {
      key: skill.key,
      kind: 'skill',
      ...record,
      approvalRequired: skill.status === 'pending' || record.finalVerdict === 'warn',
    };
  }

  /** The served skills that a policy would hold or block if they were submitted under it. It changes nothing. */
  async dryRun(caller: Caller, patch: Partial<Policy>, page: PageQuery): Promise<PolicyEffectPage> {
    const { orgId, head } = caller;
    const policy = { ...(await this.settings.read(head)).policy, ...withoutUndefined(patch) };
    const snapshot = await this.library.snapshot(head);
    const served = snapshot
      .withPluginsIn(snapshot.scopes())
      .filter(({ mode }) => mode === 'enabled')
      .flatMap((entry) => servedRevisionsOf(entry).map(({ revision }) => ({ entry, revision })))
      .filter(({ revision }) => revision.trust !== 'builtin');
    const audits = await this.blobs.readJson<Audit>(
      orgId,
      served.map(({ revision }) => revision.blobs.audit),
    );

    const effects: PolicyEffect[] = [];
    for (const { entry, revision } of served) {
      const lacksPass =
        policy.requireEvals && !(await this.evals.passes(caller, entry, revision, policy.fourEyes));
      const effect = effectOn(policy, entry, revision, audits.get(revision.blobs.audit), lacksPass);
      if (effect) effects.push({ key: entry.key, scope: entry.scope, version: revision.version, ...effect });
    }
    const orderOf = ({ key, scope, version }: PolicyEffect) => `${key} ${scope} ${version}`;
    return pageOf(effects.sort(byText(orderOf)), page, orderOf);
  }
}
