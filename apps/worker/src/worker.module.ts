import { Module } from '@nestjs/common';
import { ProjectionWorkerModule } from '#libs/event-store';
import { HiveWorkerModule } from '#libs/hive';
import { UsageWorkerModule } from '#libs/usage';

/** What a process adds to the features when it does background work. */
@Module({ imports: [ProjectionWorkerModule, UsageWorkerModule, HiveWorkerModule] })
export class WorkerModule {}
