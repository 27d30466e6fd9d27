import { Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { Refusal } from '#libs/shared/kernel';
import { Config, publicUrlOf } from '#libs/infra/platform';
import { LOOPBACK_HOSTS } from '../domain/redirect-uris.js';

/** The address under which Skillhive is an authorization server. */
@Injectable()
export class OAuthIssuer {
  constructor(private readonly config: Config) {}

  /**
   * Without a public URL, the Host header counts only if it names loopback or the server's own socket. Any other
   * name is the caller's choice, and to that caller the socket's address may be some other program's.
   */
  find(request: FastifyRequest): string | undefined {
    const own = URL.parse(publicUrlOf(this.config, request))?.origin;
    if (this.config.publicUrl) return own;
    const asked = URL.parse(`http://${request.headers.host ?? ''}`);
    return asked && (asked.origin === own || LOOPBACK_HOSTS.includes(asked.hostname))
      ? asked.origin
      : undefined;
  }

  of(request: FastifyRequest): string {
    const issuer = this.find(request);
    if (issuer) return issuer;
    throw new Refusal(
      'not_found',
      'MCP clients cannot sign in at this address. The operator must set SKILLHIVE_PUBLIC_URL to it.',
    );
  }
}
