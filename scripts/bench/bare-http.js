// The read benchmark's baseline: it responds to every request with the bytes and headers that it was last given.
import { once } from 'node:events';
import { createServer } from 'node:http';

let headers, body;
const server = createServer((_request, response) => response.writeHead(200, headers).end(body));
const listening = once(server.listen(0, '127.0.0.1'), 'listening');

process.on('message', async (response) => {
  ({ headers, body } = response);
  await listening;
  process.send({ url: `http://127.0.0.1:${server.address().port}`, pid: process.pid });
});
