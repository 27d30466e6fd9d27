import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { judgeCopy, LARGE_FILE } from '../../scripts/faults/downloaders.js';
import { FAULTS, planFaults } from '../../scripts/faults/faults.js';
import { uploadUntilRefused } from '../../scripts/faults/full-disk.js';
import { stop, stopUnderLoad } from '../../scripts/faults/graceful-stop.js';
import { judge } from '../../scripts/faults/judge.js';
import { Tally } from '../../scripts/faults/tally.js';
import { skillFiles } from '../../scripts/faults/tenant.js';
import { Traffic } from '../../scripts/faults/traffic.js';
import { withdraw } from '../../scripts/faults/writing.js';
import { Supervised } from '#test/supervised.js';

const firing = (id: string, minute: number, more = {}) => ({
  id,
  automation: 'triage',
  isManual: false,
  slot: new Date(60_000 * minute),
  attempt: 0,
  missedSlots: 0,
  status: 'aborted',
  ...more,
});

const EVENTS: [type: string, data: object, fact: string][] = [
  ['KeyRevoked', { keyId: 'k1' }, 'k1'],
  ['DeviceEnrolled', { deviceId: 'd1' }, 'd1'],
  ['TeamCreated', { team: 'ops' }, 'ops'],
  ['SkillOwnerChanged', { key: 'payroll', owner: { team: 'ops' } }, 'payroll ops'],
  ['SkillApproved', { key: 'plugin:kit', version: 1, digest: 'a' }, 'plugin:kit v1 a'],
  ['SettingsChanged', { policy: { trustedDomains: ['example.com'] } }, 'trusting example.com'],
  ['SkillInstalled', { key: 'links', version: 2, digest: 'b' }, 'links v2 b'],
  ['SkillEvalRecorded', { key: 'links', id: 1, digest: 'b' }, 'links #1 b'],
  ['SkillRolloutAdvanced', { id: 'o1', percent: 50 }, 'o1 at 50%'],
  ['SkillRolloutRolledBack', { id: 'o1', percent: 0 }, 'o1'],
];

const arm = (percent: number, isCandidate: boolean) => ({ rollout: 'o1', person: 'p', percent, isCandidate });

function soundOrg() {
  return {
    acknowledged: {
      facts: EVENTS.map(([type, , fact]) => `${type} ${fact}`),
      heads: new Map([[7, 'h7']]),
      runIds: ['r1'],
      mostLoads: 2,
      manualRunIds: ['m1'],
      results: new Map([['m1', 'Done.']]),
      outcomes: new Map([['r1', 'failure']]),
      loadsOnDisk: 1,
      reports: ['d1 1 0'],
      arms: [arm(20, false), arm(20, false), arm(50, true)],
      downloads: [
        { key: 'atlas', agent: 'git-1' },
        { key: 'atlas', agent: 'busy', count: 9 },
      ],
    },
    events: EVENTS.map(([type, data], index) => ({ position: 7 + index, type, data })),
    outcomes: new Map([['r1', 'failure']]),
    reports: ['d1 1 0'],
    downloadCounts: new Map([
      ['atlas git-1', 1],
      ['atlas busy', 9],
    ]),
    hashes: new Map([[7, 'h7']]),
    verification: { ok: true },
    reportedRunIds: ['r1'],
    automatedRunIds: ['m1', 's1', 's2'],
    firings: [
      firing('m1', 0, { automation: 'deploy', isManual: true, status: 'completed', output: 'Done.' }),
      firing('s1', 1),
      firing('s2', 3, { missedSlots: 1 }),
    ],
    counters: {
      skillRuns: 1,
      skillFailures: 1,
      diskLoads: 1,
      dailyRuns: 4,
      countedLoads: 2,
      loads: 5,
      dailyLoads: 5,
    },
    webhookIdsOf: () => new Set(['w1']),
    readModels: [{ name: 'activity', before: ['a'], rebuilt: ['a'] }],
  };
}

type Corruption = [what: string, breached: string[], spoil: (org) => unknown];

it.each<Corruption>([
  ['nothing', [], () => undefined],
  ...EVENTS.flatMap(([type], index): Corruption[] => [
    [`a lost ${type}`, ['notLost'], (org) => org.events.splice(index, 1)],
    [`a repeated ${type}`, ['notTwice'], (org) => org.events.push(org.events[index])],
  ]),
  ["a device's lost report", ['notLost'], (org) => org.reports.pop()],
  ['a lost revision', ['outcomes'], (org) => org.acknowledged.outcomes.set('r1', 'partial')],
  ['a revision counted twice', ['outcomes'], (org) => org.counters.skillFailures++],
  ["a batch's load counted twice", ['counters'], (org) => org.counters.diskLoads++],
  ['a change of arms within a step', ['arms'], (org) => (org.acknowledged.arms[1].isCandidate = true)],
  ['a return to the stable arm', ['arms'], (org) => org.acknowledged.arms.push(arm(80, false))],
  ['a download without a record', ['onRecord'], (org) => org.downloadCounts.delete('atlas git-1')],
  ['counts that a stop lost', ['flushed'], (org) => org.downloadCounts.set('atlas busy', 8)],
  ['a lost run', ['notLost', 'outcomes'], (org) => org.reportedRunIds.pop()],
  ['a run under a second id', ['notTwice'], (org) => org.reportedRunIds.push('r2')],
  ['a replaced result', ['notLost', 'notTwice'], (org) => (org.firings[0].output = 'Other.')],
  ['a broken chain', ['chain'], (org) => (org.verification.ok = false)],
  ['a rewritten head', ['chain'], (org) => org.hashes.set(7, 'other')],
  ['a run counted twice', ['counters'], (org) => org.counters.skillRuns++],
  ['a load counted twice', ['counters'], (org) => org.counters.countedLoads++],
  ['a slot fired twice', ['firings'], (org) => (org.firings[2] = firing('s2', 1))],
  ['a skipped slot', ['firings'], (org) => (org.firings[2].missedSlots = 0)],
  ['a lost message', ['webhooks'], (org) => (org.webhookIdsOf = () => new Set())],
  ['a message under two ids', ['webhooks'], (org) => (org.webhookIdsOf = () => new Set(['w1', 'w2']))],
  ['a read model that differs', ['rebuild'], (org) => org.readModels[0].before.push('b')],
])('finds %s', (_fault, breached, spoil) => {
  const org = soundOrg();
  spoil(org);
  const tally = new Tally();
  judge(tally, org, org);
  expect(tally.breached).toEqual(breached);
});

const WHOLE = {
  'atlas/assets/map.png': LARGE_FILE,
  'handbook/SKILL.md': skillFiles('handbook', 0).files[0].content,
};

it.each<[string, object, boolean, string[]]>([
  ['a whole download', WHOLE, true, []],
  ['a failed download that left nothing', {}, false, []],
  ['a success that lacks skills', {}, true, ['whole']],
  ['a part of a file', { ...WHOLE, 'atlas/assets/map.png': LARGE_FILE.subarray(0, -1) }, false, ['whole']],
  ['a restricted skill', { ...WHOLE, 'vault/SKILL.md': '' }, true, ['restriction']],
])('judges the folder of %s', (_what, files, hasSucceeded, breached) => {
  const folder = mkdtempSync(join(tmpdir(), 'skillhive-copy-'));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  const tally = new Tally();
  judgeCopy({ tenant: { acknowledged: { downloads: [] } }, tally }, { agent: 'a', folder, hasSucceeded });
  rmSync(folder, { recursive: true });
  expect(tally.breached).toEqual(breached);
});

it('finds a stop that cuts a request off, and one that fails', async () => {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const node = { name: 'a', url, exitCode: 0, end: () => server.close().closeAllConnections() };
  const [cut, failed] = [new Tally(), new Tally()];
  await stopUnderLoad(node, { path: '/', token: 't', agent: 'a' }, cut);
  await stop({ ...node, exitCode: 1 }, failed);
  expect(cut.breached).toEqual(['noReset']);
  expect(failed.breaches).toEqual(['a exited with 1']);
});

describe('on nodes that misbehave', () => {
  // The path names the status to answer with.
  const server = createServer((request, response) => {
    if (request.url !== '/never') response.writeHead(Number(request.url.slice(1))).end();
  });
  let nodes;
  beforeAll(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    nodes = ['a', 'b'].map((name) => ({
      name,
      url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    }));
  });
  afterAll(() => server.close().closeAllConnections());

  it.each([
    ['/200', []],
    ['/500', ['no500']],
    ['/503', ['retryAfter']],
    ['/never', ['noHang'], 1],
  ])('judges an answer to %s', async (...[path, breached, hangMs]) => {
    const tally = new Tally();
    await new Traffic(nodes, tally, hangMs).attempt({ path }, nodes[0]);
    expect(tally.breached).toEqual(breached);
  });

  it.each(['/200', '/503'])('finds a full disk that is met with a bare %s', async (path) => {
    const tally = new Tally();
    const tenant = { request: () => ({ path }), expect: () => undefined };
    await uploadUntilRefused({ tenant, traffic: new Traffic(nodes, new Tally()), tally }, async () => false);
    expect(tally.breached).toEqual(['fullDisk']);
  });

  it('finds what is still served after its withdrawal', async () => {
    const tally = new Tally();
    await withdraw({ traffic: new Traffic(nodes, tally), tally }, 'revocation', {
      request: { path: '/200' },
      isServed: ({ status }) => status === 200,
      write: async () => ({ node: nodes[0] }),
    });
    expect(tally.breaches).toEqual(['b still served GET /200']);
  });
});

it('notes a process that ends by itself', async () => {
  const untilReady = () => new Promise(() => undefined);
  const server = new Supervised({ name: 'It', program: process.execPath, args: ['--version'], untilReady });
  await expect(server.start()).rejects.toThrow('It ended');
  expect(server.deaths).toEqual(['exit code 0']);
});

it('plans the same faults from one seed, with every kind and some that overlap', () => {
  for (let seed = 0; seed < 20; seed++) {
    const rounds = planFaults(seed, 50);
    expect(rounds).toEqual(planFaults(seed, 50));
    expect(rounds.flat()).toHaveLength(50);
    expect(new Set(rounds.flat().map(({ name }) => name)).size).toBe(FAULTS.length);
    expect(rounds.length).toBeLessThan(50);
  }
});
