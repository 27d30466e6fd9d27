import { Module } from '@nestjs/common';

@Module({})
export class OutcomesModule {}

@Module({})
export class OutcomesWorkerModule {}
