import type { Session } from '#libs/contracts';
import type { Resource } from './resource.js';
import type { CallOptions } from './transport.js';

export class SignInClient {
  constructor(private readonly routes: Resource) {}

  session(options?: CallOptions): Promise<Session> {
    return this.routes.read(['session'], {}, options);
  }
}
