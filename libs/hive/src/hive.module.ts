import { Module } from '@nestjs/common';

@Module({})
export class HiveModule {}

@Module({})
export class HiveWorkerModule {}
