import type { OperatorStatus } from '#libs/contracts';
import type { Resource } from './resource.js';
import type { CallOptions } from './transport.js';

/** What concerns the whole installation. */
export class OperatorClient {
  constructor(private readonly routes: Resource) {}

  status(options?: CallOptions): Promise<OperatorStatus> {
    return this.routes.read(['operator', 'status'], {}, options);
  }
}
