import { Module } from '@nestjs/common';
import { Exposure } from './exposure.js';
import { UsageExpiry } from './usage-expiry.js';
import { UsageRecorder } from './usage-recorder.js';

@Module({ providers: [Exposure, UsageRecorder], exports: [Exposure, UsageRecorder] })
export class UsageModule {}

@Module({ providers: [UsageExpiry] })
export class UsageWorkerModule {}
