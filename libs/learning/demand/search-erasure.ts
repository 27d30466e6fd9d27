import { Extends } from '#libs/infra/platform';
import { ErasureSteps, type Erased, type ErasureSubject } from '#libs/tenancy/erasure';
import type { Caller } from '#libs/tenancy/orgs';
import { subjectsNamed } from '#libs/learning/runs';
import { SearchRecorder } from './search-recorder.js';
import { SearchStore } from './search-store.js';

/** What was learned from their runs goes with those runs' text, by a trigger. */
@Extends(ErasureSteps)
export class SearchErasure {
  constructor(
    private readonly recorder: SearchRecorder,
    private readonly store: SearchStore,
  ) {}

  async erase({ orgId }: Caller, subject: ErasureSubject): Promise<Erased> {
    await this.recorder.flush(orgId);
    await this.store.erase(orgId, subjectsNamed(subject), 'agentId' in subject ? [subject.agentId] : []);
    return {};
  }
}
