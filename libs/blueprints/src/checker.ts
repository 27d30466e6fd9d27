import { Injectable } from '@nestjs/common';
import { lintFailure } from '#libs/audit';
import type { Audit, Blueprint, Policy } from '#libs/contracts';
import { Refusal } from '#libs/kernel';
import type { Caller } from '#libs/orgs';
import type { Bundle, BundleFile } from '#libs/skill-format';
import { Auditor, basisOf, judgementOf, type Assessment } from '#libs/skills';
import { describeBlueprint } from './format/describe.js';
import { FORMAT_RULES_VERSION, unpack, type Unpacked } from './format/unpack.js';

export interface AuditedSkill {
  key: string;
  bundle: Bundle;
  assessment: Assessment;
}

export interface Checked extends Unpacked {
  skills: AuditedSkill[];
  blueprint: Blueprint;
}

/** It names rules alone, as a finding quotes the skill and gives a path. */
function rejectionOf(key: string, audit: Audit): Refusal {
  const found = audit.findings.filter(({ severity }) => severity === audit.verdict);
  const rules = [...new Set(found.map(({ rule }) => rule))];
  const [code, fault] = lintFailure(audit)
    ? (['invalid_skill', 'is not valid'] as const)
    : audit.verdict === 'block'
      ? (['skill_audit_blocked', 'is blocked by the audit'] as const)
      : (['skill_audit_warning', 'has warnings, and a bundle may have none'] as const);
  return new Refusal(
    code,
    `The skill ${key} ${fault} (${rules.join(', ')}). "skillhive audit" on its folder shows where.`,
    { skill: key, rules },
  );
}

/** Runs every check on a bundle's files. */
@Injectable()
export class Checker {
  constructor(private readonly auditor: Auditor) {}

  async check(
    caller: Caller,
    policy: Policy,
    bundleId: string,
    files: BundleFile[],
    { askModel = true } = {},
  ): Promise<Checked> {
    const unpacked = unpack(bundleId, files);
    const skills: AuditedSkill[] = [];
    for (const { key, bundle } of unpacked.skills) {
      const assessment = await this.auditor.assess(caller, bundle, true, !askModel);
      const { audit } = judgementOf(assessment, policy, []);
      if (audit.verdict !== 'pass') throw rejectionOf(key, audit);
      skills.push({ key, bundle, assessment });
    }
    return { ...unpacked, skills, blueprint: describeBlueprint(unpacked) };
  }

  /** While this stays the same, a bundle that passed still does. */
  async basis(caller: Caller, policy: Policy): Promise<string> {
    return `${FORMAT_RULES_VERSION}.${basisOf(await this.auditor.methodOf(caller), policy, [])}`;
  }
}
