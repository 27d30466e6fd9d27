import { Injectable } from '@nestjs/common';
import { ClientFile } from '#libs/infra/client-release';
import { pageOf } from '#libs/infra/platform';
import type {
  CopyState,
  Device,
  DeviceCopy,
  DeviceDetail,
  DeviceListQuery,
  DevicePage,
} from '#libs/shared/contracts';
import { byText, foldCase } from '#libs/shared/kernel';
import {
  can,
  isBound,
  Keys,
  noSuchDevice,
  ownActors,
  type Caller,
  type KnownDevice,
} from '#libs/tenancy/orgs';
import { Assessor, type Summary } from './assessor.js';
import { DeviceDirectory, type ListedDevice } from './device-directory.js';
import { summarise, type AssessedCopy } from './domain/assessment.js';
import { locationsIn } from './domain/places.js';
import { WriteOffs } from './write-offs.js';

const WORST_FIRST: CopyState[] = ['recalled', 'withdrawn', 'outdated', 'missing', 'replaced', 'current'];

/** Whoever may recall in the whole org must see whether a recall has arrived. */
const seesAll = (caller: Caller) => can(caller, 'skill.approve') && !!caller.key && !isBound(caller.key);

const isShownTo = (caller: Caller, { person }: KnownDevice) =>
  seesAll(caller) || ownActors(caller).includes(person.id);

const orderOf = ({ enrolledAt, id }: KnownDevice) => `${enrolledAt} ${id}`;

const isIn = (text: string, { name, person }: KnownDevice) =>
  [name, person.name].some((each) => foldCase(each).includes(foldCase(text)));

function fits(device: ListedDevice, { behind }: Summary, query: DeviceListQuery): boolean {
  const isAwaited = device.state !== 'written_off';
  const isBehind = isAwaited && Object.values(behind).some((count) => count > 0);
  const isOutstanding = isAwaited && behind.recalled > 0;
  return (query.behind ?? isBehind) === isBehind && (query.outstanding ?? isOutstanding) === isOutstanding;
}

const toCopy = ({ of: { name, ...version }, state, served, places, since }: AssessedCopy): DeviceCopy => ({
  ...version,
  state,
  servedVersion: served?.version ?? null,
  places: locationsIn(places),
  since: since === null ? null : new Date(since).toISOString(),
});

@Injectable()
export class DeviceQueries {
  constructor(
    private readonly directory: DeviceDirectory,
    private readonly assessor: Assessor,
    private readonly writeOffs: WriteOffs,
    private readonly client: ClientFile,
    private readonly keys: Keys,
  ) {}

  async list(caller: Caller, query: DeviceListQuery): Promise<DevicePage> {
    const { person, search, state } = query;
    const shown = await this.directory.where(
      caller.head,
      (device) =>
        isShownTo(caller, device) &&
        (!person || device.person.id === person) &&
        (!search || isIn(search, device)),
    );
    const candidates = shown.filter((device) => !state || device.state === state).sort(byText(orderOf));
    // Only these two filters need more than the page's devices assessed.
    const assessesAll = query.behind !== undefined || query.outstanding !== undefined;
    const assessed = assessesAll ? candidates : pageOf(candidates, query, orderOf).items;
    const summaries = await this.assessor.summariesOf(caller, assessed);
    const summaryOf = ({ id }: ListedDevice) => summaries.get(id) ?? summarise([]);
    const found = candidates.filter((device) => fits(device, summaryOf(device), query));
    const { items, nextCursor } = pageOf(found, query, orderOf);
    const describe = await this.describerOf(caller, items);
    return {
      items: items.map((device) => describe(device, summaryOf(device))),
      nextCursor,
      total: found.length,
      seesAll: seesAll(caller),
    };
  }

  async get(caller: Caller, id: string): Promise<DeviceDetail> {
    const [device] = await this.directory.where(
      caller.head,
      (each) => each.id === id && isShownTo(caller, each),
    );
    if (!device) throw noSuchDevice();
    const copies = await this.assessor.copiesOf(caller, device);
    const describe = await this.describerOf(caller, [device]);
    const worstFirst = byText(({ state, key }: DeviceCopy) => `${WORST_FIRST.indexOf(state)} ${key}`);
    return { ...describe(device, summarise(copies)), copies: copies.map(toCopy).sort(worstFirst) };
  }

  private async describerOf({ orgId, head }: Caller, devices: ListedDevice[]) {
    const [offered, actorOf, reasons] = await Promise.all([
      this.client.release(),
      this.keys.actorsAt(head),
      this.writeOffs.reasonsOf(
        orgId,
        devices.flatMap(({ writeOff }) => writeOff ?? []),
      ),
    ]);
    const isOutdated = (version: string, sha256: string | null) =>
      sha256 ? sha256 !== offered.sha256 : version !== offered.version;
    return ({ report, writeOff, ...device }: ListedDevice, summary: Summary): Device => ({
      ...device,
      lastContactAt: report?.contact_at.toISOString() ?? null,
      writtenOff: writeOff
        ? {
            at: writeOff.at,
            by: { id: writeOff.actor, name: actorOf(writeOff.actor)?.name ?? writeOff.actor },
            reason: reasons.get(writeOff.reason)?.text ?? null,
          }
        : null,
      agents: report?.agents ?? [],
      platform: report?.platform ?? null,
      client: report
        ? {
            version: report.client_version,
            outdated: isOutdated(report.client_version, report.client_sha256),
          }
        : null,
      spool: report ? { waiting: report.spool_waiting, dropped: report.spool_dropped } : null,
      ...summary,
    });
  }
}
