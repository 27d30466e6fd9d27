import { Module } from '@nestjs/common';
import { Aggregates, EventStoreModule } from '#libs/event-store';
import { OrgsModule } from '#libs/orgs';
import { RunsModule } from '#libs/runs';
import { automationAggregate } from './aggregate.js';
import { Automations } from './automations.js';
import { Definitions } from './definitions.js';
import { AutomationQueries } from './queries.js';
import { Boards } from './runs/boards.js';
import { RunEndings } from './runs/endings.js';
import { Leases } from './runs/leases.js';
import { RunCommands } from './runs/run-commands.js';
import { Scheduler } from './runs/scheduler.js';

const services = [AutomationQueries, Automations, Boards, Definitions, Leases, RunCommands, RunEndings];

@Module({ imports: [EventStoreModule, OrgsModule, RunsModule], providers: services, exports: services })
export class AutomationsModule {
  constructor(aggregates: Aggregates) {
    aggregates.register(automationAggregate);
  }
}

@Module({ imports: [AutomationsModule, EventStoreModule], providers: [Scheduler] })
export class AutomationsWorkerModule {}
