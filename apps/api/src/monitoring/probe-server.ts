import { createServer, type Server } from 'node:http';
import type { FastifyInstance } from 'fastify';

const PROBES = /^\/(healthz|readyz|metrics)(\?|$)/;

/** A worker has every route, and lets only these be reached. */
export function createProbeServer(fastify: FastifyInstance): Server {
  return createServer((request, response) => {
    if (PROBES.test(request.url ?? '')) fastify.routing(request, response);
    else response.writeHead(404).end('This is a worker. It answers /healthz, /readyz and /metrics.\n');
  });
}
