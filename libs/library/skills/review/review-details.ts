import { Injectable } from '@nestjs/common';
import type { ReviewDetail, ReviewQuery } from '#libs/shared/contracts';
import { readManifest } from '#libs/formats/skill-format';
import { OrgSettings, type Caller } from '#libs/tenancy/orgs';
import { Commits } from '../commits.js';
import { servedEarlyTo } from '../domain/hold.js';
import { standardFor } from '../evals/eval-gate.js';
import { EvalQueries } from '../evals/eval-queries.js';
import { Contents } from '../reading/contents.js';
import { VersionQueries } from '../reading/version-queries.js';
import { RecalledContent } from '../recall/recalled-content.js';
import { nearCopiesIn } from '../search/listed.js';
import { Meanings } from '../search/meanings.js';
import { ReviewSummaryQueries } from './review-summaries.js';

/** What a reviewer is shown of one version: its summary, and all that takes its files. */
@Injectable()
export class ReviewDetails {
  constructor(
    private readonly summaries: ReviewSummaryQueries,
    private readonly versions: VersionQueries,
    private readonly contents: Contents,
    private readonly commits: Commits,
    private readonly recalledContent: RecalledContent,
    private readonly evals: EvalQueries,
    private readonly settings: OrgSettings,
    private readonly meanings: Meanings,
  ) {}

  async read(caller: Caller, name: string, query: ReviewQuery): Promise<ReviewDetail> {
    const { orgId, head } = caller;
    const asked = await this.summaries.find(caller, name, query);
    const { summary, position, histories, then, revision, base, before, access, snapshot } =
      await this.summaries.open(caller, asked);
    const { key, scope, kind, waits, audit } = summary;
    const { today } = asked;
    const { document } = await this.contents.open(orgId, { key, revision });
    const isEarly = !!servedEarlyTo(revision) && !(await this.settings.read(head)).policy.requireApproval;
    const withFindings = audit.findings.map(({ path }) => path);
    const wider = histories.slice(histories.indexOf(then) + 1);
    const standard = kind === 'flagged' ? undefined : standardFor([then, ...wider]);
    // No reviewer was ever shown a version that did not wait, so its results are today's.
    const upTo = kind ? position : head.position;
    return {
      ...summary,
      recalled: kind === 'held' ? await this.recalledContent.linesKept(caller, today, revision) : [],
      servedToWriter: waits && kind === 'held' && isEarly && today.mode === 'enabled',
      lastCommit: await this.commits.lastOf(orgId, revision),
      base,
      files: await (kind === 'flagged'
        ? this.versions.changes(orgId, key, revision, revision, withFindings)
        : this.versions.changes(orgId, key, before, revision)),
      evals: await this.evals.forReview(caller, { history: today, revision, standard, position, upTo }),
      nearCopies: await nearCopiesIn(
        snapshot,
        { key, scope },
        readManifest(document),
        access,
        (texts, skills) => this.meanings.of(caller.head, texts, skills),
      ),
    };
  }
}
