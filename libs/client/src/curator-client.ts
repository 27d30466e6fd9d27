import type { Resource } from './resource.js';

export class CuratorClient {
  constructor(private readonly routes: Resource) {}
}
