import type { Resource } from './resource.js';

export class SourcesClient {
  constructor(private readonly routes: Resource) {}
}
