import { Module } from '@nestjs/common';

@Module({})
export class WebhooksModule {}

@Module({})
export class WebhooksWorkerModule {}
