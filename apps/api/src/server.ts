import 'reflect-metadata';
import { Module, type NestApplicationOptions } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyInstance } from 'fastify';
import { ActivityModule } from '#libs/activity';
import { CurationModule } from '#libs/curation';
import { DeliveryModule, FoldersModule } from '#libs/delivery';
import { DraftsModule } from '#libs/drafts';
import { FollowsModule } from '#libs/follows';
import { HiveModule } from '#libs/hive';
import { HooksModule } from '#libs/hooks';
import { LearningModule } from '#libs/learning';
import { LimitsModule } from '#libs/limits';
import { McpModule } from '#libs/mcp';
import { Gate, OrgsModule } from '#libs/orgs';
import {
  createHttpAdapter,
  InputPipe,
  openPlatform,
  platformModule,
  ProblemFilter,
  SetupError,
  urlOfAddress,
  type Clock,
  type Config,
  type Platform,
} from '#libs/platform';
import { MemoryModule, OutcomesModule, RunsModule } from '#libs/runs';
import { SkillsModule } from '#libs/skills';
import { SourcesModule } from '#libs/sources';
import { AutomationsModule } from '#libs/automations';
import { RunnersModule } from '#libs/runners';
import { BlueprintsModule } from '#libs/blueprints';
import { WebhooksModule } from '#libs/webhooks';
import { RpcModule } from '#libs/rpc';
import { SignInModule } from '#libs/sign-in';
import { OverviewModule } from '#libs/overview';
import { OperatorModule } from '#libs/operator';
import { WorkerModule } from '../../worker/src/worker.module.js';
import { serveConsole } from './console.js';
import { HealthController } from './health.controller.js';
import { prepareLocalOrg } from './local-org.js';
import { serveOpenApi } from './openapi.js';

export type Role = 'all' | 'api' | 'worker';

export interface Server {
  /** Null for a worker, which listens nowhere. */
  url: string | null;
  /** The org that the embedded default keeps ready. */
  localOrg: string | undefined;
  app: NestFastifyApplication;
  stop(): Promise<void>;
}

@Module({
  imports: [
    OrgsModule,
    LimitsModule,
    SkillsModule,
    SourcesModule,
    FollowsModule,
    DeliveryModule,
    FoldersModule,
    McpModule,
    HiveModule,
    RunsModule,
    MemoryModule,
    OutcomesModule,
    HooksModule,
    DraftsModule,
    CurationModule,
    AutomationsModule,
    RunnersModule,
    BlueprintsModule,
    WebhooksModule,
    RpcModule,
    LearningModule,
    ActivityModule,
    SignInModule,
    OverviewModule,
    OperatorModule,
  ],
  controllers: [HealthController],
})
class AppModule {}

async function createApp(platform: Platform, role: Role): Promise<NestFastifyApplication> {
  const root = {
    module: AppModule,
    imports: [platformModule(platform), ...(role === 'api' ? [] : [WorkerModule])],
  };
  const adapter = createHttpAdapter(platform.config);
  // eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- Nest declares its options as a class
  const options: NestApplicationOptions = { logger: false, bodyParser: false, abortOnError: false };
  const app = await NestFactory.create<NestFastifyApplication>(root, adapter, options);
  const fastify = adapter.getInstance<FastifyInstance>();
  app.get(Gate).guard(fastify);
  app.useGlobalFilters(new ProblemFilter(platform.log)).useGlobalPipes(new InputPipe());
  serveOpenApi(app);
  serveConsole(fastify);
  return app;
}

async function listen(app: NestFastifyApplication, { host, port }: Config): Promise<string> {
  await app.listen(port, host).catch((error: unknown) => {
    const { code, message } = error as NodeJS.ErrnoException;
    const cause = code === 'EADDRINUSE' ? 'another program is using that port' : message;
    throw new SetupError(`Cannot listen on ${host}:${port}: ${cause}. Set SKILLHIVE_HOST or SKILLHIVE_PORT.`);
  });
  const reachable = host === '0.0.0.0' ? '127.0.0.1' : host === '::' ? '::1' : host;
  const bound = (app.getHttpServer().address() as { port: number }).port;
  return urlOfAddress(reachable, bound);
}

export async function startServer(config: Config, role: Role = 'all', clock?: Clock): Promise<Server> {
  if (role !== 'all' && !config.databaseUrl) {
    throw new SetupError(
      `--role ${role} needs SKILLHIVE_DATABASE_URL: the embedded database serves one process alone.`,
    );
  }
  const platform = await openPlatform(config, clock);
  let app: NestFastifyApplication | undefined;
  const stop = async () => {
    await app?.close();
    await platform.close();
  };
  try {
    app = await (await createApp(platform, role)).init();
    const localOrg = platform.folderLock && (await prepareLocalOrg(app, config.dataDir));
    const url = role === 'worker' ? null : await listen(app, config);
    if (url) platform.folderLock?.announce(url);
    return { url, localOrg, app, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
