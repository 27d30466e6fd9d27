import { Module } from '@nestjs/common';
import { EventStoreModule } from '#libs/event-store';
import { SignInModule } from '#libs/sign-in';
import { Installation } from './installation.js';
import { KeyRotation } from './key-rotation.js';
import { OperatorController } from './operator.controller.js';
import { SecretKeyController } from './secret-key.controller.js';

@Module({
  imports: [EventStoreModule, SignInModule],
  controllers: [OperatorController, SecretKeyController],
  providers: [Installation, KeyRotation],
  exports: [Installation],
})
export class OperatorModule {}
