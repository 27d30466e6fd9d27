// A client that costs little, since the load shares its cores with the server.
import { Agent, request } from 'node:http';
import { buffer } from 'node:stream/consumers';

const GIVES_UP_MS = 120_000;

/** One program's connection, which opens with its first request. Nothing is retried. */
export async function withConnection(base, work) {
  const agent = new Agent({ keepAlive: true, maxSockets: 1 });
  const send = (path, { headers, body, expects = [200] }) =>
    new Promise((resolve, reject) => {
      const options = { agent, headers, method: body ? 'POST' : 'GET', timeout: GIVES_UP_MS };
      const outgoing = request(base + path, options, (response) => {
        const chunks = [];
        if (expects.includes(response.statusCode)) {
          response.on('data', (chunk) => chunks.push(chunk)).on('error', reject);
          response.on('end', () => resolve(chunks.length === 1 ? chunks[0] : Buffer.concat(chunks)));
        } else buffer(response).then(() => reject(new Error(`status ${response.statusCode}`)), reject);
      });
      outgoing.on('error', reject).on('timeout', () => outgoing.destroy(new Error('no answer')));
      outgoing.end(body);
    });
  try {
    return await work(send);
  } finally {
    agent.destroy();
  }
}

export const withKey = (apiKey, json) => ({
  headers: { authorization: `Bearer ${apiKey}`, ...(json && { 'content-type': 'application/json' }) },
  body: json && JSON.stringify(json),
});
