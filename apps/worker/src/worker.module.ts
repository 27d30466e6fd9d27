import { Module } from '@nestjs/common';
import { BackupWorkerModule } from '#libs/backup';
import { CurationWorkerModule } from '#libs/curation';
import { DraftsWorkerModule } from '#libs/drafts';
import { ProjectionWorkerModule } from '#libs/event-store';
import { FollowsWorkerModule } from '#libs/follows';
import { HiveWorkerModule } from '#libs/hive';
import { HooksWorkerModule } from '#libs/hooks';
import { MemoryWorkerModule, OutcomesWorkerModule, RunsWorkerModule } from '#libs/runs';
import { SignInWorkerModule } from '#libs/sign-in';
import { SkillsWorkerModule } from '#libs/skills';
import { UsageWorkerModule } from '#libs/usage';
import { AutomationsWorkerModule } from '#libs/automations';
import { RunnersWorkerModule } from '#libs/runners';
import { WebhooksWorkerModule } from '#libs/webhooks';

/** What a process adds to the features when it does background work. */
@Module({
  imports: [
    ProjectionWorkerModule,
    UsageWorkerModule,
    HiveWorkerModule,
    SkillsWorkerModule,
    FollowsWorkerModule,
    RunsWorkerModule,
    MemoryWorkerModule,
    OutcomesWorkerModule,
    HooksWorkerModule,
    DraftsWorkerModule,
    CurationWorkerModule,
    AutomationsWorkerModule,
    RunnersWorkerModule,
    WebhooksWorkerModule,
    SignInWorkerModule,
    BackupWorkerModule,
  ],
})
export class WorkerModule {}
