import {
  countHolders,
  describeGap,
  describePlaces,
  devicesHold,
  holderStatus,
  UNKNOWN_VERSION,
  type ExposurePage,
  type Holder,
  type Holders,
} from '#libs/shared/contracts';
import type { Style } from '../terminal/style.js';
import { count, inScope, shortTime } from './words.js';

/** Names need not be unique, so the start of the id goes with one. */
const agentOf = ({ agentId, name }: { agentId: string; name?: string }) =>
  name ? `${name} (${agentId.replace(/-.*/, '')})` : agentId;

export function useLines({ items, downloads, gaps }: ExposurePage, style: Style): string[] {
  const tableOf = (rows: (Omit<ExposurePage['items'][number], 'loads'> & { times: number })[]) =>
    style.tableOr(gaps.length > 0 ? 'Nobody that is on record.' : 'Nobody.', rows, [
      { title: 'agent', cell: agentOf },
      {
        title: 'skill',
        cell: ({ key, version, scope }) =>
          `${key} ${version === UNKNOWN_VERSION ? '(version unknown)' : `v${version}`}${inScope(scope)}`,
        cut: 'end',
      },
      { title: 'times', cell: ({ times }) => String(times) },
      { title: 'through', cell: ({ channels }) => channels.join(','), cut: 'end' },
      { title: 'last', cell: ({ lastAt }) => shortTime(lastAt) },
    ]);
  return [
    ...style.section('Loaded by', tableOf(items.map((row) => ({ ...row, times: row.loads })))),
    ...style.section('Downloaded by', tableOf(downloads.map((row) => ({ ...row, times: row.downloads })))),
    ...style.section(
      'These lists may be incomplete',
      gaps.map((gap) => describeGap(gap, shortTime)),
    ),
  ];
}

export function holderTable(holders: Holder[], style: Style): string[] {
  const table = style.indented().table(
    holders.filter(({ removedAt }) => !removedAt),
    [
      { title: 'person', cell: ({ person }) => person.name, cut: 'end' },
      { title: 'device', cell: ({ name }) => name, cut: 'end' },
      { title: 'version', cell: ({ version }) => `v${version}` },
      { title: 'where', cell: ({ places }) => describePlaces(places), cut: 'end' },
      { title: 'status', cell: holderStatus },
      { title: 'last contact', cell: ({ lastContactAt }) => shortTime(lastContactAt) },
      { title: 'id', cell: ({ deviceId }) => deviceId, paint: () => style.dim },
    ],
  );
  return style.section('Held on', table);
}

/** The devices that have a copy, and last the count, which is what a reader looks for. */
export function holderLines({ holders, outstanding }: Holders, style: Style): string[] {
  const { removed, writtenOff } = countHolders(holders);
  const summary = [
    (outstanding > 0 ? style.yellow : style.green)(`${devicesHold(outstanding)} it.`),
    removed > 0 && `Removed from ${count(removed, 'device')}.`,
    writtenOff > 0 && `Not counted: ${count(writtenOff, 'device')} written off.`,
  ];
  return [...holderTable(holders, style), '', summary.filter(Boolean).join(' ')];
}
