import { foldCase, keyHolder } from '#libs/shared/kernel';
import { labelOf } from '#libs/formats/audit';
import { Extends } from '#libs/infra/platform';
import { ErasureSteps, type Erased, type ErasureSubject } from '#libs/tenancy/erasure';
import type { Caller } from '#libs/tenancy/orgs';
import { pseudonymOf } from '#libs/learning/runs';
import { HoldoutStore } from './holdout-store.js';

const subjectsOf = (subject: ErasureSubject) =>
  'person' in subject
    ? [`person:${subject.person}`, `person:${foldCase(labelOf(subject.person))}`, keyHolder(subject.person)]
    : [`agent:${subject.agentId}`, `agent:${labelOf(subject.agentId)}`];

@Extends(ErasureSteps)
export class HoldoutErasure {
  constructor(private readonly store: HoldoutStore) {}

  async erase({ orgId }: Caller, subject: ErasureSubject): Promise<Erased> {
    const pseudonyms = subjectsOf(subject).map((each) => pseudonymOf(orgId, each));
    await this.store.anonymise(orgId, pseudonyms);
    return {};
  }
}
