import {
  isJSONRPCRequest,
  ProtocolErrorCode,
  StreamableHTTPClientTransport,
  type JSONRPCMessage,
  type JSONRPCRequest,
  type Transport,
} from '@modelcontextprotocol/client';
import { OUTCOMES, type Problem } from '#libs/shared/contracts';
import { parseJson } from '#libs/shared/kernel';
import { messageOf } from '../failure.js';
import { outcomeIn, VERDICT_NOTED } from '../transcripts/report.js';

const TIMEOUT_MS = 60_000;

export interface Upstream {
  url: string;
  /** Read for each message, so that a session outlives a new `setup`. */
  token: () => string;
  fetch: typeof fetch;
}

/** The hook sees this call too, and puts its outcome into the turn's run once secrets have been withheld. */
function verdictResult({ method, params }: JSONRPCRequest) {
  if (method !== 'tools/call' || params?.name !== 'report_run') return undefined;
  const { outcome } = (params.arguments ?? {}) as { outcome?: unknown };
  const isError = !outcomeIn(outcome);
  const text = isError ? `outcome must be one of ${OUTCOMES.join(', ')}.` : VERDICT_NOTED;
  return { resultType: 'complete', content: [{ type: 'text', text }], isError };
}

/** The transport would hide the server's own words behind a status. */
async function unlessRefused(response: Response): Promise<Response> {
  if (!response.headers.get('content-type')?.startsWith('application/problem+json')) return response;
  throw new Error((parseJson(await response.text()) as Problem | undefined)?.detail);
}

/** Passes an agent's messages to the server with the device's credential, which its settings then need not hold. */
export async function bridge(agent: Transport, { url, token, fetch }: Upstream): Promise<void> {
  const server = new StreamableHTTPClientTransport(new URL(url), {
    fetch(target, request) {
      const headers = new Headers(request?.headers);
      headers.set('authorization', `Bearer ${token()}`);
      const signal = AbortSignal.timeout(TIMEOUT_MS);
      return fetch(target, { ...request, headers, signal, redirect: 'manual' }).then(unlessRefused);
    },
  });
  server.onmessage = (message) => {
    const { protocolVersion } = 'result' in message ? message.result : { protocolVersion: undefined };
    if (typeof protocolVersion === 'string') server.setProtocolVersion(protocolVersion);
    void agent.send(message);
  };

  async function pass(message: JSONRPCMessage): Promise<void> {
    // The server keeps no session, so nothing but a request means anything to it.
    if (!isJSONRPCRequest(message)) return;
    const reply = { jsonrpc: '2.0', id: message.id } as const;
    const result = verdictResult(message);
    if (result) return agent.send({ ...reply, result });
    await server.send(message).catch((cause: unknown) => {
      const error = { code: ProtocolErrorCode.InternalError, message: `Skillhive: ${messageOf(cause)}` };
      return agent.send({ ...reply, error });
    });
  }

  agent.onmessage = (message) => void pass(message);
  await server.start();
  await agent.start();
}
