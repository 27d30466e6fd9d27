import { Module } from '@nestjs/common';
import { Aggregates, EventStoreModule } from '#libs/event-store';
import { Gate, OrgsModule } from '#libs/orgs';
import { SkillsModule } from '#libs/skills';
import { atEveryBase } from './bases.js';
import { gitControllerAt } from './git/git.controller.js';
import { Marketplace } from './git/marketplace.js';
import { linkAggregate } from './links/aggregate.js';
import { LINK_SCHEME, LinkGate } from './links/link-gate.js';
import { LinksController } from './links/links.controller.js';
import { Links } from './links/links.js';
import { Discovery } from './well-known/discovery.js';
import { wellKnownControllerAt } from './well-known/well-known.controller.js';

@Module({
  imports: [EventStoreModule, OrgsModule, SkillsModule],
  controllers: [LinksController, ...atEveryBase(gitControllerAt), ...atEveryBase(wellKnownControllerAt)],
  providers: [Discovery, LinkGate, Links, Marketplace],
})
export class DeliveryModule {
  constructor(aggregates: Aggregates, gate: Gate, linkGate: LinkGate) {
    aggregates.register(linkAggregate);
    gate.addScheme(LINK_SCHEME, ({ params }) => linkGate.admit((params as { token: string }).token));
  }
}
