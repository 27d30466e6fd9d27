import { constants } from 'node:os';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { backoffMs } from '#libs/shared/backoff';
import type { EmbeddingModelStatus } from '#libs/shared/contracts';
import { chunks } from '#libs/shared/kernel';
import { Config, KeyedMutex, Log, within } from '#libs/infra/platform';
import { MODEL } from './model.js';
import { fetchModel, inspectModel, modelFolderOf } from './model-files.js';
import { ModelProcess, TEXTS_PER_TURN } from './model-process.js';

/** The server's own start goes first. */
const START_DELAY_MS = 1000;
const LOAD_WAIT_MS = 5000;
const BACKOFF = { firstMs: 5000, longestMs: 3600_000 };
const SWITCH_OFF = 'Set SKILLHIVE_EMBEDDING_MODEL to "off" to do without it.';

export type Urgency = 'query' | 'background';

class Unusable extends Error {
  constructor(
    reason: string,
    readonly fix: string,
  ) {
    super(reason);
  }
}

const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

/** The embedding model that runs on this node. Nothing depends on it: while it is not ready, search goes by words. */
@Injectable()
export class LocalModel implements OnApplicationBootstrap, OnModuleDestroy {
  readonly id = `${MODEL.name}@${MODEL.files.weights.sha256.slice(0, 12)}`;
  status: EmbeddingModelStatus;
  private readonly folder: string;
  /** Each has a process, so that no query waits for indexing. */
  private readonly lanes: Record<Urgency, { process: ModelProcess; orgs: KeyedMutex }>;
  private readonly stopping = new AbortController();
  private timer: NodeJS.Timeout | undefined;
  /** Ends when the model is ready, has failed, or turns out to need a download. */
  private loaded: Promise<void> | undefined;

  constructor(
    private readonly config: Config,
    private readonly log: Log,
  ) {
    this.status = { name: MODEL.name, state: config.embeddingModel === 'off' ? 'off' : 'loading' };
    this.folder = modelFolderOf(config);
    const background = { idleMs: 30_000, priority: constants.priority.PRIORITY_BELOW_NORMAL };
    this.lanes = {
      query: { process: new ModelProcess(this.folder, { idleMs: 3600_000 }), orgs: new KeyedMutex() },
      background: { process: new ModelProcess(this.folder, background), orgs: new KeyedMutex() },
    };
  }

  onApplicationBootstrap(): void {
    if (this.status.state === 'loading')
      this.timer = setTimeout(() => void this.load(), START_DELAY_MS).unref();
  }

  onModuleDestroy(): void {
    this.stopping.abort();
    clearTimeout(this.timer);
    for (const { process } of Object.values(this.lanes)) process.end();
  }

  /** Waits a little for a model that is on the disk, so that the first search after a restart is like any other. */
  async state(): Promise<EmbeddingModelStatus['state']> {
    if (this.status.state === 'loading') await within(LOAD_WAIT_MS, this.load());
    return this.status.state;
  }

  /** A unit vector for each text. Orgs take turns, a few texts at a time. */
  async embed(orgId: string, texts: readonly string[], urgency: Urgency): Promise<Float32Array[]> {
    const { process, orgs } = this.lanes[urgency];
    const vectors: Float32Array[] = [];
    for (const some of chunks(texts, TEXTS_PER_TURN))
      vectors.push(...(await orgs.take(orgId, () => process.embed(some))));
    return vectors;
  }

  private load(): Promise<void> {
    return (this.loaded ??= new Promise((resolve) => void this.attempt(0, resolve).then(resolve)));
  }

  private async attempt(failures: number, onDownload?: () => void): Promise<void> {
    const { name } = MODEL;
    try {
      await this.obtainFiles(onDownload);
      const runtime = await this.tryRuntime();
      this.status = { name, state: 'ready', runtime };
      this.log.info('The embedding model is ready', { model: name, runtime });
    } catch (error) {
      if (this.stopping.signal.aborted) return;
      const reason = messageOf(error);
      const fix = error instanceof Unusable ? error.fix : SWITCH_OFF;
      if (reason !== this.status.reason)
        this.log.write('warn', 'Search goes by words alone until the embedding model is ready', {
          reason,
          fix,
        });
      this.status = { name, state: 'failed', reason, fix };
      this.timer = setTimeout(() => void this.attempt(failures + 1), backoffMs(BACKOFF, failures)).unref();
    }
  }

  private async obtainFiles(onDownload?: () => void): Promise<void> {
    const { state, reason, fix } = await inspectModel(this.config);
    if (reason && fix) throw new Unusable(reason, fix);
    if (state !== 'fetching') return;
    // A retry leaves the failure on show, or a server with no way out would keep promising the model.
    if (onDownload) this.status = { name: MODEL.name, state: 'fetching' };
    onDownload?.();
    await fetchModel(this.folder, this.config, this.stopping.signal).catch((error: unknown) => {
      throw new Unusable(
        `The download from ${new URL(this.config.modelHub).host} failed. ${messageOf(error)}`,
        'It is tried again by itself. Set HTTPS_PROXY or HF_ENDPOINT, or set SKILLHIVE_EMBEDDING_MODEL to a folder with the model, or to "off".',
      );
    });
  }

  private async tryRuntime() {
    const { process } = this.lanes.query;
    await process.embed(['ready']).catch((error: unknown) => {
      throw new Unusable(
        `The model does not run. ${messageOf(error)}`,
        `Give the server more memory, or install Skillhive again. ${SWITCH_OFF}`,
      );
    });
    return process.runtime;
  }
}
