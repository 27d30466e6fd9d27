import { extend, Feature } from '#libs/infra/platform';
import { adminAggregate, AdminLog } from './admin-log.js';
import { Aggregates } from './aggregate.js';
import { AppendMetrics } from './append/append-metrics.js';
import { Appender } from './append/appender.js';
import { BatchWriter } from './append/batch-writer.js';
import { Arrivals } from './arrivals.js';
import { BlobChunks } from './blob-chunks.js';
import { Blobs } from './blobs.js';
import { CatalogVerifier } from './catalog-verifier.js';
import { Catalog } from './catalog.js';
import { ChainVerifier } from './chain-verifier.js';
import { Checkpoints } from './checkpoints.js';
import { EventLog } from './event-log.js';
import { CommandChecks, EventStore } from './event-store.js';
import { Heads } from './heads.js';
import { IdempotencyStore } from './idempotency-store.js';
import { PendingOrgs } from './jobs/pending-orgs.js';
import { ProjectionWorker } from './jobs/projection-worker.js';
import { ResponseExpiry } from './jobs/response-expiry.js';
import { Projections } from './projections/projections.js';
import { Projector } from './projections/projector.js';
import { Resealing, SealedStores } from './resealing.js';
import { Streams } from './streams.js';

@Feature({
  providers: [
    AdminLog,
    Aggregates,
    Appender,
    AppendMetrics,
    Arrivals,
    BatchWriter,
    BlobChunks,
    Blobs,
    Catalog,
    CatalogVerifier,
    ChainVerifier,
    Checkpoints,
    CommandChecks,
    EventLog,
    EventStore,
    Heads,
    IdempotencyStore,
    PendingOrgs,
    Projections,
    ProjectionWorker,
    Projector,
    Resealing,
    ResponseExpiry,
    SealedStores,
    Streams,
    extend(Aggregates, adminAggregate),
  ],
})
export class EventStoreModule {}
