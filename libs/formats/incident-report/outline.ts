import {
  countHolders,
  describeGap,
  describePlaces,
  devicesHold,
  holderStatus,
  MAX_HOLDERS,
  MAX_INCIDENT_USES,
  type DevicePerson,
  type IncidentEntry,
  type IncidentReport,
  type IncidentStep,
  type VersionAddress,
} from '#libs/shared/contracts';

export interface OutlineTable {
  title: string;
  /** Stands in place of a table without rows. */
  empty: string;
  headers: string[];
  rows: string[][];
}

/** What a report says, in plain text that each medium must escape in its own way. */
export interface Outline {
  title: string;
  conclusion: string;
  /** Why the report may not tell everything. */
  caveats: string[];
  facts: [label: string, value: string][];
  tables: OutlineTable[];
}

const SHORT_ID = /^((?:\w+:)?[0-9a-f]{8})-/;

/** In UTC, so that every reader of the file sees the same. */
const time = (at: string | null) => at?.replace('T', ' ').replace(/(\.\d+)?Z$/, 'Z') ?? '';

/** Names need not be unique, so the start of the id goes with one. */
const named = ({ id, name }: DevicePerson) =>
  id === name ? id : `${name} (${SHORT_ID.exec(id)?.[1] ?? id})`;

const versionName = ({ key, version, scope }: VersionAddress) =>
  `${key} v${version}${scope === 'global' ? '' : ` in ${scope}`}`;

function whatHappened({ summary, reason, uses }: IncidentEntry): string {
  const last = uses && uses.count > 1 && `Last at ${time(uses.lastAt)}.`;
  return [summary, last, reason && `Reason: ${reason}`].filter(Boolean).join(' ');
}

function conclusionOf({ recalledAt, outstanding, holders }: IncidentReport): string {
  const { writtenOff } = countHolders(holders);
  return [
    recalledAt ? `Recalled at ${time(recalledAt)}.` : 'These files are not recalled.',
    `${devicesHold(outstanding)} a copy${writtenOff > 0 ? `, apart from ${writtenOff} written off` : ''}.`,
  ].join(' ');
}

function caveatsOf({ gaps, truncated, holders }: IncidentReport): string[] {
  return [
    ...gaps.map((gap) => `Fetches and loads may be missing. ${describeGap(gap, time)}`),
    ...(truncated
      ? [`Only ${MAX_INCIDENT_USES} fetches and loads are listed. The version's exposure has them all.`]
      : []),
    ...(holders.length >= MAX_HOLDERS ? [`Only the first ${MAX_HOLDERS} devices are listed.`] : []),
  ];
}

function factsOf(report: IncidentReport): Outline['facts'] {
  const { org, digest, status, source, trust, versions, timeline, generatedAt, generatedBy, head } = report;
  const actors = (kind: IncidentStep) => [
    ...new Set(timeline.filter((entry) => entry.kind === kind).map(({ actor }) => named(actor))),
  ];
  const released = actors('released').length > 0 ? 'Nobody: it was released without an approval' : 'Nobody';
  return [
    ['Org', org.slug],
    ['Digest', digest],
    ['Status', status],
    ['Source', `${source} (${trust})`],
    ['Versions with these files', versions.map(versionName).join(', ')],
    ['Written by', actors('written').join(', ')],
    ['Approved by', actors('approved').join(', ') || released],
    ['Recalled by', actors('recalled').join(', ') || 'Nobody'],
    ['Used after the recall by', actors('used_after_recall').join(', ') || 'Nobody on record'],
    ['Report made', `${time(generatedAt)} by ${named(generatedBy)}`],
    ["The log's head", `event ${head.position}, hash ${head.hash}`],
  ];
}

export function outlineOf(report: IncidentReport): Outline {
  const isShared = report.versions.length > 1;
  const devices = {
    title: 'Devices',
    empty: 'No device has reported a copy.',
    headers: ['Person', 'Device', 'Where', 'Status', 'Held since', 'Removed', 'Last contact'],
    rows: report.holders.map((holder) => [
      named(holder.person),
      named({ id: holder.deviceId, name: holder.name }),
      describePlaces(holder.places),
      holderStatus(holder),
      time(holder.since),
      time(holder.removedAt),
      time(holder.lastContactAt),
    ]),
  };
  const timeline = {
    title: 'Timeline',
    empty: 'Nothing is on record.',
    headers: ['Time', 'Step', 'Who', 'Device', 'Event', 'What happened'],
    rows: report.timeline.map((entry) => [
      time(entry.at),
      entry.kind.replaceAll('_', ' '),
      named(entry.actor),
      entry.device ? named(entry.device) : '',
      String(entry.event?.position ?? ''),
      (isShared ? `${versionName(entry)}: ` : '') + whatHappened(entry),
    ]),
  };
  return {
    title: `Incident report: ${versionName(report)}`,
    conclusion: conclusionOf(report),
    caveats: caveatsOf(report),
    facts: factsOf(report),
    tables: [devices, timeline],
  };
}
