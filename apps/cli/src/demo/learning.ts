import type { Run, RunStep } from '#libs/shared/contracts';
import { skillMarkdown, type DemoSkill } from './skill-files.js';
import type { Stage } from './stage.js';

const AGENT_SKILLS: DemoSkill[] = [
  {
    key: 'flaky-test-hunt',
    category: 'engineering',
    description: 'Find why a test fails only sometimes. Use when a pipeline passes on its second try.',
    title: 'Hunt a flaky test',
    steps: [
      'Run the test 50 times alone, then 50 times with its neighbours.',
      'Look for a real clock, a shared port or an unordered query.',
      'Mend the cause. Never add a retry.',
    ],
  },
  // The curator reports that this one overlaps with release-notes.
  {
    key: 'changelog-entry',
    category: 'writing',
    description: 'Write a changelog entry from merged pull requests. Use when a release is tagged.',
    title: 'Write a changelog entry',
    steps: ['Collect the titles of the merged pull requests.', 'Rewrite each as what a customer can now do.'],
  },
];

const command = (command: string): RunStep => ({ kind: 'command', command });
const check = (command: string): RunStep => ({ kind: 'command', command, check: true });

const certificateRun = (person: string, host: string, prompt: string): Run => ({
  person,
  prompt,
  answer: `The load balancer now serves a new certificate for ${host}, and its chain verifies.`,
  steps: [
    command(`certbot certonly --dns-route53 -d ${host}`),
    command(`aws acm import-certificate --certificate fileb://certs/${host}.pem`),
    command('terraform apply -target=module.load_balancer'),
    check(`openssl s_client -verify_return_error -connect ${host}:443`),
  ],
});

/** Three people's runs of one task make one draft, and the run that needed more than its skill proposes an edit. */
const SHARED_RUNS: Run[] = [
  certificateRun(
    'platform-1@example.com',
    'staging.example.com',
    'Renew the TLS certificate for staging.example.com',
  ),
  certificateRun(
    'platform-2@example.com',
    'api.example.com',
    'the TLS cert of api.example.com expired, can you renew it?',
  ),
  certificateRun(
    'data-1@example.com',
    'reports.example.com',
    'Please renew the certificate on reports.example.com',
  ),
  {
    person: 'platform-3@example.com',
    prompt: 'Find why the checkout test fails only sometimes. The pipeline passes on its second try.',
    answer:
      'The test read a cart that an earlier test had left in the database. It now makes its own, and passes in any order.',
    steps: [
      { kind: 'load', key: 'flaky-test-hunt' },
      command('gh run download --name test-results'),
      command('git bisect run npx jest checkout.spec.ts'),
      check('npx jest --randomize checkout.spec.ts'),
    ],
  },
  {
    prompt: 'Optimize the slow product search query, which takes four seconds on large categories.',
    answer: `1. Ran \`EXPLAIN (ANALYZE, BUFFERS)\`, which showed a sort of the whole category.
2. Added an index on \`(category_id, rank)\`, built concurrently.
3. Replaced the offset with a cursor. The query now takes 12 ms.`,
  },
];

const RUNBOOK = `# Rotating the on-call shift

Hand the pager over so that no alert and no open problem is lost.

## Before the handover

- Close or reassign every open alert.
- Write down each silence that you added, and when it ends.

## At the handover

1. Walk through the open incidents together.
2. Send a test page to the next engineer, and wait for it to arrive.
3. Change the schedule only then.
`;

export async function authorAsAgent({ coder, reviewer }: Stage): Promise<void> {
  for (const skill of AGENT_SKILLS) {
    const { digest } = await coder.skills.callTool('skill_manage', {
      action: 'create',
      name: skill.key,
      content: skillMarkdown(skill),
    });
    await reviewer.skills.approve(skill.key, { digest: String(digest) });
  }
}

export async function draftFromRuns({ coder, author }: Stage): Promise<void> {
  const tokens = { input: 4100, output: 820, cacheRead: 26_000 };
  const common: Run = { outcome: 'success', visibility: 'shared', tools: ['bash'], tokens };
  await coder.runs.report(SHARED_RUNS.map((run) => ({ ...common, ...run })));
  await author.drafts.generate({ agentId: 'coding-agent', maxDocs: SHARED_RUNS.length });
}

export async function learnFromRunbook({ author }: Stage): Promise<void> {
  const request = { references: ['@file:on-call.md'], files: [{ path: 'on-call.md', content: RUNBOOK }] };
  const { confirmationDigest } = await author.learn.review(request);
  await author.learn.confirm({ ...request, confirmationDigest });
}

export async function curate({ reviewer }: Stage): Promise<void> {
  await reviewer.curator.run();
}
