import { Agent, fetch as send, type RequestInit } from 'undici';

const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0, connect: { keepAlive: true } });

/** Node's own `fetch` gives up after five silent minutes, which a large restore may take. */
export const patientFetch = ((url: string, request: RequestInit) =>
  send(url, { ...request, dispatcher })) as unknown as typeof fetch;
