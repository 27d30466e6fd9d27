import { Module } from '@nestjs/common';
import { AutomationsModule } from '#libs/automations';
import { BlueprintsModule } from '#libs/blueprints';
import { LearningModule } from '#libs/learning';
import { OrgsModule } from '#libs/orgs';
import { Admission } from './admission.js';
import { BlueprintMethods } from './methods/blueprints.js';
import { CronMethods } from './methods/cron.js';
import { LearnMethods } from './methods/learn.js';
import { Registry } from './registry.js';
import { RpcServer } from './rpc-server.js';
import { RpcController } from './rpc.controller.js';

@Module({
  imports: [AutomationsModule, BlueprintsModule, LearningModule, OrgsModule],
  controllers: [RpcController],
  providers: [Admission, BlueprintMethods, CronMethods, LearnMethods, Registry, RpcServer],
})
export class RpcModule {}
