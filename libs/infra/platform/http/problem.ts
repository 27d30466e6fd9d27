import { STATUS_CODES } from 'node:http';
import { Catch, HttpException, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { formatBytes, ERROR_STATUS, type Problem } from '#libs/shared/contracts';
import { Refusal, truncate } from '#libs/shared/kernel';
import { isOutage, refusalOfOutage } from '../database/outage.js';
import type { Log } from '../log.js';

export const PROBLEM_TYPE = 'application/problem+json';

export function problemOf({ code, message, details }: Refusal): Problem {
  const status = ERROR_STATUS[code];
  return {
    ...details,
    type: 'about:blank',
    title: STATUS_CODES[status] ?? 'Error',
    status,
    code,
    detail: message,
  };
}

function statusOf(error: unknown): number {
  if (error instanceof HttpException) return error.getStatus();
  return (error as { statusCode?: number } | null)?.statusCode ?? 500;
}

/** Gives every failure a code and a fix. Only what nobody foresaw is logged, and gives a 500. */
export function refusalOf(error: unknown, request: FastifyRequest, log: Log): Refusal {
  if (error instanceof Refusal) return error;
  const status = statusOf(error);
  if (status === 404) return new Refusal('not_found', 'There is no such route. /docs lists them all.');
  if (status === 413) {
    const limit = request.routeOptions.bodyLimit;
    return new Refusal(
      'body_too_large',
      `The request's body is over this route's limit of ${formatBytes(limit)}. Send less.`,
      { limit },
    );
  }
  if (status === 415) {
    return new Refusal(
      'unsupported_media_type',
      'This route does not take that Content-Type. /docs says which it takes.',
    );
  }
  if (status < 500) return new Refusal('invalid_request', truncate((error as Error).message, 300));
  if (isOutage(error)) return refusalOfOutage(error, log);

  log.error('A request failed', error, { requestId: request.id, route: request.routeOptions.url });
  return new Refusal(
    'internal_error',
    `The server failed. Its log has the cause under the request id ${request.id}.`,
  );
}

/** In seconds. */
export const retryAfterOf = ({ details }: Refusal): number =>
  typeof details.retryAfter === 'number' ? details.retryAfter : 1;

/** For a refusal that is sent in any form. */
export function addRetryAfter(reply: FastifyReply, refusal: Refusal): FastifyReply {
  const status = ERROR_STATUS[refusal.code];
  return status === 429 || status === 503 ? reply.header('retry-after', retryAfterOf(refusal)) : reply;
}

export function sendProblem(reply: FastifyReply, refusal: Refusal, { basic = false } = {}): void {
  const problem = problemOf(refusal);
  if (problem.status === 401) {
    reply.header('www-authenticate', basic ? 'Basic realm="Skillhive"' : 'Bearer');
  }
  addRetryAfter(reply, refusal).removeHeader('etag');
  void reply.status(problem.status).type(PROBLEM_TYPE).send(JSON.stringify(problem));
}

@Catch()
export class ProblemFilter implements ExceptionFilter {
  constructor(private readonly log: Log) {}

  catch(error: unknown, host: ArgumentsHost): void {
    const request = host.switchToHttp().getRequest<FastifyRequest>();
    const reply = host.switchToHttp().getResponse<FastifyReply>();
    const refusal = refusalOf(error, request, this.log);
    const { sendRefusal, access } = request.routeOptions.config;
    if (sendRefusal) sendRefusal(reply, refusal);
    else sendProblem(reply, refusal, { basic: access?.basic });
  }
}
