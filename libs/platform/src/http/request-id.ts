import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { FastifyInstance } from 'fastify';
import { withRequestId } from '../log.js';

export const REQUEST_ID_HEADER = 'x-request-id';

/** Wide enough for the ids of common proxies and tracers, and safe in a header, a log and an error's text. */
const WELL_FORMED = /^[\w.:=+/-]{1,128}$/;

export function requestIdOf({ headers }: Pick<IncomingMessage, 'headers'>): string {
  const given = headers[REQUEST_ID_HEADER];
  return typeof given === 'string' && WELL_FORMED.test(given) ? given : randomUUID();
}

/** The scope is entered after the body has been read, as it would not outlast the socket's events. */
export function logWithRequestIds(fastify: FastifyInstance): void {
  fastify.addHook('preHandler', (request, _reply, done) => withRequestId(request.id, done));
}
