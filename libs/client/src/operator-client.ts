import type { Resource } from './resource.js';

export class OperatorClient {
  constructor(readonly routes: Resource) {}
}
