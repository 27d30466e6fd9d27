import { Duplex } from 'node:stream';
import { Worker } from 'node:worker_threads';
import { joined } from './reply-writer.js';

const TERMINATE = Buffer.from([0x58, 0, 0, 0, 4]);

/** Looks like a TCP socket to the pg driver, and carries its bytes to the PGlite thread. */
export class ThreadSocket extends Duplex {
  private readonly onReply = (reply: Uint8Array) => {
    this.push(Buffer.from(reply.buffer, reply.byteOffset, reply.byteLength));
  };

  private readonly thread: Worker | undefined;

  /** Given an error in place of a thread, it fails to connect with that. */
  constructor(private readonly peer: Worker | Error) {
    super();
    this.thread = peer instanceof Worker ? peer : undefined;
  }

  connect(): this {
    this.thread?.on('message', this.onReply);
    if (this.thread) process.nextTick(() => this.emit('connect'));
    // After a turn of the event loop, or a caller that retries at once would starve the recovery.
    else setImmediate(() => this.destroy(this.peer as Error));
    return this;
  }

  setNoDelay = (): this => this;
  setKeepAlive = (): this => this;
  ref = (): this => this;
  unref = (): this => this;

  override _read(): void {
    // Replies are pushed as they arrive.
  }

  override _writev(writes: { chunk: Buffer }[], done: () => void): void {
    const bytes = joined(writes.map(({ chunk }) => chunk));
    // The one session outlives its clients.
    if (!TERMINATE.equals(bytes)) this.thread?.postMessage(bytes, [bytes.buffer]);
    done();
  }

  override _final(done: () => void): void {
    done();
    this.destroy();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.thread?.off('message', this.onReply);
    done(error);
  }
}
