import { Module } from '@nestjs/common';

@Module({})
export class FollowsModule {}

@Module({})
export class FollowsWorkerModule {}
