import { Feature } from '#libs/infra/platform';
import { Copies } from './copies.js';
import { Exposure } from './exposure.js';
import { Heartbeats } from './heartbeats.js';
import { UsageExpiry } from './jobs/usage-expiry.js';
import { RecentLoads } from './recent-loads.js';
import { RunLoads } from './run-loads.js';
import { SkillLoads } from './skill-loads.js';
import { UsageErasure } from './usage-erasure.js';
import { UsageGaps } from './usage-gaps.js';
import { UsageQueries } from './usage-queries.js';
import { UsageRecorder } from './usage-recorder.js';
import { UseCounts } from './use-counts.js';
import { UseSetStore } from './use-set-store.js';
import { UseStore } from './use-store.js';

@Feature({
  providers: [
    Copies,
    Exposure,
    Heartbeats,
    RecentLoads,
    RunLoads,
    SkillLoads,
    UsageErasure,
    UsageExpiry,
    UsageGaps,
    UsageQueries,
    UsageRecorder,
    UseCounts,
    UseSetStore,
    UseStore,
  ],
})
export class UsageModule {}
