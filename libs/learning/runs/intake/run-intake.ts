import { randomUUID } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { Receipt, Run, RunResult, RunsReceipt } from '#libs/shared/contracts';
import { agentHolder, sha256 } from '#libs/shared/kernel';
import { labelOf } from '#libs/formats/audit';
import { Quotas } from '#libs/tenancy/limits';
import { OrgSettings, inScopesOf, resolveView, subjectOf, type Caller, type View } from '#libs/tenancy/orgs';
import { Clock, Redactor } from '#libs/infra/platform';
import type { UseOfFiles } from '#libs/library/skills';
import { hookLoadsOf } from '#libs/library/usage';
import { agentOf, ownerOf } from '../domain/document.js';
import { clockErrorOf, onServerClock, timeOfLoad } from '../domain/reporter-clock.js';
import { recordOf, type RunRecord } from '../domain/run-record.js';
import { keptAfter } from '../domain/window.js';
import { LateUses } from './late-uses.js';
import { RunObservers, type ArrivingRun } from './run-observers.js';
import { RunReviser } from './run-reviser.js';
import { RunWriter, type RunToStore } from './run-writer.js';
import { countedVersions, UsedVersions, type VersionFinder } from './used-versions.js';

/** After this long with one report, other requests get their turn. */
const TURN_MS = 10;

function viewFor({ key, view }: Caller, { project }: Run): View {
  return project ? inScopesOf(view, resolveView(key ?? view, { project, profile: view.profile })) : view;
}

/** A request that is repeated under one Idempotency-Key gives its runs the same ids. */
function newId({ idempotency }: Caller, index: number): string {
  return idempotency ? sha256(`${idempotency.key} ${idempotency.requestDigest} ${index}`) : randomUUID();
}

/** As they are stored, with no secret in them. */
const labelsOf = ({ person, agentId }: Run) => ({
  person: labelOf(person) || undefined,
  agentId: labelOf(agentId) || undefined,
});

function textOf({ document, heldSecret }: RunRecord): RunResult['text'] {
  if (!document) return 'off';
  return heldSecret ? 'withheld' : 'kept';
}

interface ReportOptions {
  /** The reporter's clock. */
  sentAt?: string | undefined;
  /** Who made the runs, if the request that showed it is over. */
  subject?: string | undefined;
}

interface Received extends RunToStore {
  /** The files that its agent had from a disk, where a recall cannot stop it. */
  copies: UseOfFiles[];
  arriving: ArrivingRun;
}

function withUses(caller: Caller, record: RunRecord, arriving: ArrivingRun, now: number): Received {
  const timed = arriving.used.map((each) => ({
    ...each,
    at: timeOfLoad(each.skill.loadedAt, record.finishedAt, keptAfter(now)),
  }));
  const loads = timed.flatMap(({ skill, version, at }) => (skill.loadedAt && version ? { version, at } : []));
  const copies = timed.flatMap(({ skill, version, at }) => {
    const digest = skill.digest ?? (skill.loadedAt && version?.digest);
    return digest ? { digest, at, version: version?.digest === digest ? version : undefined } : [];
  });
  return Object.assign(record, { loads: hookLoadsOf(caller, record.id, loads), copies, arriving });
}

/** The one way in for runs. */
@Injectable()
export class RunIntake {
  constructor(
    private readonly writer: RunWriter,
    private readonly reviser: RunReviser,
    private readonly usedVersions: UsedVersions,
    private readonly lateUses: LateUses,
    private readonly observers: RunObservers,
    private readonly settings: OrgSettings,
    private readonly clock: Clock,
    private readonly redactor: Redactor,
    private readonly quotas: Quotas,
  ) {}

  /** As `report`, within the org's quota. A turn or an automation that has begun is recorded whatever is left. */
  accept(caller: Caller, runs: Run[], sentAt?: string): Promise<RunsReceipt> {
    return this.quotas.spend(caller.head, 'runsPerDay', runs.length, () =>
      this.report(caller, runs, { sentAt }),
    );
  }

  /** Stores all of the runs or none, and resolves once they are durable. */
  async report(caller: Caller, runs: Run[], options: ReportOptions = {}): Promise<RunsReceipt> {
    const now = this.clock.now().getTime();
    const records = await this.receive(caller, runs, options, now);
    const recent = records.filter(({ finishedAt }) => finishedAt > keptAfter(now));
    const arriving = recent.map((record) => record.arriving);
    for (const observer of this.observers.all) await observer.observe(caller, arriving, now);
    const statuses = await this.store(caller, recent);

    const counts = { recorded: 0, revised: 0, duplicate: 0, expired: 0 };
    const items = records.map((record): RunResult => {
      const status = statuses.get(record) ?? 'expired';
      counts[status]++;
      return { id: record.id, status, text: textOf(record) };
    });
    const { recorded, revised, duplicate: duplicates, expired } = counts;
    return { recorded, revised, duplicates, expired, items, position: caller.head.position };
  }

  /** For runs that have not ended. A use after a recall should not wait for that to raise its alert. */
  async noteRunning(caller: Caller, runs: Run[], sentAt?: string): Promise<Receipt> {
    await this.receive(caller, runs, { sentAt }, this.clock.now().getTime());
    return { position: caller.head.position };
  }

  private async store(caller: Caller, runs: RunToStore[]): Promise<Map<RunRecord, RunResult['status']>> {
    const areNew = await this.writer.write(caller.orgId, runs);
    const statuses = new Map<RunRecord, RunResult['status']>(
      runs.map((run, index) => [run, areNew[index] ? 'recorded' : 'duplicate']),
    );
    const repeats = runs.filter(({ mayRevise }, index) => mayRevise && !areNew[index]);
    const results = await this.reviser.revise(caller.orgId, ownerOf(caller), repeats);
    for (const [index, run] of repeats.entries())
      if (results[index] === 'revised') statuses.set(run, 'revised');
    return statuses;
  }

  private async receive(
    caller: Caller,
    runs: Run[],
    { sentAt, subject }: ReportOptions,
    now: number,
  ): Promise<Received[]> {
    const clockError = clockErrorOf(sentAt, now);
    const timed = runs.map((run) => onServerClock(run, clockError, now));
    const records = await this.recordsOf(caller, timed, now, subject);
    await this.lateUses.raiseFor(caller, records);
    return records;
  }

  private async recordsOf(caller: Caller, runs: Run[], now: number, known?: string): Promise<Received[]> {
    // The server reports an automation's runs without a key, as the agent that it names.
    const callerSubject = known ?? subjectOf(caller) ?? agentHolder(caller.agentId);
    const features = await this.settings.features(caller);
    const records: Received[] = [];
    const keepsText = features.isOn('session_search');
    let turnBegan = performance.now();
    let findVersions: VersionFinder | undefined;
    for (const [index, run] of runs.entries()) {
      if (performance.now() - turnBegan > TURN_MS) {
        await nextTurn();
        turnBegan = performance.now();
      }
      const view = viewFor(caller, run);
      const { project, profile, scopes } = view;
      const subject = known ?? subjectOf(caller, labelsOf(run));
      if (run.skills?.length) findVersions ??= await this.usedVersions.finderFor(caller, runs, now);
      const used = run.skills && findVersions ? await findVersions(run, { project, scopes }) : [];
      const person = caller.person ?? (run.person || caller.namedPerson);
      const record = recordOf(person ? { ...run, person } : run, {
        id: run.id ?? newId(caller, index),
        now,
        provenAgentId: caller.key ? (caller.key.agentId ?? undefined) : caller.agentId,
        defaultAgentId: agentOf(caller),
        owner: ownerOf(caller),
        subject: subject ?? callerSubject,
        callerSubject,
        teams: caller.view.teams,
        project,
        profile,
        versions: countedVersions(used),
        keepsText,
        heldSecret:
          keepsText &&
          (!!run.heldSecret ||
            (await this.redactor.holdsSecret(caller.orgId, run.prompt, run.answer, run.task))),
        routes: features.isOn('routing_feedback'),
      });
      const { id, finishedAt, durationMs } = record;
      const startedAt = finishedAt - (durationMs ?? 0);
      const arriving = { id, startedAt, finishedAt, subject, view, prompt: run.prompt, used };
      records.push(withUses(caller, record, arriving, now));
    }
    return records;
  }
}
