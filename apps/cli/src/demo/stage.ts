import type { OrgClient } from '#libs/shared/client';
import type { KeyRequest } from '#libs/shared/contracts';
import { clientFor } from '../connection/client.js';
import type { Server } from '../connection/server.js';
import type { DemoDevice } from './devices.js';
import { Random } from './random.js';

export const PROJECT = 'storefront';
export const PROFILE = 'ops';

const SEED = 20_240_611;

export type Agent = 'coder' | 'support' | 'analyst';

/** The demo org, as each of its keys reaches it. */
export interface Stage extends Record<'owner' | 'author' | 'reviewer' | 'runner' | Agent, OrgClient> {
  random: Random;
  issue: (request: KeyRequest) => Promise<OrgClient>;
  as: (token: string) => OrgClient;
  /** Of the client that the server offers. */
  clientVersion: string;
  /** Those that have been set up so far. */
  devices: DemoDevice[];
}

/** Switches the background passes off, so that the org stays as it was filled, and issues its keys. */
export async function openStage(server: Server, slug: string, ownerKey: string): Promise<Stage> {
  const as = (token: string) => clientFor(server, { token }).org(slug);
  const owner = as(ownerKey);
  const issue = async (request: KeyRequest) => as((await owner.createKey(request)).apiKey);
  const agent = (name: string) => issue({ name, role: 'agent', agentId: name });

  await owner.updateSettings({ synthesis: { enabled: false }, curator: { enabled: false } });
  await owner.putProfile(PROFILE, { runner: 'pull' });
  await owner.links.create({ name: 'team-marketplace' });
  await issue({ name: 'compliance-audit', role: 'viewer' });
  return {
    random: new Random(SEED),
    issue,
    as,
    clientVersion: (await clientFor(server, { token: ownerKey }).clientRelease()).version,
    devices: [],
    owner,
    author: await issue({ name: 'platform-team', role: 'author' }),
    reviewer: await issue({ name: 'security-review', role: 'reviewer' }),
    runner: await issue({ name: 'ops-runner', role: 'agent', profile: PROFILE }),
    coder: await agent('coding-agent'),
    support: await agent('support-agent'),
    analyst: await agent('data-agent'),
  };
}
