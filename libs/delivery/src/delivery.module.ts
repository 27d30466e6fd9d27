import { Module } from '@nestjs/common';

@Module({})
export class DeliveryModule {}

@Module({})
export class DeliveryWorkerModule {}
