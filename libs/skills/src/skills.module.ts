import { Module } from '@nestjs/common';
import { Aggregates, EventStoreModule } from '#libs/event-store';
import { Orgs, OrgsModule } from '#libs/orgs';
import { ToolsModule } from '#libs/tools';
import { UsageModule } from '#libs/usage';
import { recallAggregate, skillAggregate } from './aggregate.js';
import { HeavyWork } from './heavy-work.js';
import { IntakeController } from './http/intake.controller.js';
import { ReadingController } from './http/reading.controller.js';
import { ReviewController } from './http/review.controller.js';
import { UpkeepController } from './http/upkeep.controller.js';
import { Importer } from './intake/importer.js';
import { Installer } from './intake/installer.js';
import { Contents } from './reading/contents.js';
import { Library } from './reading/library.js';
import { Listings } from './reading/listings.js';
import { ReadSkillTool } from './reading/read-skill.tool.js';
import { ServedSkills } from './reading/served-skills.js';
import { SkillFinder } from './reading/skill-finder.js';
import { SkillQueries } from './reading/skill-queries.js';
import { VersionQueries } from './reading/version-queries.js';
import { RecallController } from './recall/recall.controller.js';
import { Recalls } from './recall/recalls.js';
import { ReviewQueue } from './review/review-queue.js';
import { SearchSkillsTool } from './search/search-skills.tool.js';
import { SkillSearch } from './search/skill-search.js';
import { SkillCommands } from './skill-commands.js';
import { SkillWrites } from './skill-writes.js';

@Module({
  imports: [EventStoreModule, OrgsModule, ToolsModule, UsageModule],
  controllers: [IntakeController, ReadingController, RecallController, ReviewController, UpkeepController],
  providers: [
    Contents,
    HeavyWork,
    Importer,
    Installer,
    Library,
    Listings,
    ReadSkillTool,
    Recalls,
    ReviewQueue,
    SearchSkillsTool,
    ServedSkills,
    SkillCommands,
    SkillFinder,
    SkillQueries,
    SkillSearch,
    SkillWrites,
    VersionQueries,
  ],
  exports: [Contents, Installer, Library, ServedSkills, SkillCommands, SkillWrites],
})
export class SkillsModule {
  constructor(aggregates: Aggregates, orgs: Orgs, installer: Installer) {
    aggregates.register(skillAggregate);
    aggregates.register(recallAggregate);
    orgs.onCreate((changes) => installer.seedBuiltins(changes));
  }
}
