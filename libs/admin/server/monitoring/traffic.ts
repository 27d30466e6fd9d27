import type { FastifyReply, FastifyRequest, onSendHookHandler } from 'fastify';
import { onRequestEnd, type Log, type LogLevel, type Metrics } from '#libs/infra/platform';
import { RequestMetrics } from './request-metrics.js';

/** As nginx has it: the client left before its response was sent. */
const ABANDONED = 499;
const READS = ['GET', 'HEAD'];

/** Successful reads are nearly all of the traffic, and a line for each would cost a good part of a read. */
function levelOf(method: string, status: number): LogLevel {
  if (status >= 500) return 'warn';
  return status < 400 && READS.includes(method) ? 'debug' : 'info';
}

/** Counts, times and logs requests. It tells a route by its pattern, as a path or a query may hold a secret. */
export class Traffic {
  /** A count, since a Set of requests would keep them alive, in its discarded tables, until a full collection. */
  private underWay = 0;
  private lastEndedAt = 0;
  private keepsAlive = true;
  private hold: Promise<void> | undefined;
  private readonly requests;

  constructor(
    private readonly log: Log,
    metrics: Metrics,
  ) {
    this.requests = new RequestMetrics(metrics);
  }

  get count(): number {
    return this.underWay;
  }

  /** For how long no request has been under way. */
  get idleMs(): number {
    return this.underWay > 0 ? 0 : performance.now() - this.lastEndedAt;
  }

  readonly watch = (request: FastifyRequest, reply: FastifyReply): void => {
    const start = performance.now();
    this.underWay++;
    onRequestEnd(reply, () => {
      this.underWay--;
      this.lastEndedAt = performance.now();
      this.record(
        request,
        reply.raw.writableFinished ? reply.statusCode : ABANDONED,
        this.lastEndedAt - start,
      );
    });
  };

  readonly onSend: onSendHookHandler = (request, reply, payload, done) => {
    if (this.keepsAlive && !this.hold) {
      done(null, payload);
      return;
    }
    void Promise.resolve(this.hold).then(() => {
      // Closing on a body that is still arriving would reset the connection, and lose the response.
      if (!this.keepsAlive && request.raw.complete) reply.header('connection', 'close');
      done(null, payload);
    });
  };

  /** No response begins until `work` is done, so no client that waits for one opens a new connection. */
  async holdResponses(work: () => Promise<void>): Promise<void> {
    await (this.hold = work());
    this.hold = undefined;
  }

  /** From now on each response tells its client to open a new connection, which can go to another node. */
  endKeepAlive(): void {
    this.keepsAlive = false;
  }

  private record(request: FastifyRequest, status: number, ms: number): void {
    const { method } = request;
    const route = request.routeOptions.url ?? 'unmatched';
    this.requests.add(method, route, status, ms / 1000);

    const level = levelOf(method, status);
    if (!this.log.isOn(level)) return;
    const { id: requestId, caller, principal } = request;
    const who = { orgId: caller?.orgId ?? principal?.head.orgId, keyId: caller?.actor ?? principal?.key.id };
    const durationMs = Math.round(10 * ms) / 10;
    this.log.write(level, 'Request', { requestId, method, route, status, durationMs, ...who });
  }
}
