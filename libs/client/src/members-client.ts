import type { Resource } from './resource.js';

export class MembersClient {
  constructor(readonly routes: Resource) {}
}
