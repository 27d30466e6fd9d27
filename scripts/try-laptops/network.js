// Two network namespaces, joined by one cable and with no way out: the company's, and a laptop's.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { createServer } from 'node:tls';

export const SERVER_NAME = 'skills.example.test';
export const SERVER_ADDRESS = '10.77.0.1';
const LAPTOP_ADDRESS = '10.77.0.2';

/** With processes of its own too, so that none outlives the script. */
const OWN = ['--net', '--mount', '--pid', '--fork', '--kill-child', '--mount-proc'];

/** The first process must reap orphans, which a shell does and Node does not. */
const INIT = ['sh', '-c', '"$@"; exit', 'sh'];

const sh = (line) => execFileSync('sh', ['-ec', line]);

/** Runs this script again in the company's namespace, with mounts of its own, and gives its exit code. */
export function rerunIsolated(args, env) {
  const asRoot = process.getuid() === 0 ? [] : ['--map-root-user'];
  const command = [...asRoot, ...OWN, ...INIT, process.execPath, process.argv[1], ...args];
  return spawnSync('unshare', command, { stdio: 'inherit', env }).status ?? 1;
}

/** Gives the words that run a command on the laptop. From here on, /etc is a private copy. */
export async function joinLaptop(folder) {
  if (Object.keys(networkInterfaces()).length > 0) throw new Error('This must run in a new namespace.');
  sh(`mkdir "${folder}/etc" && cp -a /etc/. "${folder}/etc" 2>/dev/null || true`);
  writeFileSync(join(folder, 'etc', 'hosts'), `127.0.0.1 localhost\n${SERVER_ADDRESS} ${SERVER_NAME}\n`);
  execFileSync('mount', ['--bind', join(folder, 'etc'), '/etc']);

  // The namespace lasts as long as this process does, which ends with its input.
  const holder = spawn('unshare', ['--net', 'sh', '-c', 'echo; cat'], { stdio: ['pipe', 'pipe', 'inherit'] });
  await once(holder.stdout, 'data');
  const enter = ['nsenter', '--net', '--target', String(holder.pid)];
  sh(`ip link set lo up
      ip link add office type veth peer name laptop netns ${holder.pid}
      ip address add ${SERVER_ADDRESS}/24 dev office
      ip link set office up
      for words in 'link set lo up' 'address add ${LAPTOP_ADDRESS}/24 dev laptop' 'link set laptop up'; do
        ${enter.join(' ')} ip $words
      done`);
  return { enter, stop: () => holder.stdin.end() };
}

/** The company's TLS proxy. While `isUp` is false, it drops every connection. */
export async function startFront(tls) {
  const front = { isUp: true, upstreamPort: 0 };
  const server = createServer(tls, (socket) => {
    if (!front.isUp) return void socket.destroy();
    const upstream = connect(front.upstreamPort, '127.0.0.1');
    for (const end of [socket, upstream]) end.on('error', () => [socket.destroy(), upstream.destroy()]);
    socket.pipe(upstream).pipe(socket);
  });
  await once(server.listen(0, SERVER_ADDRESS).unref(), 'listening');
  return Object.assign(front, { url: `https://${SERVER_NAME}:${server.address().port}` });
}
