// Lets an org come to rest, and gathers what Skillhive holds of it.
import { LAPTOP } from './laptops.js';
import { COUNTED_SKILL, PROFILE, SCHEDULED, STEADY_SKILL, TOPIC_EVENTS } from './tenant.js';
import { until } from './until.js';

/** A webhook's lease lasts a minute, and a pull runner's half of that. */
const REST_MS = 150_000;

/** Each read model as it was at the position `$2`, since workers may still append. */
const live = (name) =>
  `(SELECT generation FROM checkpoints WHERE org_id = $1 AND follower = '${name}' AND live)`;
const projected = (name, table) => `
  SELECT (to_jsonb(t) - 'generation')::text AS row FROM ${table} t
  WHERE org_id = $1 AND generation = ${live(name)} AND position <= $2`;
const READ_MODELS = {
  catalog: `
    SELECT jsonb_build_array(stream, from_position, CASE WHEN to_position <= $2 THEN to_position END, kind, alias, entry)::text AS row
    FROM catalog WHERE org_id = $1 AND from_position <= $2`,
  'review-queue': projected('review-queue', 'review_queue'),
  activity: projected('activity', 'activity'),
};

const COUNTERS = `SELECT
  (SELECT coalesce(sum(success + partial + failure + aborted + unknown), 0)::int
    FROM version_outcomes WHERE org_id = $1 AND key = '${STEADY_SKILL}') AS "skillRuns",
  (SELECT coalesce(sum(failure), 0)::int
    FROM version_outcomes WHERE org_id = $1 AND key = '${STEADY_SKILL}') AS "skillFailures",
  (SELECT coalesce(sum(count), 0)::int
    FROM use_totals WHERE org_id = $1 AND agent_id = '${LAPTOP}' AND kind = 'load') AS "diskLoads",
  (SELECT coalesce(sum(runs), 0)::int FROM daily_outcomes WHERE org_id = $1)
    + (SELECT count(*)::int FROM runs JOIN run_heads h USING (org_id) WHERE org_id = $1 AND runs.seq > h.summed_seq) AS "dailyRuns",
  (SELECT coalesce(sum(count), 0)::int
    FROM use_totals WHERE org_id = $1 AND key = '${COUNTED_SKILL}' AND kind = 'load') AS "countedLoads",
  (SELECT coalesce(sum(count), 0)::int FROM uses WHERE org_id = $1 AND kind = 'load') AS "loads",
  (SELECT coalesce(sum(loads), 0)::int FROM daily_loads WHERE org_id = $1) AS "dailyLoads"`;

const OPEN_WORK = `
  SELECT FROM automation_runs WHERE org_id = $1 AND (completed_at IS NULL OR untold)
  UNION ALL SELECT FROM webhook_deliveries WHERE org_id = $1 AND status = 'pending'`;

const untilProjected = (tenant) =>
  until(`the read models of ${tenant.slug}`, REST_MS, async () =>
    (await tenant.read('/projections')).items.every(({ lag, rebuilding }) => lag === 0 && !rebuilding),
  );

/** Its pull runner must still be going, and its other clients not. */
export async function comeToRest(tenant, cluster) {
  for (const id of SCHEDULED) await tenant.write('POST', `/automations/${id}/disable`);
  const events = (await tenant.events()).filter(({ type }) => TOPIC_EVENTS.includes(type));
  await until(`the runs and webhooks of ${tenant.slug}`, REST_MS, async () => {
    const areSent = events.every(({ position }) => cluster.receiver.idsOf(tenant.slug, position).size > 0);
    return areSent && (await cluster.sql(OPEN_WORK, [tenant.id])).length === 0;
  });
  await untilProjected(tenant);
}

async function rebuildAll(tenant, cluster) {
  const { position } = await tenant.read('/events/head');
  await untilProjected(tenant);
  const models = [];
  for (const { name } of (await tenant.read('/projections')).items) {
    if (!READ_MODELS[name]) throw new Error(`The suite has no query for the read model ${name}. Add one.`);
    const rows = async () =>
      (await cluster.sql(READ_MODELS[name], [tenant.id, position])).map(({ row }) => row);
    const before = await rows();
    await tenant.write('POST', `/projections/${name}/rebuild`);
    await untilProjected(tenant);
    models.push({ name, before, rebuilt: await rows() });
  }
  return models;
}

async function downloadCountsOf(tenant) {
  const counts = new Map();
  for (const key of new Set(tenant.acknowledged.downloads.map(({ key }) => key)))
    for (const page of await tenant.pages(`/skills/${key}/exposure`))
      for (const { agentId, downloads } of page.downloads) counts.set(`${key} ${agentId}`, downloads);
  return counts;
}

async function reportsOf(tenant) {
  const devices = (await tenant.pages('/devices')).flatMap(({ items }) => items);
  return devices
    .filter(({ spool }) => spool)
    .map(({ id, holds, spool }) => `${id} ${holds} ${spool.waiting}`);
}

export async function gatherEvidence(tenant, cluster) {
  const rows = (text) => cluster.sql(text, [tenant.id]);
  const runs = await rows('SELECT id, workspace, outcome FROM runs WHERE org_id = $1');
  const idsOf = (isAutomated) =>
    runs.filter(({ workspace }) => (workspace === `profile:${PROFILE}`) === isAutomated).map(({ id }) => id);
  const hashes = await rows('SELECT position::int, hash FROM events WHERE org_id = $1');
  return {
    events: await tenant.events(),
    hashes: new Map(hashes.map(({ position, hash }) => [position, hash])),
    verification: await tenant.read('/events/verify'),
    reportedRunIds: idsOf(false),
    automatedRunIds: idsOf(true),
    outcomes: new Map(runs.map(({ id, outcome }) => [id, outcome])),
    reports: await reportsOf(tenant),
    downloadCounts: await downloadCountsOf(tenant),
    firings: await rows(`
      SELECT id, automation_id AS automation, triggered_by = 'manual' AS "isManual", scheduled_for AS slot,
        attempt, missed_slots AS "missedSlots", status, output
      FROM automation_runs WHERE org_id = $1 ORDER BY scheduled_for`),
    counters: (await rows(COUNTERS))[0],
    webhookIdsOf: (subject) => cluster.receiver.idsOf(tenant.slug, subject),
    readModels: await rebuildAll(tenant, cluster),
  };
}
