import { Aggregates } from '#libs/infra/event-store';
import { extend, Feature } from '#libs/infra/platform';
import { writeOffAggregate } from './aggregates.js';
import { Assessor } from './assessor.js';
import { DeviceDirectory } from './device-directory.js';
import { DeviceFetches } from './device-fetches.js';
import { DeviceQueries } from './device-queries.js';
import { DeviceReports } from './device-reports.js';
import { Exposures } from './exposures.js';
import { HolderQueries } from './holder-queries.js';
import { HoldingsStore } from './holdings-store.js';
import { DeviceGuard } from './http/device-guard.js';
import { DevicesController } from './http/devices.controller.js';
import { ExposureController } from './http/exposure.controller.js';
import { IncidentEvents } from './incident-events.js';
import { Incidents } from './incidents.js';
import { RemovalExpiry } from './jobs/removal-expiry.js';
import { WriteOffs } from './write-offs.js';

@Feature({
  controllers: [DevicesController, ExposureController],
  providers: [
    Assessor,
    DeviceDirectory,
    DeviceFetches,
    DeviceGuard,
    DeviceQueries,
    DeviceReports,
    Exposures,
    HolderQueries,
    HoldingsStore,
    IncidentEvents,
    Incidents,
    RemovalExpiry,
    WriteOffs,
    extend(Aggregates, writeOffAggregate),
  ],
})
export class HoldingsModule {}
