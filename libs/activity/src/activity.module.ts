import { Module } from '@nestjs/common';
import { EventStoreModule } from '#libs/event-store';
import { OrgsModule } from '#libs/orgs';
import { ActivityFeed } from './activity-feed.js';
import { HistoryController } from './history.controller.js';
import { ProjectionsController } from './projections.controller.js';

@Module({
  imports: [EventStoreModule, OrgsModule],
  controllers: [HistoryController, ProjectionsController],
  providers: [ActivityFeed],
})
export class ActivityModule {}
