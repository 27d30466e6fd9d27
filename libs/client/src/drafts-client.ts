import type { Resource } from './resource.js';

export class DraftsClient {
  constructor(private readonly routes: Resource) {}
}
