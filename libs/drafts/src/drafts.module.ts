import { Module } from '@nestjs/common';

@Module({})
export class DraftsModule {}

@Module({})
export class DraftsWorkerModule {}
