import {
  AGENT_NAMES,
  behindCounts,
  describePlaces,
  describeState,
  type Device,
  type DeviceDetail,
  type DevicePage,
} from '#libs/shared/contracts';
import type { Style } from '../terminal/style.js';
import { count, inScope, shortTime, toneOf } from './words.js';

const stateOf = ({ state }: Device) => state.replace('_', ' ');

const behindOf = ({ behind }: Device) =>
  behindCounts(behind)
    .map((each) => `${each.count} ${each.state}`)
    .join(', ');

const clientOf = ({ client }: Device) => client && client.version + (client.outdated ? ' (outdated)' : '');

export function deviceListView({ items, seesAll }: DevicePage, isFiltered: boolean, style: Style): string[] {
  const none = isFiltered ? 'No device matches.' : 'No devices. Set one up with "skillhive setup <url>".';
  return [
    ...style.tableOr(none, items, [
      { title: 'person', cell: ({ person }) => person.name, cut: 'end' },
      { title: 'device', cell: ({ name }) => name, cut: 'end' },
      { title: 'state', cell: stateOf, paint: ({ state }) => toneOf(state, style) },
      { title: 'agents', cell: ({ agents }) => agents.join(','), cut: 'end' },
      { title: 'last contact', cell: ({ lastContactAt }) => shortTime(lastContactAt) || 'never' },
      {
        title: 'behind',
        cell: behindOf,
        paint: ({ behind }) => (behind.recalled > 0 ? style.red : style.yellow),
        cut: 'end',
      },
      { title: 'client', cell: clientOf, cut: 'start' },
      { title: 'id', cell: ({ id }) => id, paint: () => style.dim },
    ]),
    ...(seesAll ? [] : [style.dim('Only your own devices are listed.')]),
  ];
}

export function deviceView(device: DeviceDetail, style: Style): string[] {
  const { id, name, person, agents, platform, enrolledAt, lastContactAt, spool, copies } = device;
  const why = describeState(device);
  return [
    ...style.fields([
      ['Device', name],
      ['Id', id],
      ['Person', person.name],
      ['State', toneOf(device.state, style)(stateOf(device)) + (why ? `. ${why}` : '')],
      ['Agents', agents.map((agent) => AGENT_NAMES[agent]).join(', ')],
      ['Platform', platform],
      ['Client', clientOf(device)],
      ['Set up', shortTime(enrolledAt)],
      ['Last contact', shortTime(lastContactAt) || 'never'],
      ['Waiting', spool?.waiting ? count(spool.waiting, 'run') : null],
      ['Dropped', spool?.dropped ? `${count(spool.dropped, 'run')}, as its spool was full` : null],
      ['Behind', behindOf(device)],
    ]),
    ...style.section(
      'Skills',
      style.indented().tableOr('None.', copies, [
        { title: 'skill', cell: ({ key, version, scope }) => `${key} v${version}${inScope(scope)}` },
        { title: 'state', cell: ({ state }) => state, paint: ({ state }) => toneOf(state, style) },
        {
          title: 'served',
          cell: ({ version, servedVersion }) =>
            servedVersion && servedVersion !== version ? `v${servedVersion}` : '',
        },
        { title: 'where', cell: ({ places }) => describePlaces(places), cut: 'end' },
        { title: 'since', cell: ({ since }) => shortTime(since) },
      ]),
    ),
  ];
}
