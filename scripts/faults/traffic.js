import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';

/** A request that has no response after this long hangs. */
export const HANG_MS = 15_000;
const GIVE_UP_MS = 120_000;
const RETRY_PAUSE_MS = 200;
const BUSY = [429, 503];

export const describeRequest = ({ method = 'GET', path }) => `${method} ${path}`;

/**
 * The clients' way to the API nodes, which judges every response. It emits `attempted` after each
 * attempt, with `{request, node, what, status, body, error, sentAt}`.
 */
export class Traffic extends EventEmitter {
  /** Attempts by their status, or `lost`. */
  outcomes = {};
  slowest = { ms: 0 };
  #turn = 0;

  constructor(nodes, tally, hangMs = HANG_MS) {
    super();
    this.nodes = nodes;
    this.tally = tally;
    this.hangMs = hangMs;
  }

  otherThan(node) {
    return this.nodes[(this.nodes.indexOf(node) + 1) % this.nodes.length];
  }

  /** Repeats the request, from node to node and under one Idempotency-Key, until it has a final response. */
  async insist(request, first = this.nodes[this.#turn++ % this.nodes.length]) {
    const keyed = { idempotencyKey: request.method && crypto.randomUUID(), ...request };
    const start = performance.now();
    for (let node = first; performance.now() - start < GIVE_UP_MS; node = this.otherThan(node)) {
      if (!node.url && this.otherThan(node).url) continue;
      const response = await this.attempt(keyed, node);
      if (response) return response;
      await sleep(RETRY_PAUSE_MS);
    }
    throw new Error(`${describeRequest(request)} had no final response in ${GIVE_UP_MS / 1000} s.`);
  }

  /** One try on one node. Gives nothing if that is down, busy or failing. */
  async attempt(request, node) {
    if (!node.url) return undefined;
    const sentAt = performance.now();
    const what = `${describeRequest(request)} on ${node.name}`;
    const response = await send(node.url, request, this.hangMs).catch((error) => ({ status: 'lost', error }));
    const { status, error, body, retryAfter } = response;

    this.outcomes[status] = (this.outcomes[status] ?? 0) + 1;
    const ms = performance.now() - sentAt;
    if (ms > this.slowest.ms) this.slowest = { ms, what, status };
    this.emit('attempted', { request, node, what, status, body, error, sentAt });
    this.tally.observe(
      'noHang',
      error?.name !== 'TimeoutError',
      `${what} hung from ${(sentAt / 1000).toFixed(1)} s on`,
    );
    if (error) return undefined;
    this.tally.observe('no500', status < 500 || status === 503, `${what}: ${status} ${body?.detail}`);
    if (status === 503) this.tally.observe('retryAfter', !!retryAfter, `${what}: a 503 without Retry-After`);
    return status >= 500 || BUSY.includes(status) ? undefined : { status, body, node };
  }
}

async function send(url, { token, method, path, body, idempotencyKey, agent }, hangMs) {
  const response = await fetch(url + path, {
    method,
    headers: {
      ...(token && { authorization: `Bearer ${token}` }),
      ...(idempotencyKey && { 'idempotency-key': idempotencyKey }),
      ...(agent && { 'x-agent-id': agent }),
      ...(body && { 'content-type': 'application/json' }),
    },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(hangMs),
  });
  const isJson = response.headers.get('content-type')?.includes('json');
  return {
    status: response.status,
    retryAfter: response.headers.get('retry-after'),
    body: await (isJson ? response.json() : response.text()),
  };
}
