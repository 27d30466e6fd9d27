import type { Resource } from './resource.js';

export class AutomationsClient {
  constructor(readonly routes: Resource) {}
}
