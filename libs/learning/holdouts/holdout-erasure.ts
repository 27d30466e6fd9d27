import { Extends } from '#libs/infra/platform';
import { ErasureSteps, type Erased, type ErasureSubject } from '#libs/tenancy/erasure';
import type { Caller } from '#libs/tenancy/orgs';
import { pseudonymOf, subjectsNamed } from '#libs/learning/runs';
import { HoldoutStore } from './holdout-store.js';

@Extends(ErasureSteps)
export class HoldoutErasure {
  constructor(private readonly store: HoldoutStore) {}

  async erase({ orgId }: Caller, subject: ErasureSubject): Promise<Erased> {
    const pseudonyms = subjectsNamed(subject).map((each) => pseudonymOf(orgId, each));
    await this.store.anonymise(orgId, pseudonyms);
    return {};
  }
}
