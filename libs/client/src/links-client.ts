import type { Resource } from './resource.js';

export class LinksClient {
  constructor(private readonly routes: Resource) {}
}
