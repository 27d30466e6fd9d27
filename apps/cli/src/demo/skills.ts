import type { DemoSkill } from './skill-files.js';

export const DEPLOY: DemoSkill = {
  key: 'deploy-service',
  category: 'engineering',
  description: 'Roll a service out through staging and a canary. Use when asked to deploy or ship a change.',
  title: 'Deploy a service',
  steps: [
    'Check that the commit is on `main` and that its pipeline is green.',
    'Deploy to staging, and run `scripts/smoke.sh <service>`.',
    'Send 5% of production traffic to the new build for ten minutes.',
    'Compare the canary with the limits below. If it passes, send it the rest.',
    'If it fails, follow [the rollback guide](references/rollback.md).',
  ],
  notes: `## Canary limits

| Signal      | Limit                 |
| ----------- | --------------------- |
| Error rate  | below 0.5%            |
| p99 latency | within 10% of the old |
| Restarts    | none                  |`,
  files: {
    'scripts/smoke.sh': '#!/bin/sh\nset -eu\ncurl --fail --silent "https://staging.example.com/$1/healthz"\n',
    'references/rollback.md':
      '# Rolling back\n\nSend all traffic to the previous build first. Look for the cause afterwards.\n',
  },
};

export const CODE_REVIEW: DemoSkill = {
  key: 'code-review',
  category: 'engineering',
  description:
    'Review a pull request for correctness, tests and clarity. Use when asked to look over a diff.',
  title: 'Review a pull request',
  steps: [
    'Read the description, and say in one sentence what the change is for.',
    'Read the tests before the code. Note each behaviour that has none.',
    'Trace one failure path: a timeout, an empty list or a repeated request.',
    'Mark each comment as **blocking** or **optional**.',
  ],
};

export const MIGRATION: DemoSkill = {
  key: 'database-migration',
  category: 'engineering',
  description: 'Change a Postgres schema without downtime. Use when adding, renaming or dropping a column.',
  title: 'Migrate a database',
  steps: [
    'Add the new column as nullable, and write to both the old and the new.',
    'Backfill in batches of 5,000 rows, pausing while replicas lag.',
    'Build indexes concurrently, under a lock timeout.',
    'Move reads over. Drop the old column one release later.',
  ],
  notes: `## Example

\`\`\`sql
SET lock_timeout = '2s';
CREATE INDEX CONCURRENTLY orders_by_customer ON orders (customer_id);
\`\`\``,
};

export const INCIDENT: DemoSkill = {
  key: 'incident-response',
  category: 'operations',
  description:
    'Lead an outage from the first alert to the all-clear. Use when production is down or degraded.',
  title: 'Respond to an incident',
  steps: [
    'State what customers see, since when, and how many are affected.',
    'Page the owning team, and open one channel for the incident.',
    'Undo the latest change before you look for the cause.',
    'Post an update every 20 minutes, from `templates/update.md`.',
  ],
  files: { 'templates/update.md': '**Impact:**\n\n**What we know:**\n\n**Next update at:**\n' },
};

export const REFUND: DemoSkill = {
  key: 'refund-policy',
  category: 'support',
  description:
    'Decide whether an order qualifies for a refund. Use when a customer asks for their money back.',
  title: 'Handle a refund',
  steps: [
    'Find the order, and confirm that it belongs to the customer.',
    'Within 30 days of delivery, refund in full to the original payment method.',
    'After 30 days, offer store credit.',
    'Hand any refund above 500 euros to a team lead.',
  ],
};

export const TRIAGE: DemoSkill = {
  key: 'ticket-triage',
  category: 'support',
  description: 'Give a support ticket its priority and queue. Use when new tickets wait in the inbox.',
  title: 'Triage a ticket',
  steps: [
    'Merge it into an open ticket about the same problem, if there is one.',
    'Make it urgent if the customer cannot pay or sign in.',
    'Choose the queue: billing, shipping, account or product.',
    'Reply with what happens next, and by when.',
  ],
};

export const SQL: DemoSkill = {
  key: 'warehouse-queries',
  category: 'data',
  description: 'Answer a business question from the data warehouse. Use when asked for a metric or a trend.',
  title: 'Query the warehouse',
  steps: [
    'Look the metric up in [the glossary](references/metrics.md).',
    'Filter on the partition column, `event_date`.',
    'Leave out test accounts and cancelled orders.',
    'Give the query with the answer, so that it can be checked.',
  ],
  files: {
    'references/metrics.md':
      '# Metrics\n\n- **Active customer:** placed an order in the last 90 days.\n- **Net revenue:** sales less refunds and tax.\n',
  },
};

export const RELEASE_NOTES: DemoSkill = {
  key: 'release-notes',
  category: 'writing',
  description: 'Write release notes from merged pull requests. Use when a release is tagged.',
  title: 'Write release notes',
  steps: [
    'List the pull requests that were merged since the last tag.',
    'Drop those that no customer would notice.',
    'Group the rest under Added, Changed and Fixed, with breaking changes first.',
  ],
};

export const DEPENDENCIES: DemoSkill = {
  key: 'dependency-upgrade',
  category: 'engineering',
  description:
    'Upgrade a library and prove that nothing broke. Use when a package is outdated or vulnerable.',
  title: 'Upgrade a dependency',
  steps: [
    'Read the changelog between the two versions.',
    'Upgrade one package at a time, and commit the lock file with it.',
    'Run the whole test suite, and quote its result in the pull request.',
  ],
};

export const LEGACY_VPN: DemoSkill = {
  key: 'legacy-vpn-setup',
  category: 'operations',
  description: 'Connect a laptop to the old office VPN. Use when someone needs the on-premises network.',
  title: 'Set up the old VPN',
  steps: ['Ask the help desk for a device certificate.', 'Import it, and connect to `vpn.example.com`.'],
};

export const ORG_SKILLS: DemoSkill[] = [
  DEPLOY,
  CODE_REVIEW,
  MIGRATION,
  INCIDENT,
  REFUND,
  TRIAGE,
  SQL,
  RELEASE_NOTES,
  DEPENDENCIES,
  LEGACY_VPN,
  {
    key: 'postmortem',
    category: 'writing',
    description: 'Write a blameless account of an incident. Use once an outage is over.',
    title: 'Write a postmortem',
    steps: [
      'Build the timeline from alerts, deploys and the incident channel.',
      'Name the conditions that allowed the failure, never a person.',
      'Give each action an owning team and a date.',
    ],
  },
  {
    key: 'api-design',
    category: 'engineering',
    description:
      'Shape a REST endpoint to the house conventions. Use when adding or changing a public route.',
    title: 'Design an endpoint',
    steps: [
      'Name the resource with a plural noun.',
      'Page every list with a cursor.',
      'Accept an `Idempotency-Key` on every write.',
      'Add fields freely, but never rename or remove a released one.',
    ],
  },
];

export const PROJECT_SKILL: DemoSkill = {
  key: 'accessibility-check',
  category: 'design',
  description: 'Check a storefront page against WCAG 2.2 AA. Use before merging a change to the interface.',
  title: 'Check accessibility',
  steps: [
    'Complete the checkout with the keyboard alone.',
    'Check that text has a contrast of at least 4.5 to 1.',
    'Zoom to 200%, and look for clipped or overlapping text.',
  ],
};

export const PROFILE_SKILL: DemoSkill = {
  key: 'backup-check',
  category: 'operations',
  description: "Prove that last night's backup can be restored. Use for the daily check of backups.",
  title: 'Check a backup',
  steps: [
    'Restore the newest snapshot into a scratch database.',
    'Compare the row counts of the five largest tables with production.',
    "Report the snapshot's age and how long the restore took.",
  ],
};
