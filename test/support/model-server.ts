import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

export interface ModelCall {
  path: string;
  headers: IncomingHttpHeaders;
  body: Record<string, unknown>;
  /** The same for both chat protocols. */
  system: string;
  user: string;
  /** The tools that are offered, and what earlier calls of them gave. */
  tools: string[];
  toolResults: string[];
  /** The texts to embed. */
  input: string[];
}

interface Said {
  text?: string;
  calls?: { name: string; input: unknown }[];
  /** Default: 2. */
  tokens?: number;
}

/** What the model says or calls, the vectors that it gives, an HTTP answer as it is, or no answer at all. */
export type ModelReply =
  | Said
  | { vectors: unknown[] }
  | { status: number; headers?: Record<string, string>; body?: string }
  | 'silence';

type Script = (call: ModelCall) => ModelReply | Promise<ModelReply>;

const textOf = (content): string =>
  Array.isArray(content) ? content.map(({ text }) => text).join('') : (content ?? '');

function callOf(path: string, headers: IncomingHttpHeaders, body): ModelCall {
  const said = (who: string) => textOf(body.messages?.find(({ role }) => role === who)?.content);
  const system = textOf(body.system) || said('system');
  const tools = (body.tools ?? []).map((tool) => (tool.function ?? tool).name);
  const toolResults = (body.messages ?? [])
    .flatMap((message) => (Array.isArray(message.content) ? message.content : [message]))
    .filter(({ role, type }) => role === 'tool' || type === 'tool_result')
    .map(({ content }) => textOf(content));
  return { path, headers, body, system, user: said('user'), tools, toolResults, input: body.input ?? [] };
}

function inProtocol({ path, body: { model }, toolResults }: ModelCall, reply: Said | { vectors: unknown[] }) {
  if ('vectors' in reply)
    return { model, data: reply.vectors.map((embedding, index) => ({ index, embedding })) };
  const { text, tokens = 2 } = reply;
  const calls = reply.calls?.map((call, index) => ({ ...call, id: `call_${toolResults.length + index}` }));
  if (path.endsWith('/messages')) {
    return {
      id: 'msg_1',
      type: 'message',
      role: 'assistant',
      model,
      content: calls?.map((call) => ({ type: 'tool_use', ...call })) ?? [{ type: 'text', text }],
      stop_reason: calls ? 'tool_use' : 'end_turn',
      usage: { input_tokens: tokens - 1, output_tokens: 1 },
    };
  }
  const message = {
    role: 'assistant',
    content: text,
    tool_calls: calls?.map(({ id, name, input }) => ({
      id,
      type: 'function',
      function: { name, arguments: JSON.stringify(input) },
    })),
  };
  return {
    id: 'chat_1',
    model,
    choices: [{ index: 0, message, finish_reason: calls ? 'tool_calls' : 'stop' }],
    usage: { prompt_tokens: tokens - 1, completion_tokens: 1 },
  };
}

export type ModelServer = Awaited<ReturnType<typeof startModelServer>>;

/** A scripted provider on loopback: Anthropic's messages, and OpenAI's chat completions and embeddings. */
export async function startModelServer() {
  const scripts = new Map<string, { script: Script; calls: ModelCall[] }>();
  const server = createServer(async (request, response) => {
    const [, id, ...steps] = request.url.split('/');
    const call = callOf(`/${steps.join('/')}`, request.headers, await json(request));
    const provider = scripts.get(id);
    provider.calls.push(call);
    const reply = await provider.script(call);
    if (reply === 'silence') return;
    const { status, headers, body } =
      'status' in reply ? reply : { status: 200, headers: {}, body: JSON.stringify(inProtocol(call, reply)) };
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    /** For `SKILLHIVE_FETCH_ALLOW`. */
    host,

    /** Each has its own address, so that one test's background work is not counted in another. */
    provider(script: Script) {
      const id = String(scripts.size);
      const provider = { baseUrl: `http://${host}/${id}/v1`, script, calls: [] as ModelCall[] };
      scripts.set(id, provider);
      return provider;
    },

    async stop() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

export type ScriptedProvider = ReturnType<ModelServer['provider']>;
