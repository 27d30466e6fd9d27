import { Module } from '@nestjs/common';
import { OrgsModule } from '#libs/orgs';
import { ToolRegistry } from './tool-registry.js';
import { ToolsController } from './tools.controller.js';

@Module({
  imports: [OrgsModule],
  controllers: [ToolsController],
  providers: [ToolRegistry],
  exports: [ToolRegistry],
})
export class ToolsModule {}
