import type { WebhookEvent } from '#libs/shared/contracts';
import type { Aggregate } from '#libs/infra/event-store';
import { dependant } from '#libs/tenancy/orgs';
import { endpointRules, type OrgEndpoints } from './domain/endpoints.js';

export const STREAM_ID = 'all';

export const webhooksAggregate: Aggregate<OrgEndpoints, WebhookEvent, WebhookEvent, OrgEndpoints> = {
  ...endpointRules,
  kind: 'webhooks',
  section: 'keys',
  events: {
    WebhookAdded: 'A webhook was added',
    WebhookChanged: 'A webhook was changed',
    WebhookRotated: "A webhook's secret was replaced",
    WebhookResealed: null,
    WebhookEnabled: 'A webhook was enabled',
    WebhookDisabled: ({ cause }) =>
      `A webhook was disabled${cause === 'asked' ? '' : `: its receiver is ${cause}`}`,
    WebhookRemoved: 'A webhook was removed',
  },
  subjectOf: ({ webhookId }) => webhookId,
  entry: (state) => state,
};

export const TEAM_WEBHOOKS = dependant(
  'webhook',
  webhooksAggregate,
  ({ endpoints }, id) => endpoints.filter(({ team }) => team === id).length,
);
