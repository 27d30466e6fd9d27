import { Injectable } from '@nestjs/common';
import type { Audit } from '#libs/shared/contracts';
import { OrgSettings, type Caller } from '#libs/tenancy/orgs';
import { Config } from '#libs/infra/platform';
import { createBundle, SKILL_FILE, textFile, type Bundle, type BundleFile } from '#libs/formats/skill-format';
import { Auditor, judgementOf } from '#libs/library/skills';

export interface AuditedFiles {
  bundle: Bundle;
  audit: Audit;
  description: string;
  rewrittenBy?: string | null;
}

export const skillFileOf = (text: string): BundleFile => textFile(SKILL_FILE, text);

/** The installer's audit under the org's policy, for files that are not installed yet. */
@Injectable()
export class DraftAuditor {
  constructor(
    private readonly auditor: Auditor,
    private readonly settings: OrgSettings,
    private readonly config: Config,
  ) {}

  bundleOf(files: BundleFile[]): Bundle {
    return createBundle(files, this.config.bundleLimits);
  }

  async audit(caller: Caller, files: BundleFile[], { confidential = false } = {}): Promise<AuditedFiles> {
    const bundle = this.bundleOf(files);
    const assessment = await this.auditor.assess(caller, bundle, true, confidential);
    const { audit } = judgementOf(assessment, (await this.settings.read(caller.head)).policy, []);
    return { bundle, audit, description: assessment.manifest?.description ?? '' };
  }
}
