import { Module } from '@nestjs/common';
import { ProjectionWorkerModule } from '#libs/event-store';

/** What a process adds to the features when it does background work. */
@Module({ imports: [ProjectionWorkerModule] })
export class WorkerModule {}
