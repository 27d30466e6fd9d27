import { sha256 } from '#libs/shared/kernel';
import type { TestOrg } from '#test/http.js';

const pick = (item: object, fields: string) =>
  Object.fromEntries(fields.split(' ').map((field) => [field, item[field] ?? null]));

async function listed(org: TestOrg, path: string, fields: string) {
  return (await org.items(path)).map((item) => pick(item, fields));
}

/**
 * What an org's log said up to a position. It holds at any later date, and whatever has been appended since.
 * Fields are picked, so that a release may add others.
 */
export async function historyOf(org: TestOrg, position: number) {
  const skillsAt = (asOf: number) =>
    listed(org, `/skills?limit=1000&asOf=${asOf}`, 'key version digest state');
  const files = {};
  for (const { key } of await skillsAt(position))
    files[key] = sha256((await org.get(`/skills/${key}/files/SKILL.md?asOf=${position}`)).bytes);
  const events = (await org.items('/events?limit=1000')).slice(0, position);
  const approvals = events.filter(({ type }) => type === 'SkillApproved');
  return {
    eventTypes: Object.fromEntries(
      [...new Set(events.map(({ type }) => type))]
        .sort()
        .map((type) => [type, events.filter((event) => event.type === type).length]),
    ),
    approvals: approvals.map((event) => ({
      ...pick(event, 'position actor at'),
      ...pick(event.data, 'key digest'),
    })),
    skills: await skillsAt(position),
    skillsHalfway: await skillsAt(Math.floor(position / 2)),
    files,
    purged: (await org.get('/skills/leaky/files/SKILL.md?version=1')).status,
    exposure: await listed(
      org,
      '/skills/tidy-logs/exposure?version=1',
      'agentId version loads firstAt lastAt',
    ),
  };
}

/** What an org answers at the time of its back-up. Later, some of it expires. */
export async function stateOf(org: TestOrg, position: number) {
  await org.drain();
  const body = async (path: string) => (await org.get(path)).body;
  const activity = (await listed(org, '/activity?limit=1000', 'position type')).filter(
    (item) => item.position <= position,
  );
  const hits = (await org.post('/tools/search_memory', { query: 'lighthouse', limit: 20 })).body.items;
  const [webhook] = await org.items('/webhooks');
  return {
    // A restore on the embedded default issues another.
    keys: (await listed(org, '/keys', 'id name role')).slice(0, 2),
    members: await listed(org, '/members', 'id name role suspended erased'),
    reviews: await listed(org, '/reviews', 'key version digest'),
    activity: activity.filter(({ type }) => type === 'SkillApproved' || type === 'SkillRecalled'),
    alerts: (await body('/reviews')).alerts.map((alert) => pick(alert, 'key version users latest')),
    devices: await listed(org, '/devices', 'id name state lastContactAt holds behind'),
    holders: (await body('/skills/copied/exposure?version=2')).holders?.map((holder) =>
      pick(holder, 'deviceId places since removedAt outstanding'),
    ),
    // The list is ranked by people, and the fixtures have it oldest first.
    drafts: (await org.items('/drafts'))
      .sort((one, other) => one.createdAt.localeCompare(other.createdAt))
      .map((draft) => pick(draft, 'key')),
    automations: await listed(org, '/automations', 'id schedule enabled'),
    blueprints: await listed(org, '/blueprints', 'id'),
    follows: await listed(org, '/follows', 'id source'),
    outcomes: await listed(org, '/skills/tidy-logs/outcomes', 'version loads runs'),
    memory: hits.map(({ run_id }) => run_id).sort(),
    topic: pick(await body('/memory/topics/habits'), 'docId'),
    route: (await org.post('/route', { prompt: 'Fix the lighthouse script', workspace: 'coast' })).body.model,
    curatorRuns: await listed(org, '/curator/runs', 'id'),
    provider: pick((await body('/settings')).providers.own, 'baseUrl hasApiKey'),
    sso: pick((await body('/sso')).provider, 'issuer clientId hasClientSecret'),
    webhook: pick(webhook, 'id name origin enabled'),
    deliveries: await listed(org, `/webhooks/${webhook.id}/deliveries`, 'id topic status'),
  };
}
