import type { Resource } from './resource.js';

export class BlueprintsClient {
  constructor(readonly routes: Resource) {}
}
