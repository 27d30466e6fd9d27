import { Module } from '@nestjs/common';

@Module({})
export class RunnersModule {}

@Module({})
export class RunnersWorkerModule {}
