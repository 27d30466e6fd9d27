import type { Resource } from './resource.js';

export class OutcomesClient {
  constructor(private readonly routes: Resource) {}
}
