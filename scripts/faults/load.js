import { setTimeout as sleep } from 'node:timers/promises';
import { chance } from './chance.js';
import { BULK_AUTHOR, CLIENTS, PULL_RUNNER } from './clients.js';
import { DOWNLOADERS, stockLibrary } from './downloaders.js';
import { GOVERNORS } from './governors.js';
import { LAPTOPS } from './laptops.js';
import { Tenant } from './tenant.js';

export const ORGS = ['acme', 'globex', 'initech'];

const REVIEWING_ORGS = ORGS.map((slug) => ({ slug, requireApproval: true, clients: CLIENTS }));

/** It has the default policy, under which the gate and rollouts decide what is served. */
const FLEET_ORG = {
  slug: 'fleet',
  requireApproval: false,
  furnish: stockLibrary,
  clients: [...GOVERNORS, ...LAPTOPS, ...DOWNLOADERS, PULL_RUNNER],
};

const BULK_ORG = { slug: 'bulk', requireApproval: true, clients: [BULK_AUTHOR, PULL_RUNNER] };

export const ALL_ORGS = [...REVIEWING_ORGS, FLEET_ORG, BULK_ORG];

/**
 * Makes the orgs and starts their clients, each at a steady rate. `quieten` ends all but the pull runners,
 * and `stop` those too. Both wait until every write under way has its final response. `agentsPace`
 * multiplies the rate of reads and reports.
 */
export async function startLoad({ orgs = REVIEWING_ORGS, agentsPace = 1, ...setting }) {
  const { traffic, tally, seed, adminToken, receiver, scratch } = setting;
  const tenants = await Promise.all(
    orgs.map(async (org) => {
      const tenant = await Tenant.create(traffic, { ...org, adminToken, receiver });
      await org.furnish?.(tenant);
      return tenant;
    }),
  );

  const loops = tenants.flatMap((tenant, index) =>
    orgs[index].clients.map(({ client, everyMs, drains, isAgents }) => {
      const random = chance(seed, `${tenant.slug} ${client.name}`);
      const step = client({ tenant, traffic, tally, random, scratch });
      const loop = { drains, isOver: false };
      loop.ended = (async () => {
        while (!loop.isOver) {
          const pause = sleep((everyMs / 2 + random.below(everyMs)) / (isAgents ? agentsPace : 1));
          const failure = await step().catch((error) => error);
          tally.observe('succeeds', !failure, `${client.name}: ${failure?.message}`);
          await pause;
        }
      })();
      return loop;
    }),
  );
  const end = (some) => Promise.all(some.map((loop) => Object.assign(loop, { isOver: true }).ended));
  return { tenants, quieten: () => end(loops.filter(({ drains }) => !drains)), stop: () => end(loops) };
}
