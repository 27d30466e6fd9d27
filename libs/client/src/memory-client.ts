import type { Resource } from './resource.js';

export class MemoryClient {
  constructor(private readonly routes: Resource) {}
}
