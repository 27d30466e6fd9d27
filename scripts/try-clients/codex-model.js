import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

/** What every reply costs. As in the real API, the input includes what was cached. */
export const USAGE = {
  input_tokens: 100,
  input_tokens_details: { cached_tokens: 40 },
  output_tokens: 7,
  output_tokens_details: { reasoning_tokens: 0 },
  total_tokens: 107,
};

export const say = (words) => ({
  type: 'message',
  role: 'assistant',
  id: `msg_${crypto.randomUUID()}`,
  content: [{ type: 'output_text', text: words }],
});

/** The namespace of an MCP server's tool is `mcp__<server>`. */
export const call = (name, input, namespace) => ({
  type: 'function_call',
  call_id: `call_${crypto.randomUUID()}`,
  name,
  namespace,
  arguments: JSON.stringify(input),
});

export const shell = (cmd) => call('exec_command', { cmd });

/** An `answer` that gives these items one after the other, and then says "Done.". */
export function inOrder(...items) {
  return () => items.shift() ?? say('Done.');
}

/**
 * A stand-in for OpenAI's Responses API. `answer(request)` gives the one output item of each reply.
 * `args` are the options that point `codex` at it.
 */
export async function startCodexModel(answer, address = '127.0.0.1') {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    if (request.url.split('?')[0] !== '/v1/responses') return void response.writeHead(404).end();
    requests.push(body);
    const id = `resp_${crypto.randomUUID()}`;
    const events = [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item: await answer(JSON.parse(body)) },
      { type: 'response.completed', response: { id, usage: USAGE } },
    ];
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of events) response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    response.end();
  });
  await once(server.listen(0, address), 'listening');
  const url = `http://${address}:${server.address().port}`;
  const settings = [
    'model="scripted"',
    'model_provider="scripted"',
    `model_providers.scripted={name="scripted",base_url="${url}/v1",wire_api="responses"}`,
  ];
  return {
    url,
    args: settings.flatMap((setting) => ['-c', setting]),
    requests,
    stop: () => server.close().closeAllConnections(),
  };
}
