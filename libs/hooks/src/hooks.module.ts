import { Module } from '@nestjs/common';

@Module({})
export class HooksModule {}

@Module({})
export class HooksWorkerModule {}
