import { Feature } from '#libs/infra/platform';
import { TriggersController } from './http/triggers.controller.js';
import { ServedQueries } from './served-queries.js';
import { TriggerEstimates } from './trigger-estimates.js';

@Feature({ controllers: [TriggersController], providers: [ServedQueries, TriggerEstimates] })
export class TriggersModule {}
