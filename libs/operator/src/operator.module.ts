import { Module } from '@nestjs/common';
import { EventStoreModule } from '#libs/event-store';
import { Installation } from './installation.js';
import { OperatorController } from './operator.controller.js';

@Module({
  imports: [EventStoreModule],
  controllers: [OperatorController],
  providers: [Installation],
  exports: [Installation],
})
export class OperatorModule {}
