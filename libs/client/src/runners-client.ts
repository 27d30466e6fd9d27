import type { Resource } from './resource.js';

export class RunnersClient {
  constructor(readonly routes: Resource) {}
}
