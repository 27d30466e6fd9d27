import { Injectable } from '@nestjs/common';
import {
  HOLD_REASON_TEXT,
  isPluginKey,
  type Dismissal,
  type EvalReceipt,
  type EvalReportRequest,
  type SkillReceipt,
} from '#libs/shared/contracts';
import { quote, Refusal } from '#libs/shared/kernel';
import { can, isBound, OrgSettings, type Caller } from '#libs/tenancy/orgs';
import { isComplete } from '../domain/evals/verdict.js';
import { isServed } from '../domain/fixed-versions.js';
import { heldOf, type SkillHistory, type Version } from '../domain/history.js';
import { holdReasonsOf } from '../domain/hold.js';
import { noSuchSkill, purged, versionOf } from '../domain/refusals.js';
import { assertLibraryKey } from '../intake/installer.js';
import { keepReason, receiptOf } from '../skill-commands.js';
import { SkillWrites, type SkillWrite } from '../skill-writes.js';
import { evalsAggregate, evalsId, resultsHolder } from './aggregates.js';
import { EvalGate } from './eval-gate.js';
import { storedFormOf } from './reports.js';
import { Suites } from './suites.js';

/** How many of a skill's results keep their text. */
const MAX_REPORTS = 200;

/** The newest, and one that has its files if any does. */
export function versionWith({ versions }: SkillHistory, digest: string): Version | undefined {
  const same = versions.filter(({ revision }) => revision.digest === digest);
  return same.findLast(({ status }) => status !== 'purged') ?? same.at(-1);
}

/** An owner gave it the permission by name, for a pipeline or a runner that serves every team. */
const isEvaluator = (caller: Caller) => caller.key?.role === null && can(caller, 'eval.record');

/** A result belongs to the narrowest scope of the view that has its files, or else to the caller's own. */
async function placeOf(caller: Caller, own: SkillWrite, digest: string): Promise<SkillWrite> {
  for (const scope of caller.view.scopes) {
    const write = own.at({ scope });
    if (versionWith(await write.history(), digest) && !(await write.rights.isHidden())) return write;
  }
  return own;
}

async function assertMayRecord(caller: Caller, write: SkillWrite, digest: string): Promise<void> {
  const { scope, key } = write.address;
  const isOutside = !!caller.key && isBound(caller.key) && scope !== caller.view.scope;
  if (isOutside && !(isEvaluator(caller) && isServed(await write.history(), digest))) {
    throw new Refusal(
      'forbidden',
      `These files of ${key} are in the scope ${scope}, and this key is bound to ${caller.view.scope}. Record with a key that is not bound.`,
    );
  }
  if (!isEvaluator(caller) && !(await write.rights.mayClaim())) await write.rights.assertMayChange();
}

function outcomeOf(
  { key, version, released, heldFor, complete }: Omit<EvalReceipt, 'message' | 'position'>,
  shortfall?: string,
) {
  if (version === null) return `It will count for ${key} once these files are uploaded.`;
  if (released) return `It released version ${version} of ${key}.`;
  if (heldFor.length > 0) {
    const reasons = heldFor.map((reason) => (reason === 'evals' && shortfall) || HOLD_REASON_TEXT[reason]);
    return `Version ${version} of ${key} stays held. ${reasons.join(' ')}`;
  }
  return `It is about version ${version} of ${key}${complete ? '' : ', and does not cover its whole suite'}.`;
}

@Injectable()
export class EvalCommands {
  constructor(
    private readonly writes: SkillWrites,
    private readonly gate: EvalGate,
    private readonly suites: Suites,
    private readonly settings: OrgSettings,
  ) {}

  record(caller: Caller, asked: string, report: EvalReportRequest): Promise<EvalReceipt> {
    if (isPluginKey(asked))
      throw new Refusal('invalid_request', "A plugin has no evals of its own. Record each of its skills'.");
    if (report.key !== undefined && report.key !== asked)
      throw new Refusal(
        'invalid_request',
        `This is a report of ${quote(report.key)}. Record it under that key.`,
      );
    assertLibraryKey(asked);
    const { facts, blobs } = storedFormOf(asked, report);
    const { digest, status } = facts;

    return this.writes.run(caller, asked, 'eval.record', async (own) => {
      const write = await placeOf(caller, own, digest);
      await assertMayRecord(caller, write, digest);
      const { changes } = write;
      const history = await write.history();
      const found = versionWith(history, digest);
      const address = { scope: write.address.scope, key: found ? history.key : asked };
      if (found?.status === 'purged') throw purged(address.key, found.revision.version);
      const suite =
        found && (await this.suites.state(caller.orgId, { ...address, revision: found.revision }));
      const complete = suite === undefined ? null : isComplete(facts, suite);
      const version = found?.revision.version ?? null;

      const testsServed = !!complete && history.mode === 'enabled' && isServed(history, digest);
      const command = { type: 'record', ...address, facts, version, testsServed } as const;
      const { all } = (await changes.decide(evalsAggregate, evalsId(address), command)).after;
      changes.hold(resultsHolder(address, digest), blobs);
      const aged = all.at(-1 - MAX_REPORTS);
      if (aged) changes.releaseSome(resultsHolder(address, aged.digest), Object.values(aged.blobs));

      const { shortfall, ...hold } = await this.settle(write, digest);
      const receipt = { ...address, id: all.length, digest, version, status, complete, ...hold };
      return {
        ...receipt,
        message: `Recorded as result ${all.length}: ${status}. ${outcomeOf(receipt, shortfall)}`,
      };
    });
  }

  dismiss(caller: Caller, key: string, { version, reason }: Dismissal): Promise<SkillReceipt> {
    return this.writes.run(caller, key, 'skill.approve', async (write) => {
      await write.rights.assertMayChange();
      const history = await write.history();
      if (history.versions.length === 0) throw noSuchSkill(key, write.address.scope);
      await write.changes.decide(evalsAggregate, evalsId(history), {
        type: 'dismiss',
        scope: history.scope,
        key: history.key,
        version,
        digest: versionOf(history, version).revision.digest,
        reason: reason ? keepReason(write, reason) : null,
      });
      return receiptOf(write, version);
    });
  }

  /** Brings the hold of these files up to date with their results, which may release them. */
  private async settle(write: SkillWrite, digest: string) {
    const history = await write.history();
    const held = heldOf(history)?.revision;
    if (held?.digest !== digest) return { released: false, heldFor: [], shortfall: undefined };
    const evals = await this.gate.of(write.changes, history, held);
    const { requireApproval } = await this.settings.policyIn(write.changes);
    const { after } = await write.asServer().decide({ type: 'settleEvals', evals, requireApproval });
    const still = heldOf(after)?.revision;
    return { released: !still, heldFor: still ? holdReasonsOf(still) : [], shortfall: evals.shortfall };
  }
}
