import type { Resource } from './resource.js';

export class OverviewClient {
  constructor(readonly routes: Resource) {}
}
