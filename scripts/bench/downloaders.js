// Many agents that download the same thing at once. They stand for other machines, so they yield the CPU.
import { once } from 'node:events';
import { request } from 'node:http';
import { setPriority } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';

/** As the released client, which gives up sooner after a 503. */
const RETRIES = { 429: 10, 503: 3 };

async function download({ url, token, body }) {
  const options = { method: body ? 'POST' : 'GET', headers: { authorization: `Bearer ${token}` } };
  for (let attempt = 0; ; attempt++) {
    const [response] = await once(request(url, options).end(body), 'response');
    let bytes = 0;
    await once(
      response.on('data', ({ length }) => (bytes += length)),
      'end',
    );
    if (response.statusCode === 200) return bytes;
    if (!(attempt < RETRIES[response.statusCode])) return `HTTP ${response.statusCode}`;
    await sleep(1000 * (Number(response.headers['retry-after'] ?? 1) + Math.random()));
  }
}

setPriority(19);
process.on('message', async (calls) =>
  process.send(await Promise.all(calls.map((call) => download(call).catch(({ message }) => message)))),
);
