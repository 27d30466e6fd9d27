import { Injectable } from '@nestjs/common';
import { isPluginKey, type SkillAddress, type SuiteWeakening } from '#libs/shared/contracts';
import type { Changes } from '#libs/infra/event-store';
import type { BundleFile } from '#libs/formats/skill-format';
import { Refusal } from '#libs/shared/kernel';
import { GLOBAL_SCOPE, OrgSettings } from '#libs/tenancy/orgs';
import { skillAggregate, skillStreamId } from '../aggregates.js';
import type { Authorship } from '../domain/commits.js';
import type { EvalsCheck } from '../domain/evals/hold.js';
import type { Result } from '../domain/evals/results.js';
import { verdictOf, type SuiteState, type Verdict } from '../domain/evals/verdict.js';
import type { Revision } from '../domain/events.js';
import { currentOf, type SkillHistory } from '../domain/history.js';
import { FourEyes, provenanceOf, type Provenance } from '../four-eyes.js';
import { evalsAggregate, evalsId } from './aggregates.js';
import { stateOf, suiteIn, Suites, weakeningBetween, type ReadSuite } from './suites.js';

/** A plugin has no suite of its own: each of its skills does. */
export const isExempt = (key: string, { trust }: Pick<Revision, 'trust'>): boolean =>
  trust === 'builtin' || isPluginKey(key);

/** Whose suite sets the standard. It outlasts a removal or a recall, or those would be a way to drop it. */
export function standardFor(histories: readonly SkillHistory[]): Revision | undefined {
  const released = histories.map(({ versions }) =>
    versions.findLast(({ wasReleased, status }) => wasReleased && status !== 'purged'),
  );
  return [...histories.map(currentOf), ...released].find((version) => !!version)?.revision;
}

/** Those who brought these files. Whoever brings them back after they were served is no author of theirs. */
export function authorsOf(
  history: SkillHistory,
  digest: string,
): { authors: Provenance[]; wasServed: boolean } {
  const same = history.versions.filter(({ revision }) => revision.digest === digest);
  const first = same.findIndex(({ wasReleased }) => wasReleased);
  const brought = first < 0 ? same : same.slice(0, first + 1);
  return { authors: brought.map((version) => provenanceOf(history, version)), wasServed: first >= 0 };
}

/** Files that are about to become a version. */
export interface Upload {
  digest: string;
  files: readonly BundleFile[];
  authorship?: Authorship | undefined;
}

/** Decides, inside a command, whether a version's evals let it be served. */
@Injectable()
export class EvalGate {
  constructor(
    private readonly settings: OrgSettings,
    private readonly suites: Suites,
    private readonly fourEyes: FourEyes,
  ) {}

  /** Undefined unless the policy demands a pass of it. */
  async ofUpload(changes: Changes, address: SkillAddress, upload: Upload): Promise<EvalsCheck | undefined> {
    const { requireEvals } = await this.settings.policyIn(changes);
    if (!requireEvals || isPluginKey(address.key)) return undefined;
    const history = await historyIn(changes, address);
    const { authors, wasServed } = authorsOf(history, upload.digest);
    const submitters = wasServed ? [] : [changes.proposal.actor, ...(upload.authorship?.members ?? [])];
    authors.push(...submitters.map((submitter) => ({ submitter, committed: [] })));
    const subject = { digest: upload.digest, authors, command: 'skillhive skill eval <folder>' };
    return { isRequired: true, ...(await this.check(changes, address, subject, suiteIn(upload.files))) };
  }

  /** Undefined unless the policy demands a pass of it. */
  async ifRequired(
    changes: Changes,
    history: SkillHistory,
    revision: Revision,
  ): Promise<EvalsCheck | undefined> {
    return (await this.isRequired(changes, history, revision))
      ? this.of(changes, history, revision)
      : undefined;
  }

  async of(changes: Changes, history: SkillHistory, revision: Revision): Promise<EvalsCheck> {
    const suite = await this.suites.read(changes.orgId, { key: history.key, revision });
    const check = await this.check(changes, history, subjectOf(history, revision), suite);
    return { isRequired: await this.isRequired(changes, history, revision), ...check };
  }

  /** `results` are those of the subject's digest. */
  async verdict(
    changes: Changes,
    { authors, command }: Subject,
    suite: SuiteState,
    results: readonly Result[],
    isFourEyes: boolean,
  ): Promise<Verdict> {
    const own = new Set<string>();
    if (isFourEyes) {
      const isOwn = await this.fourEyes.ownWorkTest(changes, authors);
      for (const actor of new Set(results.map((result) => result.actor)))
        for (const author of authors) if (await isOwn(actor, author)) own.add(actor);
    }
    return verdictOf(results, suite, command, own);
  }

  async weakening(
    orgId: string,
    key: string,
    standard: Revision | undefined,
    suite: ReadSuite,
  ): Promise<SuiteWeakening[]> {
    if (!standard) return [];
    const before = await this.suites.read(orgId, { key, revision: standard }).catch((error: unknown) => {
      // A review that was decided can name a version that has been purged since.
      if (error instanceof Refusal && error.code === 'purged') return null;
      throw error;
    });
    return weakeningBetween(before, suite);
  }

  private async isRequired(changes: Changes, { key }: SkillAddress, revision: Revision): Promise<boolean> {
    return (await this.settings.policyIn(changes)).requireEvals && !isExempt(key, revision);
  }

  private async check(changes: Changes, address: SkillAddress, subject: Subject, suite: ReadSuite) {
    const { scope, key } = address;
    const { all } = await changes.read(evalsAggregate, evalsId(address));
    const results = all.filter(({ digest }) => digest === subject.digest);
    const { fourEyes } = await this.settings.policyIn(changes);
    const { shortfall } = await this.verdict(changes, subject, stateOf(suite), results, fourEyes);
    const histories = [];
    for (const each of new Set([scope, GLOBAL_SCOPE]))
      histories.push(await historyIn(changes, { scope: each, key }));
    const weakening = await this.weakening(changes.orgId, key, standardFor(histories), suite);
    return { shortfall, isWeaker: weakening.length > 0 };
  }
}

interface Subject {
  digest: string;
  authors: Provenance[];
  /** What evaluates it. */
  command: string;
}

const historyIn = (changes: Changes, { scope, key }: SkillAddress) =>
  changes.read(skillAggregate, skillStreamId(scope, key));

export function subjectOf(history: SkillHistory, { digest, version }: Revision): Subject {
  const { key, scope, versions } = history;
  const where = scope === GLOBAL_SCOPE ? '' : ` --${scope.replace(':', ' ')}`;
  const consent = versions[version - 1]?.status === 'approved' ? '' : ' --unapproved';
  const command = `skillhive skill eval ${key}${where} --version ${version}${consent}`;
  return { digest, authors: authorsOf(history, digest).authors, command };
}
