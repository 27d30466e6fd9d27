import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

function eventsOf(model, block) {
  const isCall = block.type === 'tool_use';
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = {
    id: `msg_${crypto.randomUUID()}`,
    type: 'message',
    role: 'assistant',
    model,
    content: [],
    usage,
  };
  const delta = isCall
    ? { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }
    : { type: 'text_delta', text: block.text };
  return [
    { type: 'message_start', message },
    {
      type: 'content_block_start',
      index: 0,
      content_block: { ...block, ...(isCall ? { input: {} } : { text: '' }) },
    },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: isCall ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ];
}

/** A stand-in for Anthropic's Messages API. `answer(request)` gives the one content block of each reply. */
export async function startModel(answer, address = '127.0.0.1') {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    if (request.url.split('?')[0] !== '/v1/messages') return void response.writeHead(404).end();
    const asked = JSON.parse(body);
    requests.push(body);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of eventsOf(asked.model, answer(asked)))
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    response.end();
  });
  await once(server.listen(0, address), 'listening');
  return {
    url: `http://${address}:${server.address().port}`,
    requests,
    stop: () => server.close().closeAllConnections(),
  };
}
