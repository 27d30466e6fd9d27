import type { Resource } from './resource.js';

export class FollowsClient {
  constructor(private readonly routes: Resource) {}
}
