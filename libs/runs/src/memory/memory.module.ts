import { Module } from '@nestjs/common';

@Module({})
export class MemoryModule {}

@Module({})
export class MemoryWorkerModule {}
