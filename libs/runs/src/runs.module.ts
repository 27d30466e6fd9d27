import { Module } from '@nestjs/common';
import { ErasureSteps } from './erasure-steps.js';
import { RunIntake } from './intake/run-intake.js';
import { RunLog } from './run-log.js';

@Module({ providers: [ErasureSteps, RunIntake, RunLog], exports: [ErasureSteps, RunIntake, RunLog] })
export class RunsModule {}

@Module({})
export class RunsWorkerModule {}
