import { Module } from '@nestjs/common';

@Module({})
export class CurationModule {}

@Module({})
export class CurationWorkerModule {}
