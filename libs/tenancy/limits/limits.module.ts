import { Aggregates } from '#libs/infra/event-store';
import { extend, Feature } from '#libs/infra/platform';
import { limitsAggregate } from './aggregates.js';
import { LimitsController } from './http/limits.controller.js';
import { RequestLimiter } from './http/request-limiter.js';
import { LimitReports } from './limit-reports.js';
import { OrgLimits } from './org-limits.js';
import { EVENTS_PER_DAY, STORED_BYTES } from './quotas/log-meters.js';
import { Meters } from './quotas/meters.js';
import { Quotas } from './quotas/quotas.js';
import { ActiveOrgs } from './rates/active-orgs.js';
import { Admission } from './rates/admission.js';
import { ChangePacer } from './rates/change-pacer.js';
import { RateLimiter } from './rates/rate-limiter.js';
import { SharedBuckets } from './rates/shared-buckets.js';
import { SharedCounts } from './rates/shared-counts.js';

@Feature({
  controllers: [LimitsController],
  providers: [
    ActiveOrgs,
    Admission,
    ChangePacer,
    LimitReports,
    Meters,
    OrgLimits,
    Quotas,
    RateLimiter,
    RequestLimiter,
    SharedBuckets,
    SharedCounts,
    extend(Aggregates, limitsAggregate),
    extend(Meters, STORED_BYTES, EVENTS_PER_DAY),
  ],
})
export class LimitsModule {}
