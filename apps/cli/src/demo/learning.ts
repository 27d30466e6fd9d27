import type { Run } from '#libs/shared/contracts';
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

const CERTIFICATE_RUN = {
  prompt: 'Fix the expired TLS certificate on the staging load balancer and confirm the new chain.',
  answer: `1. Requested a new certificate for staging.example.com from the internal authority.
2. Attached it to the listener next to the old one, so that no connection dropped.
3. Checked the chain and the expiry date with \`openssl s_client\`.
4. Removed the old certificate, and set an alert for 21 days before the next expiry.`,
};

/** The repeated task becomes further evidence for one draft. */
const SHARED_RUNS: Run[] = [
  CERTIFICATE_RUN,
  CERTIFICATE_RUN,
  CERTIFICATE_RUN,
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
