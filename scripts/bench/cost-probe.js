// Preloaded into a server that is measured. Whoever connects to its socket is told what the server has done so far.
import { subscribe } from 'node:diagnostics_channel';
import { createRequire } from 'node:module';
import { createServer } from 'node:net';
import { isMainThread } from 'node:worker_threads';

function listen(path) {
  let statements = 0;
  // The server may be another checkout's, with a copy of its own.
  const { prototype } = createRequire(process.argv[1])('pg').Client;
  const { query } = prototype;
  prototype.query = function (...args) {
    statements++;
    return query.apply(this, args);
  };

  let closedBytes = 0;
  const sockets = new Set();
  subscribe('net.server.socket', ({ socket }) => {
    if (!socket.localPort) return;
    sockets.add(socket);
    socket.once('close', () => {
      sockets.delete(socket);
      closedBytes += socket.bytesWritten;
    });
  });

  createServer((socket) => {
    const bytes = [...sockets].reduce((sum, { bytesWritten }) => sum + bytesWritten, closedBytes);
    const { user, system } = process.cpuUsage();
    socket.end(JSON.stringify({ statements, bytes, ownMs: (user + system) / 1000 }));
  })
    .listen(path)
    .unref();
}

if (isMainThread) listen(process.env.BENCH_PROBE);
