import { once } from 'node:events';
import { createServer, request } from 'node:http';

/**
 * A proxy for git's `http.proxy`, to servers on loopback, that keeps the last pack. git's own trace of packs shows
 * only those that come in a side-band.
 */
export async function startPackRecorder() {
  let chunks = [];
  const server = createServer((asked, answer) => {
    const { url, method, headers } = asked;
    if (new URL(url).hostname !== '127.0.0.1') return void answer.writeHead(403).end();
    const passed = request(url, { method, headers, agent: false }, (response) => {
      const own = (chunks = []);
      response.on('data', (chunk) => own.push(chunk));
      response.pipe(answer.writeHead(response.statusCode, response.headers));
    });
    asked.pipe(passed.on('error', () => answer.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    setting: `http.proxy=http://127.0.0.1:${server.address().port}`,
    lastPack() {
      const body = Buffer.concat(chunks);
      if (!body.includes('PACK')) throw new Error('The last response held no pack.');
      return body.subarray(body.indexOf('PACK'));
    },
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}
