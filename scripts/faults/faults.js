// What can go wrong. `inflict` resolves once the cause is gone; what Skillhive makes of it is judged elsewhere.
import { setTimeout as sleep } from 'node:timers/promises';
import { redisCommand } from '../../test/support/services.js';
import { chance } from './chance.js';
import { API_NODES, WORKERS } from './cluster.js';
import { SERVER } from './embedded.js';
import { uploadUntilRefused } from './full-disk.js';
import { stop, stopUnderLoad } from './graceful-stop.js';
import { STEADY_SKILL } from './tenant.js';

const OVERLAP_ODDS = 0.6;
/** While such a fault lasts, there is time for others. */
const LONG_MS = 6000;
const MOST_IN_ROUND = 4;
const LOST_ANSWER_ODDS = 0.2;
/** Postgres's responses to a COMMIT, and to the functions that write and commit in one statement. */
const COMMITTED = /COMMIT|refused|record_/;

/** A fault that lasts from `begin` to `end`. */
const lasting =
  (begin, end) =>
  async ({ cluster, random }, meanwhile) => {
    await begin(cluster, random);
    try {
      await meanwhile();
    } finally {
      await end(cluster);
    }
  };

const restart = (serverOf, signal) =>
  lasting(
    (cluster) => serverOf(cluster).end(signal),
    (cluster) => serverOf(cluster).start(),
  );

const onLink = (link, begin) =>
  lasting(
    (cluster, random) => begin(cluster[link], random),
    (cluster) => cluster[link].heal(),
  );

const freeze = (name) =>
  lasting(
    ({ processes }) => processes[name].signal('SIGSTOP'),
    ({ processes }) => processes[name].signal('SIGCONT'),
  );

const kill = (name) => ({
  name: `kill -9 of ${name}`,
  target: name,
  ms: [0, 1000],
  // A process that cannot reach Postgres at its start exits, and says so.
  needsPostgres: true,
  inflict: restart(({ processes }) => processes[name], 'SIGKILL'),
});

/** The org's own clients must not lose a connection either. */
async function stopNode(node, { traffic, tally, tenants: [tenant] }) {
  const judge = (attempt) => {
    const { code, message } = attempt.error?.cause ?? {};
    if (attempt.node === node)
      tally.observe('noReset', !attempt.error || code === 'ECONNREFUSED', `${attempt.what}: ${message}`);
  };
  const agent = `during-stop-${crypto.randomUUID()}`;
  traffic.on('attempted', judge);
  const count = await stopUnderLoad(node, tenant.request(`/skills/${STEADY_SKILL}`, { agent }), tally);
  traffic.off('attempted', judge);
  tenant.acknowledged.downloads.push({ key: STEADY_SKILL, agent, count });
}

const terminate = (name) => ({
  name: `SIGTERM of ${name}`,
  target: name,
  ms: [0, 1],
  needsPostgres: true,
  async inflict(context, meanwhile) {
    const server = context.cluster.processes[name];
    await (WORKERS.includes(name) ? stop(server, context.tally) : stopNode(server, context));
    await meanwhile().finally(() => server.start());
  },
});

const fullDisk = (name, worsen) => ({
  name,
  target: 'postgres',
  ms: [1000, 3000],
  needsDisk: true,
  async inflict({ cluster, traffic, tally, tenants: [tenant] }, meanwhile) {
    const hasStopped = await cluster.watchDatabase();
    let refused;
    try {
      cluster.disk.fill();
      refused = await uploadUntilRefused({ tenant, traffic, tally }, hasStopped);
      await worsen?.(cluster);
      await meanwhile();
    } finally {
      await cluster.freeDisk();
    }
    if (refused) tenant.expect('SkillHeld', (await traffic.insist(refused)).body);
  },
});

const onRedis = (name, ms, inflict) => ({ name: `Redis ${name}`, target: 'redis', ms, inflict });
const onPostgres = (name, ms, inflict) => ({ name: `Postgres ${name}`, target: 'postgres', ms, inflict });

export const FAULTS = [
  ...[...API_NODES, ...WORKERS].map(kill),
  ...[...API_NODES, WORKERS[1]].map(terminate),
  // For longer than its jobs' locks last, so that the other worker takes them over and both finish them.
  { name: `${WORKERS[0]} frozen`, target: WORKERS[0], ms: [6000, 18_000], inflict: freeze(WORKERS[0]) },
  onRedis('emptied', [500, 1000], async ({ cluster }, meanwhile) => {
    await redisCommand(cluster.redis.url, 'FLUSHALL');
    await meanwhile();
  }),
  onRedis(
    'down',
    [2000, 4000],
    restart(({ redis }) => redis, 'SIGKILL'),
  ),
  onRedis(
    'silent',
    [2000, 5000],
    onLink('redisLink', (link) => link.silence()),
  ),
  onPostgres(
    'restarted',
    [0, 1500],
    restart(({ postgres }) => postgres, 'SIGINT'),
  ),
  // An immediate shutdown writes no checkpoint, so the start replays the write-ahead log.
  onPostgres(
    'crashed',
    [0, 1500],
    restart(({ postgres }) => postgres, 'SIGQUIT'),
  ),
  onPostgres(
    'refusing',
    [1000, 3000],
    onLink('postgresLink', (link) => link.refuse()),
  ),
  onPostgres(
    'silent',
    [2000, 18_000],
    onLink('postgresLink', (link) => link.silence()),
  ),
  onPostgres(
    'commits unanswered',
    [2000, 4000],
    onLink('postgresLink', (link, random) =>
      link.loseAnswers((bytes) => COMMITTED.test(bytes.toString('latin1')) && random.odds(LOST_ANSWER_ODDS)),
    ),
  ),
  fullDisk('Postgres disk full'),
  fullDisk('Postgres disk full for its log', (cluster) => cluster.exhaustLog()),
];

export const EMBEDDED_FAULTS = [kill(SERVER), terminate(SERVER), fullDisk('Disk full')];

const hinders = (one, other) => one.target === 'postgres' && other.needsPostgres;
const canOverlap = (one, other) =>
  one.target !== other.target && !hinders(one, other) && !hinders(other, one);

/**
 * `count` faults, in rounds of those that overlap. They are dealt from shuffled decks, so each kind has come
 * once before any comes again.
 */
export function planFaults(seed, count, kinds = FAULTS) {
  const random = chance(seed, 'plan');
  const rounds = [];
  let deck = [];
  let dealt = 0;
  const deal = (kind, withinMs) => {
    deck.splice(deck.indexOf(kind), 1);
    dealt++;
    const [least, most] = kind.ms;
    return { ...kind, ms: least + random.below(most - least), afterMs: random.below(withinMs) };
  };
  while (dealt < count) {
    if (deck.length === 0) deck = random.shuffle(kinds);
    const round = [deal(deck[0], 300)];
    const { ms } = round[0];
    const size = ms >= LONG_MS ? MOST_IN_ROUND : 1 + Number(random.odds(OVERLAP_ODDS));
    while (round.length < size && dealt < count) {
      const kind = deck.find((one) => round.every((other) => canOverlap(one, other)));
      if (!kind) break;
      round.push(deal(kind, Math.max(800, ms - LONG_MS / 2)));
    }
    rounds.push(round);
  }
  return rounds;
}

/** `probe` runs while the fault holds, which waits for it. */
export async function inflict(fault, context, probe) {
  await sleep(fault.afterMs);
  await fault.inflict(context, () => Promise.all([sleep(fault.ms), probe?.()]));
}
