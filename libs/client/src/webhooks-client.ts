import type { Resource } from './resource.js';

export class WebhooksClient {
  constructor(readonly routes: Resource) {}
}
