import type { INestApplication, Type } from '@nestjs/common';
import type { FastifyInstance, FastifyReply } from 'fastify';

export interface DirectHandler {
  controller: Type;
  method: string | symbol;
}

type Handlers = Record<DirectHandler['method'], (reply: FastifyReply) => Promise<unknown>>;

/** Has Fastify call the handlers of `direct` routes itself. Hooks and the problem filter apply to them as to others. */
export function callDirectRoutes(fastify: FastifyInstance, app: INestApplication): void {
  fastify.addHook('onRoute', (route) => {
    const direct = route.config?.direct;
    if (!direct) return;
    const controller = app.get<Handlers>(direct.controller);
    const handle = controller[direct.method]?.bind(controller);
    if (handle) route.handler = (_request, reply) => handle(reply);
  });
}
