import { Injectable } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { ExtensionPoint, type Access } from '#libs/infra/platform';
import type { Caller } from '../caller.js';

/** A credential other than a key. It admits the callers of the routes that name it in `via`. */
export interface AuthScheme {
  readonly scheme: string;
  /** Checks the credential and the route's `needs`, or throws. */
  admit(request: FastifyRequest, access: Access): Promise<Caller>;
}

@Injectable()
export class AuthSchemes extends ExtensionPoint<AuthScheme> {
  named(name: string): AuthScheme {
    const found = this.all.find(({ scheme }) => scheme === name);
    if (!found) throw new Error(`No scheme admits callers via ${name}.`);
    return found;
  }
}

@Injectable()
export class RequestLimiters extends ExtensionPoint<{
  /** Holds an authenticated caller back, or throws, if its org is over a limit. `identifyAgain` renews the caller. */
  admit(
    caller: Caller,
    access: Access,
    reply: FastifyReply,
    identifyAgain: () => Promise<void>,
  ): Promise<void>;
}> {}
