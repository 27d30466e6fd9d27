// Stops a node with SIGTERM while clients of every habit keep it busy.
import { Agent, get } from 'node:http';
import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';

const BEFORE_MS = 300;
/** Connections that are kept or new for each request, used at once or after a pause. */
const HABITS = [true, false].flatMap((keepAlive) =>
  [5, 20, 100, 400].map((pauseMs) => ({ keepAlive, pauseMs })),
);

const statusOf = (url, options) =>
  new Promise((resolve, reject) => {
    get(url, options, (response) => {
      finished(response.resume()).then(() => resolve(response.statusCode), reject);
    }).on('error', reject);
  });

/** Reads until its connection is refused, which tells a client that nothing was sent. */
async function readUntilRefused({ url, headers, tally }, { keepAlive, pauseMs }) {
  const agent = new Agent({ keepAlive });
  for (let served = 0; ; await sleep(pauseMs)) {
    const { status, error } = await statusOf(url, { agent, headers }).then(
      (status) => ({ status }),
      (error) => ({ error }),
    );
    if (error?.code === 'ECONNREFUSED') return served;
    const connection = keepAlive ? 'a kept connection' : 'a new connection';
    tally.observe('noReset', !error, `${connection} ended with ${error?.message}`);
    if (status === 200) served++;
  }
}

/** Gives how many reads of `path` were served. Each is a download by `agent`, whose count must be stored. */
export async function stopUnderLoad(node, { path, token, agent }, tally) {
  const headers = { authorization: `Bearer ${token}`, 'x-agent-id': agent };
  const reading = { url: node.url + path, headers, tally };
  const counts = Promise.all(HABITS.map((habit) => readUntilRefused(reading, habit)));
  await sleep(BEFORE_MS);
  await stop(node, tally);
  return (await counts).reduce((sum, count) => sum + count);
}

export async function stop(server, tally) {
  await server.end('SIGTERM');
  tally.observe('noReset', server.exitCode === 0, `${server.name} exited with ${server.exitCode}`);
}
