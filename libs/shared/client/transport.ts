import { retryAfterMs } from '#libs/shared/backoff';
import type { FlagName } from '#libs/shared/contracts';
import { ApiError, isProblem, isUnanswered, problemOf, UnreachableError } from './errors.js';
import { newIdempotencyKey, pause, retryDelay } from './retry.js';
import { buildUrl, normalizeUrl } from './url.js';

export interface ClientOptions {
  url: string;
  /** An org's key, or the operator's token. */
  token?: string;
  /** In a browser that has a session cookie: the session's `csrfToken`, in place of `token`. */
  csrfToken?: string;
  /** Labels usage, for a key that is not bound to an agent. */
  agentId?: string;
  /** The opt-in flags that these calls ask for. */
  features?: FlagName[];
  /** For each attempt, the response's body included. Default: two minutes. */
  timeoutMs?: number;
  /** Further attempts after a 429, a 503 or a lost connection. Default: 3, and 10 after a 429. */
  retries?: number;
  /**
   * Asked when a write has used up its retries and may or may not have happened. With true, the same bytes are
   * sent again under the same idempotency key.
   */
  onUnanswered?: (error: ApiError) => Promise<boolean>;
  /** An `ApiError` that it throws is passed on as it is, with no further attempt. */
  fetch?: typeof fetch;
}

export interface CallOptions {
  signal?: AbortSignal;
  timeoutMs?: number;
  /** In place of the client's. With 0, the caller learns of every lost response. */
  retries?: number;
}

export interface WriteOptions extends CallOptions {
  /** The `etagOf` an earlier read. The write fails with `precondition_failed` if that is stale. */
  ifMatch?: string;
  /** With `*`, the write fails with `precondition_failed` if its target exists. */
  ifNoneMatch?: string;
  /** Default: a new one for each call, which its retries share. */
  idempotencyKey?: string;
}

export interface Call extends WriteOptions {
  method?: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  path: readonly string[];
  query?: object;
  /** Bytes are sent as they are, anything else as JSON. */
  body?: object;
  /** In place of `body`: sent URL-encoded, less the fields that are undefined. */
  form?: Record<string, string | undefined>;
  /** A successful response is left unread, and the time limit ends with its headers. */
  isStreamed?: boolean;
}

export interface StreamOptions extends Pick<CallOptions, 'signal'> {
  headers?: Record<string, string>;
}

/** A call whose body or response is too large to hold. It has no time limit, and is never repeated. */
export interface StreamedCall extends StreamOptions, Pick<Call, 'method' | 'path' | 'query'> {
  body?: Blob | ReadableStream<Uint8Array>;
  contentType?: string;
}

interface Reply {
  response: Response;
  bytes: Uint8Array;
}

const DEFAULT_TIMEOUT_MS = 120_000;
const DEFAULT_RETRIES = 3;
/** A 429 has changed nothing, and says when to return, so a long job waits a limit out. */
const DEFAULT_RETRIES_WHEN_LIMITED = 10;
const LIMITED = 429;
const BUSY_STATUSES = [LIMITED, 503];

const etags = new WeakMap<object, string>();

/** The ETag that came with a response, to pass as `ifMatch`. */
export const etagOf = (body: object): string | undefined => etags.get(body);

function withEtag<Body extends object>(body: Body, response: Response): Body {
  const etag = response.headers.get('etag');
  if (etag) etags.set(body, etag);
  return body;
}

function parseJson(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    return undefined;
  }
}

/** Node hides the useful part of a network error in its causes. */
function reasonOf(error: unknown): string {
  const { cause, message, code } = error as { cause?: unknown; message?: string; code?: string };
  return cause ? reasonOf(cause) : message || code || 'network error';
}

export class Transport {
  readonly url: string;

  constructor(private readonly options: ClientOptions) {
    this.url = normalizeUrl(options.url);
    // Left to fetch, the error would quote the header, key and all.
    if (options.token !== undefined && !/^[\x20-\x7e]+$/.test(options.token)) {
      const detail = 'The key is empty or holds characters that no key has. Copy it again.';
      throw new ApiError(problemOf('invalid_request', detail));
    }
  }

  async json<Body extends object>(call: Call): Promise<Body> {
    return this.objectIn(await this.send(call)) as Body;
  }

  async bytes(call: Call): Promise<Uint8Array> {
    const { response, bytes } = await this.send(call);
    return withEtag(bytes, response);
  }

  /** A request that can be repeated, for a response that is too large to hold. Its body is unread. */
  async download(call: Call): Promise<Response> {
    return (await this.send({ ...call, isStreamed: true })).response;
  }

  /** Gives a successful response with its body unread. */
  async stream({
    method,
    path,
    query,
    signal,
    headers = {},
    body,
    contentType,
  }: StreamedCall): Promise<Response> {
    const request = this.prepare({ method, path });
    if (contentType) request.headers.set('content-type', contentType);
    for (const [name, value] of Object.entries(headers)) request.headers.set(name, value);
    // Unless a redirect is an error, fetch keeps a copy of all that it has sent.
    const upload = body && { body, duplex: 'half' as const, redirect: 'error' as const, window: null };
    const send = this.options.fetch ?? fetch;
    const response = await send(buildUrl(this.url, path, query), { ...request, ...upload, signal }).catch(
      (cause: unknown) => {
        signal?.throwIfAborted();
        throw cause instanceof ApiError ? cause : new UnreachableError(this.url, reasonOf(cause), { cause });
      },
    );
    if (response.ok) return response;
    throw this.refusal({ response, bytes: new Uint8Array(await response.arrayBuffer()) });
  }

  async upload<Body extends object>(call: StreamedCall): Promise<Body> {
    const response = await this.stream(call);
    return this.objectIn({ response, bytes: new Uint8Array(await response.arrayBuffer()) }) as Body;
  }

  private objectIn({ response, bytes }: Reply): object {
    const body = parseJson(bytes);
    if (typeof body !== 'object' || body === null) throw this.unexpected(response);
    return withEtag(body, response);
  }

  private async send(call: Call): Promise<Reply> {
    const url = buildUrl(this.url, call.path, call.query);
    const request = this.prepare(call);
    const ask = request.method === 'GET' || call.retries === 0 ? undefined : this.options.onUnanswered;
    const doubt = { exists: false };
    for (;;) {
      try {
        return await this.sendWithRetries(url, request, call, doubt);
      } catch (error) {
        if (!ask || !(error instanceof ApiError)) throw error;
        doubt.exists ||= isUnanswered(error);
        // Being told to wait says nothing of an earlier attempt.
        const isOpen = isUnanswered(error) || (doubt.exists && error.status === LIMITED);
        if (!isOpen || !(await ask(error))) throw error;
      }
    }
  }

  private async sendWithRetries(
    url: string,
    request: RequestInit,
    call: Call,
    doubt: { exists: boolean },
  ): Promise<Reply> {
    for (let attempt = 0; ; attempt++) {
      const outcome = await this.attempt(url, request, call);
      const lost = outcome instanceof UnreachableError;
      doubt.exists ||= lost;
      if (!lost && outcome.response.ok) return outcome;

      const byDefault =
        !lost && outcome.response.status === LIMITED ? DEFAULT_RETRIES_WHEN_LIMITED : DEFAULT_RETRIES;
      const mayRetry =
        attempt < (call.retries ?? this.options.retries ?? byDefault) &&
        (lost || BUSY_STATUSES.includes(outcome.response.status));
      const retryAfter = lost ? null : outcome.response.headers.get('retry-after');
      const delay = mayRetry ? retryDelay(attempt, retryAfter) : null;
      if (delay === null) throw lost ? outcome : this.refusal(outcome);
      await pause(delay, call.signal);
    }
  }

  private prepare({
    method = 'GET',
    body,
    form,
    ifMatch,
    ifNoneMatch,
    idempotencyKey,
  }: Call): RequestInit & { headers: Headers } {
    const { token, csrfToken, agentId, features } = this.options;
    const headers = new Headers();
    if (token) headers.set('authorization', `Bearer ${token}`);
    if (csrfToken) headers.set('x-csrf-token', csrfToken);
    if (agentId) headers.set('x-agent-id', agentId);
    if (features?.length) headers.set('x-skillhive-features', features.join(','));
    if (ifMatch) headers.set('if-match', ifMatch);
    if (ifNoneMatch) headers.set('if-none-match', ifNoneMatch);
    if (method !== 'GET') headers.set('idempotency-key', idempotencyKey ?? newIdempotencyKey());

    // A followed redirect would turn a write into a read, or take the body to another host.
    const request = { method, headers, redirect: 'manual' as const };
    if (form) {
      headers.set('content-type', 'application/x-www-form-urlencoded');
      const fields = Object.entries(form).filter(
        (field): field is [string, string] => field[1] !== undefined,
      );
      return { ...request, body: new URLSearchParams(fields).toString() };
    }
    if (!body) return request;
    const isBytes = ArrayBuffer.isView(body);
    headers.set('content-type', isBytes ? 'application/octet-stream' : 'application/json');
    return { ...request, body: isBytes ? (body as Uint8Array<ArrayBuffer>) : JSON.stringify(body) };
  }

  /** Returns a lost connection, which is worth another attempt, and throws a timeout, which is not. */
  private async attempt(url: string, request: RequestInit, call: Call): Promise<Reply | UnreachableError> {
    const timeoutMs = call.timeoutMs ?? this.options.timeoutMs ?? DEFAULT_TIMEOUT_MS;
    const send = this.options.fetch ?? fetch;
    const controller = new AbortController();
    const abort = () => controller.abort();
    call.signal?.throwIfAborted();
    call.signal?.addEventListener('abort', abort);
    const timer = setTimeout(abort, timeoutMs);
    try {
      const response = await send(url, { ...request, signal: controller.signal });
      if (call.isStreamed && response.ok) return { response, bytes: new Uint8Array() };
      return { response, bytes: new Uint8Array(await response.arrayBuffer()) };
    } catch (cause) {
      call.signal?.throwIfAborted();
      if (controller.signal.aborted) throw new UnreachableError(this.url, `waited ${timeoutMs / 1000} s`);
      if (cause instanceof ApiError) throw cause;
      return new UnreachableError(this.url, reasonOf(cause), { cause });
    } finally {
      clearTimeout(timer);
      call.signal?.removeEventListener('abort', abort);
    }
  }

  private refusal({ response, bytes }: Reply): ApiError {
    const problem = parseJson(bytes);
    const error = isProblem(problem) ? new ApiError(problem) : this.unexpected(response);
    error.retryAfterMs = retryAfterMs(response.headers.get('retry-after'), Date.now()) ?? 0;
    return error;
  }

  private unexpected({ status, headers }: Response): ApiError {
    const location = headers.get('location');
    const detail = location
      ? `The server at ${this.url} redirects to ${location}. Use its final address.`
      : `The answer from ${this.url} (HTTP ${status}) is not Skillhive's. Check the address and any proxy before it.`;
    return new ApiError(problemOf('unexpected_answer', detail, status));
  }
}
