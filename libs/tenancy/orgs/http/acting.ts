import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import type { Idempotency } from '#libs/infra/event-store';
import { Refusal, sha256 } from '#libs/shared/kernel';
import { OPERATOR, type Caller } from '../caller.js';

const MAX_KEY_LENGTH = 255;

const requestOf = (context: ExecutionContext) => context.switchToHttp().getRequest<FastifyRequest>();

function idempotencyOf({
  headers,
  method,
  url,
  body,
  caller,
  session,
}: FastifyRequest): Idempotency | undefined {
  const key = headers['idempotency-key']?.toString();
  if (key === undefined) return undefined;
  if (key.length === 0 || key.length > MAX_KEY_LENGTH) {
    throw new Refusal('invalid_request', `Idempotency-Key must have 1 to ${MAX_KEY_LENGTH} characters.`);
  }
  const content = sha256(Buffer.isBuffer(body) ? body : JSON.stringify(body ?? {}));
  // Each key has its own name space, so nobody can fetch another's reply. So has whatever acts with fewer rights.
  const agent = session && 'isAgent' in session ? session.id : caller?.deviceId;
  const space = (caller?.actor ?? OPERATOR) + (agent ? `/${agent}` : '');
  return { key: `${space} ${key}`, requestDigest: sha256(`${method} ${url} ${content}`) };
}

/** The caller that the auth guard admitted. */
export const Acting = createParamDecorator((_data, context: ExecutionContext): Caller => {
  const request = requestOf(context);
  if (!request.caller) throw new Error('This route admits callers who belong to no org.');
  return request.method === 'GET'
    ? request.caller
    : { ...request.caller, idempotency: idempotencyOf(request) };
});

/** For the operator's routes, which have no caller. */
export const IdempotencyKey = createParamDecorator((_data, context: ExecutionContext) =>
  idempotencyOf(requestOf(context)),
);
