import { Injectable } from '@nestjs/common';
import { findingId } from '#libs/audit';
import type { Finding } from '#libs/contracts';
import type { Connections } from '#libs/orgs';
import type { Bundle } from '#libs/skill-format';

/** Raise it with any change to the prompt: served skills are then reviewed again. */
export const REVIEW_PROMPT_VERSION = 1;

export interface LlmReview {
  /** The review's verdict is the worst of these. */
  findings: Finding[];
  /** False if any request failed. The findings then hold `llm_audit_unavailable`. */
  complete: boolean;
}

@Injectable()
export class LlmReviewer {
  /** Never throws: it fails closed, with a warning. */
  review(
    _orgId: string,
    _connections: Connections,
    bundle: Bundle,
    _found: readonly Finding[],
  ): Promise<LlmReview> {
    const [rule, path] = ['llm_audit_unavailable', 'SKILL.md'];
    const finding = {
      id: findingId(rule, path, bundle.digest),
      rule,
      path,
      line: 1,
      severity: 'warn' as const,
      message: 'No model can be reached.',
    };
    return Promise.resolve({ findings: [finding], complete: false });
  }
}
