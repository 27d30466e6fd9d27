import { once } from 'node:events';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { stopUnderLoad } from '../../scripts/faults/graceful-stop.js';
import { binaryFile, picture } from '../../scripts/faults/pictures.js';
import { Tally } from '../../scripts/faults/tally.js';
import { serverProcess } from '../../scripts/support/server-process.js';
import { eventually } from '#test/http.js';
import { startOwnServer } from '#test/server.js';
import { skill } from '#test/skills.js';
import { describeOnServers } from '#test/storage.js';

/** More than the sockets' buffers take, so the response is still being sent. */
const LARGE = picture('large', 12 << 20);

describeOnServers('a node that gets SIGTERM under load', () => {
  it('serves every request that got a connection, and stores what it has counted', async () => {
    const other = await startOwnServer();
    const node = serverProcess({ role: 'api', env: { ...other.storage.env, SKILLHIVE_LOG_LEVEL: 'warn' } });
    try {
      const [org] = await Promise.all([other.createOrg(), node.start()]);
      await org.put('/skills/tidy', skill());
      await org.put('/skills/large', skill(undefined, undefined, binaryFile('large.png', LARGE)));
      const base = `/v1/orgs/${org.slug}`;
      const head = (line: string) => `${line} HTTP/1.1\r\nhost: x\r\nauthorization: Bearer ${org.apiKey}\r\n`;
      const read = `${head(`GET ${base}/teams`)}\r\n`;
      const port = Number(new URL(node.url).port);
      const open = async (sent: string) => {
        const socket = connect(port, '127.0.0.1');
        await once(socket, 'connect');
        socket.write(sent);
        return socket;
      };

      const body = JSON.stringify(skill('Sent slowly.'));
      const uploading = await open(
        `${head(`PUT ${base}/skills/slow`)}content-length: ${body.length}\r\n\r\n`,
      );
      const downloading = await open(`${head(`GET ${base}/skills/large/files/large.png`)}\r\n`);
      const halfSent = await open(read.slice(0, 20));
      const [kept, idle, silent] = [await open(read), await open(read), await open('')];
      await Promise.all([once(downloading, 'readable'), once(kept, 'data'), once(idle, 'data')]);

      const tally = new Tally();
      const request = { path: `${base}/skills/tidy`, token: org.apiKey, agent: 'busy' };
      const stopping = stopUnderLoad(node, request, tally);
      await eventually(() => expect(open('').then((socket) => socket.destroy())).rejects.toThrow('REFUSED'));

      uploading.write(body);
      expect(await text(uploading)).toMatch(/^HTTP\/1.1 201 .*connection: close/is);
      const downloaded = downloading.toArray();
      await sleep(300);
      kept.write(read);
      expect(await text(kept)).toMatch(/^HTTP\/1.1 200 .*connection: close/is);
      // These two were closed as idle, and the request that is half sent was spared.
      expect([await text(idle), await text(silent)]).toEqual(['', '']);
      halfSent.write(read.slice(20));
      expect(await text(halfSent)).toMatch(/^HTTP\/1.1 200 /);
      expect(Buffer.concat(await downloaded).includes(LARGE)).toBe(true);

      const served = await stopping;
      expect(tally.breaches).toEqual([]);
      expect(served).toBeGreaterThan(1);
      expect((await org.get('/skills/tidy/exposure')).body).toMatchObject({
        complete: true,
        downloads: [{ agentId: 'busy', downloads: served }],
      });
    } finally {
      await node.retire('SIGKILL');
      await other.stop();
    }
  });
});
