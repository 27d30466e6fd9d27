import { Module } from '@nestjs/common';
import { Exposure } from './exposure.js';
import { LoadCounts } from './load-counts.js';
import { UsageExpiry } from './usage-expiry.js';
import { UsageRecorder } from './usage-recorder.js';
import { UseCounts } from './use-counts.js';

@Module({
  providers: [Exposure, LoadCounts, UsageRecorder, UseCounts],
  exports: [Exposure, LoadCounts, UsageRecorder, UseCounts],
})
export class UsageModule {}

@Module({ providers: [UsageExpiry] })
export class UsageWorkerModule {}
