import {
  createMcpHandler,
  isJSONRPCRequest,
  isLegacyRequest,
  ProtocolErrorCode,
  SUPPORTED_PROTOCOL_VERSIONS,
  WebStandardStreamableHTTPServerTransport,
  type JSONRPCMessage,
  type JSONRPCRequest,
  type McpServer,
  type Transport,
} from '@modelcontextprotocol/server';
import type { FastifyRequest } from 'fastify';
import { isObject } from '#libs/shared/kernel';

const PROTOCOL_HEADERS = ['mcp-protocol-version', 'mcp-method', 'mcp-name'];

/** No response is a lasting stream, so a client need not also accept one as the transport would require. */
function toWebRequest({ headers }: FastifyRequest): Request {
  const passed = new Headers({
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
  });
  for (const name of PROTOCOL_HEADERS) if (headers[name]) passed.set(name, headers[name].toString());
  return new Request('http://localhost/mcp', { method: 'POST', headers: passed });
}

export interface Answer {
  status: number;
  type: string;
  text: string;
}

const answerOf = async (response: Response): Promise<Answer> => ({
  status: response.status,
  type: response.headers.get('content-type') ?? 'text/plain',
  text: await response.text(),
});

/** The SDK gives a missing resource the code of 2026-07-28, where earlier revisions have one of their own. */
function withEarlierCode(message: JSONRPCMessage): JSONRPCMessage {
  if (!('error' in message) || !isObject(message.error.data) || message.error.data.code !== 'not_found')
    return message;
  return { ...message, error: { ...message.error, code: ProtocolErrorCode.ResourceNotFound } };
}

/** Hands a sound request straight to the server. The web streams of the SDK's transport cost more than most answers. */
function ask(server: McpServer, request: JSONRPCRequest): Promise<JSONRPCMessage> {
  return new Promise((resolve, reject) => {
    const transport: Transport = {
      start: () => Promise.resolve(),
      send(message) {
        if (!('method' in message)) resolve(message);
        return Promise.resolve();
      },
      close: () => Promise.resolve(transport.onclose?.()),
    };
    server
      .connect(transport)
      .then(() => transport.onmessage?.(request))
      .catch(reject);
  });
}

/** The SDK's own handler would answer these revisions with an event stream, and not with JSON. */
async function respondBefore2026(server: McpServer, request: Request, parsedBody: unknown): Promise<Answer> {
  const revision = request.headers.get('mcp-protocol-version');
  if (isJSONRPCRequest(parsedBody) && (!revision || SUPPORTED_PROTOCOL_VERSIONS.includes(revision))) {
    const message = await ask(server, parsedBody);
    const text = JSON.stringify(parsedBody.method === 'resources/read' ? withEarlierCode(message) : message);
    return { status: 200, type: 'application/json', text };
  }
  // Notifications, and whatever the transport refuses.
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  return answerOf(await transport.handleRequest(request, { parsedBody }));
}

/** Answers one message in the revision that it speaks. */
export async function respond(server: McpServer, incoming: FastifyRequest): Promise<Answer> {
  const [request, parsedBody] = [toWebRequest(incoming), incoming.body ?? null];
  return (await isLegacyRequest(request, parsedBody))
    ? respondBefore2026(server, request, parsedBody)
    : answerOf(await createMcpHandler(() => server, { legacy: 'reject' }).fetch(request, { parsedBody }));
}
