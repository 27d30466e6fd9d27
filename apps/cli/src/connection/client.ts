import type { Dispatcher, RequestInit } from 'undici';
import { ApiError, problemOf, SkillhiveClient, type ClientOptions } from '#libs/shared/client';
import { dispatcherThrough, networkFaultOf } from '#libs/shared/proxy';
import type { Server } from './server.js';

interface Options extends Omit<ClientOptions, 'url' | 'fetch'> {
  /** Node's own `fetch` gives up after five silent minutes, which a large restore may take. */
  isPatient?: boolean;
}

const NODE_STALL_MS = 300_000;

async function patientDispatcher(): Promise<Dispatcher> {
  const { Agent } = await import('undici');
  return new Agent({ headersTimeout: 0, bodyTimeout: 0, connect: { keepAlive: true } });
}

function dispatching({ proxy }: Server, isPatient: boolean): typeof fetch {
  if (!proxy && !isPatient) return fetch;
  const dispatcher = proxy
    ? dispatcherThrough(proxy, { stallMs: isPatient ? 0 : NODE_STALL_MS })
    : patientDispatcher();
  return (async (url: string, request: RequestInit) =>
    (await import('undici')).fetch(url, {
      ...request,
      dispatcher: await dispatcher,
    })) as unknown as typeof fetch;
}

/** Every request of the CLI is sent by this, so that each takes the server's proxy. */
export function fetchFor(server: Server, isPatient = false): typeof fetch {
  const send = dispatching(server, isPatient);
  const explain = (cause: unknown) => {
    const fault = networkFaultOf(cause, server.proxy);
    if (!fault) throw cause;
    throw new ApiError(problemOf('unreachable', `${server.url} is out of reach. ${fault}`), { cause });
  };
  return (url, request) => send(url, request).catch(explain);
}

export function clientFor(server: Server, { isPatient, ...options }: Options = {}): SkillhiveClient {
  return new SkillhiveClient({ ...options, url: server.url, fetch: fetchFor(server, isPatient) });
}
