import type { Resource } from './resource.js';

export class FoldersClient {
  constructor(private readonly routes: Resource) {}
}
