import { JobsModule } from '#libs/infra/jobs';
import { EventStoreModule } from '#libs/infra/event-store';
import { OutboundModule } from '#libs/infra/outbound';
import { ExtractionModule } from '#libs/infra/extraction';
import { EmbeddingModule } from '#libs/infra/embedding';
import { ClientReleaseModule } from '#libs/infra/client-release';
import { OrgsModule } from '#libs/tenancy/orgs';
import { LimitsModule } from '#libs/tenancy/limits';
import { ErasureModule } from '#libs/tenancy/erasure';
import { SignInModule } from '#libs/tenancy/sign-in';
import { TeamsModule } from '#libs/tenancy/teams';
import { ModelsModule } from '#libs/tenancy/models';
import { UsageModule } from '#libs/library/usage';
import { ToolsModule } from '#libs/library/tools';
import { SkillsModule } from '#libs/library/skills';
import { HoldingsModule } from '#libs/library/holdings';
import { CommentsModule } from '#libs/library/comments';
import { TriggersModule } from '#libs/library/triggers';
import { GradingModule } from '#libs/library/grading';
import { SourcesModule } from '#libs/library/sources';
import { RunsModule } from '#libs/learning/runs';
import { RolloutsModule } from '#libs/learning/rollouts';
import { MemoryModule } from '#libs/learning/memory';
import { HoldoutsModule } from '#libs/learning/holdouts';
import { RoutingModule } from '#libs/learning/routing';
import { DemandModule } from '#libs/learning/demand';
import { DraftsModule } from '#libs/learning/drafts';
import { CurationModule } from '#libs/learning/curation';
import { IngestModule } from '#libs/learning/ingest';
import { AutomationsModule } from '#libs/automation/automations';
import { BlueprintsModule } from '#libs/automation/blueprints';
import { DeliveryModule } from '#libs/channels/delivery';
import { McpModule } from '#libs/channels/mcp';
import { LimaCharlieModule } from '#libs/channels/limacharlie';
import { RpcModule } from '#libs/channels/rpc';
import { WebhooksModule } from '#libs/channels/webhooks';
import { ActivityModule } from '#libs/admin/activity';
import { OverviewModule } from '#libs/admin/overview';
import { ReportModule } from '#libs/admin/report';
import { OperatorModule } from '#libs/admin/operator';
import { BackupModule } from '#libs/admin/backup';

/** In the order of the areas. They start in this order, and stop in the reverse. */
export const FEATURES = [
  JobsModule,
  EventStoreModule,
  OutboundModule,
  ExtractionModule,
  EmbeddingModule,
  ClientReleaseModule,
  OrgsModule,
  LimitsModule,
  ErasureModule,
  SignInModule,
  TeamsModule,
  ModelsModule,
  UsageModule,
  ToolsModule,
  SkillsModule,
  HoldingsModule,
  CommentsModule,
  TriggersModule,
  GradingModule,
  SourcesModule,
  RunsModule,
  RolloutsModule,
  MemoryModule,
  HoldoutsModule,
  DemandModule,
  RoutingModule,
  DraftsModule,
  CurationModule,
  IngestModule,
  AutomationsModule,
  BlueprintsModule,
  DeliveryModule,
  McpModule,
  LimaCharlieModule,
  RpcModule,
  WebhooksModule,
  ActivityModule,
  OverviewModule,
  ReportModule,
  OperatorModule,
  BackupModule,
];
