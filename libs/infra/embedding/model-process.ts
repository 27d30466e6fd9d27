import { fork, type ChildProcess } from 'node:child_process';
import { setPriority } from 'node:os';
import pLimit from 'p-limit';
import type { EmbeddingRuntime } from '#libs/shared/contracts';
import { chunks } from '#libs/shared/kernel';
import { packagePath } from '#libs/infra/platform';
import type { Reply } from './model.main.js';

const MODULE = 'dist/libs/infra/embedding/model.main.js';
/** Callers take turns after so many. */
export const TEXTS_PER_TURN = 8;
/** Far more than the model reads. */
const MAX_CHARS = 4000;
const HUNG_MS = 120_000;

interface Options {
  /** As `os.setPriority` takes it. */
  priority?: number;
  /** The process ends after so long without work, which frees its memory. */
  idleMs?: number;
}

/**
 * The model in a child process, which starts when it is needed. Unlike a thread it can have a lower priority, and
 * a crash of its native code leaves the server running.
 */
export class ModelProcess {
  /** Known after the first vector. */
  runtime: EmbeddingRuntime | undefined;
  private readonly inTurn = pLimit(1);
  private child: ChildProcess | undefined;
  private timer: NodeJS.Timeout | undefined;
  private deliver: (reply: Reply) => void = () => undefined;
  private isEnded = false;

  constructor(
    private readonly folder: string,
    private readonly options: Options = {},
  ) {}

  /** A unit vector for each text. */
  async embed(texts: readonly string[]): Promise<Float32Array[]> {
    const vectors: Float32Array[] = [];
    for (const some of chunks(texts, TEXTS_PER_TURN)) {
      const exchange = () => this.exchange(some);
      // A process may be killed from outside, as for its memory. Only the failure of the next one counts.
      vectors.push(...(await this.inTurn(() => exchange().catch(exchange))));
    }
    return vectors;
  }

  end(): void {
    this.isEnded = true;
    this.kill('The server is stopping.');
  }

  private async exchange(texts: readonly string[]): Promise<Float32Array[]> {
    if (this.isEnded) throw new Error('The server is stopping.');
    const child = (this.child ??= this.start());
    this.killAfter(HUNG_MS);
    const reply = await new Promise<Reply>((resolve) => {
      this.deliver = resolve;
      child.send(texts.map((text) => text.slice(0, MAX_CHARS)));
    });
    if ('error' in reply) {
      this.kill(reply.error);
      throw new Error(reply.error);
    }
    this.killAfter(this.options.idleMs ?? HUNG_MS);
    this.runtime = reply.runtime;
    // As they arrive, they are views of the whole message.
    return reply.vectors.map((vector) => vector.slice());
  }

  private start(): ChildProcess {
    const child = fork(packagePath(MODULE), [this.folder], {
      // It gets none of the server's secrets. Unless told not to, the native runtime reports its use to Microsoft.
      env: { ORT_DISABLE_TELEMETRY: '1' },
      execArgv: [],
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      serialization: 'advanced',
    });
    const lost = (why: string) => this.child === child && this.kill(why);
    child.on('message', (reply: Reply) => this.child === child && this.deliver(reply));
    child.on('error', ({ message }) => lost(message));
    child.on('exit', (code, signal) => lost(`Its process ended with ${signal ?? code}.`));
    try {
      if (child.pid && this.options.priority) setPriority(child.pid, this.options.priority);
    } catch {
      // The server's own priority is lower still.
    }
    return child;
  }

  private killAfter(ms: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.kill('Its process does not respond.'), ms).unref();
  }

  private kill(error: string): void {
    clearTimeout(this.timer);
    this.child?.kill('SIGKILL');
    this.child = undefined;
    this.deliver({ error });
  }
}
