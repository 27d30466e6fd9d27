import { FastifyAdapter } from '@nestjs/platform-fastify';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { Refusal } from '#libs/shared/kernel';
import type { Config } from '../config.js';
import { addEtags } from './etag.js';
import { parseJsonBody } from './json-body.js';
import { sendProblem } from './problem.js';
import { REQUEST_ID_HEADER, requestIdOf } from './request-id.js';
import { spareSlowUploads } from './slow-upload.js';

const MIB = 1 << 20;
const UNREAD = 'application/x-unread';

/** Every body is JSON unless its route says otherwise, so `curl -d` works without a Content-Type. */
function parseBodies(fastify: FastifyInstance, config: Config): void {
  // Base64 and JSON's escapes make a body larger than the files in it.
  const uploadLimit = 2 * config.bundleLimits.maxBytes + MIB;
  fastify.addHook('onRoute', (route) => {
    route.bodyLimit = route.config?.upload
      ? uploadLimit
      : (route.config?.rawBody ?? route.config?.maxJsonBytes);
    if (!route.config?.streamsBody) return;
    // Fastify picks a parser by the type alone, whatever the route.
    route.preParsing = (request, _reply, payload, done) => {
      request.raw.headers['content-type'] = UNREAD;
      done(null, payload);
    };
  });
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser(UNREAD, (_request, _payload, done) => done(null));
  fastify.addContentTypeParser('*', { parseAs: 'buffer' }, (request, body: Buffer, done) => {
    try {
      done(null, request.routeOptions.config.rawBody ? body : parseJsonBody(body));
    } catch (error) {
      done(error as Error);
    }
  });
}

/** Nest adds an `onResponse` hook that has nothing to do, for which Fastify would watch and time every response. */
class LeanAdapter extends FastifyAdapter {
  override setInstance(instance: unknown): void {
    super.setInstance(instance);
    const fastify = instance as { addHook: (name: string, hook: unknown) => unknown };
    const { addHook } = fastify;
    fastify.addHook = (name, hook) => {
      if (name !== 'onResponse') return addHook.call(fastify, name, hook);
      fastify.addHook = addHook;
      return fastify;
    };
  }
}

/** Cross-cutting work lives in Fastify hooks, which cost far less per request than Nest interceptors. */
export function createHttpAdapter(
  config: Config,
  watch: (request: FastifyRequest, reply: FastifyReply) => void,
): FastifyAdapter {
  const begin = (request: FastifyRequest, reply: FastifyReply) => {
    watch(request, reply.header(REQUEST_ID_HEADER, request.id));
  };
  const adapter = new LeanAdapter({
    bodyLimit: MIB,
    skipMiddie: true,
    trustProxy: config.trustedProxies.length > 0 && config.trustedProxies,
    requestTimeout: 300_000,
    forceCloseConnections: 'idle',
    routerOptions: { ignoreTrailingSlash: true, maxParamLength: 2000 },
    genReqId: requestIdOf,
    frameworkErrors: (_error: Error, request: FastifyRequest, reply: FastifyReply) => {
      begin(request, reply);
      sendProblem(
        reply,
        new Refusal('invalid_request', 'The URL is malformed or too long. Percent-encode it as UTF-8.'),
      );
    },
  });
  const fastify = adapter.getInstance<FastifyInstance>();
  fastify.addHook('onRequest', (request, reply, done) => {
    begin(request, reply);
    done();
  });
  parseBodies(fastify, config);
  spareSlowUploads(fastify.server);
  addEtags(fastify);
  return adapter;
}
