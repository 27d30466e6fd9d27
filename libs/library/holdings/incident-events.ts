import { Injectable } from '@nestjs/common';
import { Blobs, EventLog, streamName, type Reason, type RecordedEvent } from '#libs/infra/event-store';
import {
  describeSetup,
  evalsStream,
  holdReasonsOf,
  recallAggregate,
  recallAlertAggregate,
  streamOf,
  VERSION_EVENT_TYPES,
  versionEventOf,
  type AlertEvent,
  type RecallEvent,
  type ResultEvent,
  type SkillEvent,
  type SkillHistory,
} from '#libs/library/skills';
import type { DevicePerson, ExactVersion, IncidentEntry, IncidentStep } from '#libs/shared/contracts';
import { Devices, Keys, OrgSettings, type Caller } from '#libs/tenancy/orgs';
import { writeOffAggregate } from './aggregates.js';
import { entryOf, titleOf } from './domain/timeline.js';
import type { WriteOffEvent } from './domain/write-off.js';
import type { Holding } from './holder-queries.js';

type OfFiles = RecallEvent | AlertEvent | WriteOffEvent;
type OfEvals = Extract<ResultEvent | SkillEvent, { type: 'SkillEvalRecorded' | 'SkillEvalsOverridden' }>;

/** What one event adds to a timeline, before names and reasons are looked up. */
interface Step {
  kind: IncidentStep;
  summary: string;
  /** Default: the version that the report is about. */
  of?: ExactVersion;
  /** Default: the event's own, as is `at`. */
  actor?: string | undefined;
  at?: string;
  deviceId?: string | null;
  /** A blob. */
  reason?: string | null;
}

export interface Subject {
  version: ExactVersion;
  /** The skills that have had its files, and that the caller may read. */
  skills: SkillHistory[];
  holdings: Holding[];
}

const OUTCOMES = {
  approved: 'Approved',
  rejected: 'Rejected',
  replaced: 'Uploaded a newer version in place of',
  blocked: 'A rescan blocked',
  purged: 'Purged the files of',
} as const;

/** `isFirst`: no earlier event has told of the version. */
function stepsOfVersion(
  recorded: RecordedEvent<SkillEvent>,
  history: SkillHistory,
  isFirst: boolean,
): Step[] {
  const { event } = recorded;
  const kind = versionEventOf(event, recorded, history);
  if (!kind || kind === 'recalled' || !('version' in event && 'digest' in event)) return [];
  const of = { scope: event.scope, key: event.key, version: event.version, digest: event.digest };
  const title = titleOf(of);
  if (event.type === 'SkillHeld') {
    const summary = `Wrote ${title} (${event.operation}). It was held for review: ${holdReasonsOf(event).join(', ')}.`;
    return [{ kind: 'written', of, summary }];
  }
  if (event.type === 'SkillInstalled') {
    const { waiver, trust, verdict, operation } = event;
    const summary = waiver
      ? `Waived the finding of the rule ${waiver.rule}, which released ${title}.`
      : `The org's policy released ${title} with no reviewer's decision on it: its source had the label ${trust}, and its audit's verdict was ${verdict}.`;
    const written: Step[] = isFirst
      ? [{ kind: 'written', of, summary: `Wrote ${title} (${operation}).` }]
      : [];
    return [...written, { kind: 'released', of, summary, actor: waiver?.by ?? 'system' }];
  }
  if (kind === 'submitted' || kind === 'released') return [];
  return [
    { kind, of, summary: `${OUTCOMES[kind]} ${title}.`, reason: 'reason' in event ? event.reason : null },
  ];
}

function stepOfEvals(event: OfEvals, reported: ExactVersion): Step {
  const { scope, key, version, digest } = event;
  // A result that came before the upload names no version.
  const of = version === null ? reported : { scope, key, version, digest };
  const title = titleOf(of);
  if (event.type === 'SkillEvalsOverridden')
    return {
      kind: 'evals_overridden',
      of,
      summary: `Let ${title} through without passing evals.`,
      reason: event.reason,
    };
  return {
    kind: 'evaluated',
    of,
    summary: `Ran the evals of ${title} with ${describeSetup(event)}: ${event.status}.`,
  };
}

function stepOfFiles(event: OfFiles, { version, skills }: Subject): Step {
  const title = titleOf(version);
  if (event.type === 'DeviceWrittenOff') {
    const { deviceId, reason } = event;
    return { kind: 'written_off', summary: `Wrote off a device that held ${title}.`, deviceId, reason };
  }
  if (event.type === 'SkillUsedAfterRecall') {
    const { deviceId, usedAt: at } = event;
    return { kind: 'used_after_recall', summary: `Used ${title} after its recall.`, deviceId, at };
  }
  // It may have been given under a key that the caller must not learn about.
  const isOpen = skills.some(({ scope, key }) => scope === event.scope && key === event.key);
  const reason = isOpen ? event.reason : null;
  switch (event.type) {
    case 'DigestRecalled':
      return { kind: 'recalled', summary: `Recalled the files of ${title} in the whole org.`, reason };
    case 'RecallLifted':
      return { kind: 'recall_lifted', summary: `Lifted the recall of ${title}.`, reason };
    case 'SkillAlertDismissed':
      return { kind: 'alert_dismissed', summary: `Dismissed the alert for ${title}.`, reason };
  }
}

/** The part of an incident report that the log proves. */
@Injectable()
export class IncidentEvents {
  constructor(
    private readonly log: EventLog,
    private readonly blobs: Blobs,
    private readonly keys: Keys,
    private readonly devices: Devices,
    private readonly settings: OrgSettings,
  ) {}

  /** In the order of the log. */
  async of({ orgId, head }: Caller, subject: Subject): Promise<IncidentEntry[]> {
    const steps = [
      ...(await this.ofVersions(orgId, subject, head.position)),
      ...(await this.ofEvals(orgId, subject, head.position)),
      ...(await this.ofFiles(orgId, subject, head.position)),
    ].sort((one, other) => one.recorded.position - other.recorded.position);
    const [actorOf, devices, reasons] = await Promise.all([
      this.keys.actorsAt(head),
      this.devices.stored(head),
      this.blobs.readJson<Reason>(
        orgId,
        steps.flatMap(({ reason }) => reason ?? []),
      ),
    ]);
    const personOf = (id: string): DevicePerson => ({ id, name: actorOf(id)?.name ?? id });
    const entries = steps.map(({ recorded, kind, summary, of, actor, at, deviceId, reason }) =>
      entryOf(kind, of ?? subject.version, {
        at: at ?? recorded.at,
        actor: personOf(actor ?? recorded.actor),
        summary,
        device: deviceId ? { id: deviceId, name: devices.get(deviceId)?.name ?? deviceId } : null,
        reason: reasons.get(reason ?? '')?.text ?? null,
        event: { position: recorded.position, hash: recorded.hash },
      }),
    );
    for (const entry of entries) {
      if (!entry.event || (entry.kind !== 'approved' && entry.kind !== 'released')) continue;
      const { requireApproval, requireEvals, fourEyes, agentWrites } = await this.settings.policyAsOf(
        orgId,
        entry.event.position,
      );
      entry.policy = { requireApproval, requireEvals, fourEyes, agentWrites };
    }
    return entries;
  }

  private async ofVersions(orgId: string, { version, skills }: Subject, upTo: number) {
    const histories = new Map(skills.map((history) => [streamOf(history), history]));
    const filter = {
      streams: [...histories.keys()],
      types: VERSION_EVENT_TYPES,
      digests: [version.digest],
      upTo,
    };
    const told = new Set<string>();
    const steps = [];
    for await (const recorded of this.log.matching<SkillEvent>(orgId, filter)) {
      const { event, stream } = recorded;
      const history = histories.get(stream);
      if (!history || !('version' in event && 'digest' in event) || event.digest !== version.digest) continue;
      const id = `${stream} ${event.version}`;
      steps.push(...stepsOfVersion(recorded, history, !told.has(id)).map((step) => ({ ...step, recorded })));
      told.add(id);
    }
    return steps;
  }

  private async ofEvals(orgId: string, { version, skills }: Subject, upTo: number) {
    const filter = {
      streams: skills.flatMap((history) => [streamOf(history), evalsStream(history)]),
      types: ['SkillEvalRecorded', 'SkillEvalsOverridden'],
      digests: [version.digest],
      upTo,
    };
    const steps = [];
    for await (const recorded of this.log.matching<OfEvals>(orgId, filter))
      if (recorded.event.digest === version.digest)
        steps.push({ ...stepOfEvals(recorded.event, version), recorded });
    return steps;
  }

  private async ofFiles(orgId: string, subject: Subject, upTo: number) {
    const lost = subject.holdings.filter(
      ({ device: { writeOff }, removedAt }) =>
        writeOff && (!removedAt || removedAt.toISOString() > writeOff.at),
    );
    const streams = [
      ...[recallAggregate, recallAlertAggregate].map((kind) => streamName(kind, subject.version.digest)),
      ...lost.map(({ deviceId }) => streamName(writeOffAggregate, deviceId)),
    ];
    const steps = [];
    for await (const recorded of this.log.matching<OfFiles>(orgId, { streams, upTo }))
      steps.push({ ...stepOfFiles(recorded.event, subject), recorded });
    return steps;
  }
}
