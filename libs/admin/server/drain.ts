import type { Server as HttpServer } from 'node:http';
import { Server as NetServer, type Socket } from 'node:net';
import { within } from '#libs/infra/platform';
import { takeBacklog } from './backlog.js';
import type { Traffic } from './monitoring/traffic.js';

/**
 * Nothing tells a client that an idle connection is about to close, so a request on its way would be lost. A
 * client in use sends one within this time, and the response ends the connection in good order.
 */
const IDLE_GRACE_MS = 1000;
const LOOK_EVERY_MS = 50;

/** Ends a listener and its connections so that a request is either refused at its connect or served. */
export class Drain {
  private readonly sockets = new Set<Socket>();

  constructor(
    private readonly listener: HttpServer,
    private readonly traffic: Traffic,
  ) {
    listener.on('connection', (socket: Socket) => {
      this.sockets.add(socket.once('close', () => this.sockets.delete(socket)));
    });
  }

  /** Gives the number of requests that were cut off after `limitMs`. */
  async run(limitMs: number): Promise<number> {
    const closed = new Promise((resolve) => this.listener.once('close', () => resolve(true)));
    await this.traffic.holdResponses(async () => {
      await takeBacklog(this.listener);
      // HTTP's own `close` would cut idle connections at once.
      NetServer.prototype.close.call(this.listener);
      this.traffic.endKeepAlive();
    });

    const start = performance.now();
    const look = setInterval(() => {
      if (Math.min(this.traffic.idleMs, performance.now() - start) >= IDLE_GRACE_MS) this.closeIdle();
    }, LOOK_EVERY_MS);
    const isClosed = await within(limitMs, closed);
    clearInterval(look);
    if (isClosed) return 0;
    const { count } = this.traffic;
    this.listener.closeAllConnections();
    return count;
  }

  /** Spares a request whose headers are still arriving. Node takes a connection that has sent nothing for one. */
  private closeIdle(): void {
    this.listener.closeIdleConnections();
    for (const socket of this.sockets) if (socket.bytesRead === 0) socket.destroy();
  }
}
