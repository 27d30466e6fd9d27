import 'reflect-metadata';
import type { NestApplicationOptions } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyInstance } from 'fastify';
import { AuthGuard, LocalOrg } from '#libs/tenancy/orgs';
import { JobRunner } from '#libs/infra/jobs';
import {
  callDirectRoutes,
  createHttpAdapter,
  explainFullDisk,
  InputPipe,
  openPlatform,
  ProblemFilter,
  SetupError,
  VERSION,
  type Clock,
  type Config,
  type Platform,
} from '#libs/infra/platform';
import { Traffic } from './monitoring/traffic.js';
import { Shutdown } from './shutdown.js';
import type { Listener } from './listen.js';
import { ServerModule } from './server.module.js';
import { SkillNames } from '#libs/library/skills';

/** What an app decides about its process. */
export interface Role {
  /** `all` and `worker` run the jobs. */
  name: 'all' | 'api' | 'worker';
  /** Adds routes that no feature has. */
  extend?(app: NestFastifyApplication): void;
  listen(app: NestFastifyApplication, config: Config): Promise<Listener | undefined>;
}

export interface Server {
  /** Undefined for a worker without SKILLHIVE_WORKER_PORT. */
  url: string | undefined;
  /** The org that the embedded default keeps ready. */
  localOrg: string | undefined;
  app: NestFastifyApplication;
  stop(): Promise<void>;
}

async function createApp(platform: Platform, role: Role): Promise<NestFastifyApplication> {
  const traffic = new Traffic(platform.log, platform.metrics);
  const adapter = createHttpAdapter(platform.config, traffic.watch);
  const options: NestApplicationOptions = { logger: false, bodyParser: false, abortOnError: false };
  const app = await NestFactory.create<NestFastifyApplication>(
    ServerModule.on(platform, traffic),
    adapter,
    options,
  );
  const fastify = adapter.getInstance<FastifyInstance>().addHook('onSend', traffic.onSend);
  app.get(AuthGuard).guard(fastify);
  app.get(SkillNames).resolveIn(fastify);
  callDirectRoutes(fastify, app);
  app.useGlobalFilters(new ProblemFilter(platform.log)).useGlobalPipes(new InputPipe());
  role.extend?.(app);
  return app;
}

export async function startServer(config: Config, role: Role, clock?: Clock): Promise<Server> {
  if (role.name !== 'all' && !config.databaseUrl) {
    throw new SetupError(
      `--role ${role.name} needs SKILLHIVE_DATABASE_URL: the embedded database serves one process alone.`,
    );
  }
  const platform = await openPlatform(config, clock);
  let app: NestFastifyApplication | undefined;
  let stopping: Promise<void> | undefined;
  const close = async () => {
    await app?.get(Shutdown).run(app);
    await platform.close();
  };
  const stop = () => (stopping ??= close());
  try {
    app = await (await createApp(platform, role)).init();
    if (role.name !== 'api') app.get(JobRunner).start();
    const localOrg = await app.get(LocalOrg).prepare();
    const listener = await role.listen(app, config);
    if (listener) app.get(Shutdown).watch(listener.server);
    const url = listener?.url;
    if (url) platform.folderLock?.announce(url);
    platform.log.info('Started', {
      version: VERSION,
      role: role.name,
      url,
      secretKeyId: platform.secrets.keyId,
    });
    return { url, localOrg, app, stop };
  } catch (error) {
    await stop();
    explainFullDisk(error, config);
    throw error;
  }
}
