import { Injectable } from '@nestjs/common';
import type { Head } from '#libs/infra/event-store';
import { Clock } from '#libs/infra/platform';
import { SILENT_AFTER_DAYS, type DeviceStatus } from '#libs/shared/contracts';
import { DAY_MS } from '#libs/shared/kernel';
import { Devices, type KnownDevice } from '#libs/tenancy/orgs';
import type { WriteOff } from './domain/write-off.js';
import { HoldingsStore, type LastReport } from './holdings-store.js';
import { WriteOffs } from './write-offs.js';

export interface ListedDevice extends KnownDevice {
  state: DeviceStatus;
  report: LastReport | undefined;
  writeOff: WriteOff | undefined;
}

/** Joins what the log says of devices with their last reports. It checks no permission. */
@Injectable()
export class DeviceDirectory {
  constructor(
    private readonly devices: Devices,
    private readonly writeOffs: WriteOffs,
    private readonly store: HoldingsStore,
    private readonly clock: Clock,
  ) {}

  async where(head: Head, isWanted: (device: KnownDevice) => boolean): Promise<ListedDevice[]> {
    const wanted = [...(await this.devices.at(head)).values()].filter(isWanted);
    if (wanted.length === 0) return [];
    const ids = wanted.map(({ id }) => id);
    const [reports, writeOffs] = await Promise.all([
      this.store.lastReports(head.orgId, ids),
      this.writeOffs.at(head),
    ]);
    const silentBefore = this.clock.now().getTime() - SILENT_AFTER_DAYS * DAY_MS;
    return wanted.map((device) => {
      const [report, writeOff] = [reports.get(device.id), writeOffs.get(device.id)];
      const isSilent = (report?.contact_at.getTime() ?? Date.parse(device.enrolledAt)) < silentBefore;
      const state = writeOff ? 'written_off' : device.ended ? 'ended' : isSilent ? 'silent' : 'active';
      return { ...device, state, report, writeOff };
    });
  }
}
