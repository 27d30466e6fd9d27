import { SkillhiveClient, type OrgClient } from '#libs/shared/client';
import type { KeyRequest } from '#libs/shared/contracts';
import { clientFor, fetchFor } from '../connection/client.js';
import type { Server } from '../connection/server.js';
import type { DemoDevice } from './devices.js';
import type { Crew, TeamId } from './people.js';
import { Random } from './random.js';

export const PROJECT = 'storefront';
export const PROFILE = 'ops';

const SEED = 20_240_611;

export type Agent = 'coder' | 'support' | 'analyst';

/** The demo org, as each of its keys reaches it. */
export interface Stage extends Record<'owner' | 'author' | 'reviewer' | 'runner' | Agent, OrgClient> {
  random: Random;
  issue: (request: KeyRequest) => Promise<OrgClient>;
  as: (token: string, person?: string) => OrgClient;
  /** Of the client that the server offers. */
  clientVersion: string;
  /** Those that have been set up so far. */
  devices: DemoDevice[];
  crews: Map<TeamId, Crew>;
}

/** Its requests name the person, as a gateway's do. */
function clientNaming(person: string, server: Server, token: string): SkillhiveClient {
  const send = fetchFor(server);
  return new SkillhiveClient({
    url: server.url,
    token,
    fetch(url, request) {
      const headers = new Headers(request?.headers);
      headers.set('x-skillhive-person', person);
      return send(url, { ...request, headers });
    },
  });
}

/** Switches the background passes off, so that the org stays as it was filled, and issues its keys. */
export async function openStage(server: Server, slug: string, ownerKey: string): Promise<Stage> {
  const as = (token: string, person?: string) =>
    (person ? clientNaming(person, server, token) : clientFor(server, { token })).org(slug);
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
    crews: new Map(),
    owner,
    author: await issue({ name: 'platform-team', role: 'author' }),
    reviewer: await issue({ name: 'security-review', role: 'reviewer' }),
    runner: await issue({ name: 'ops-runner', role: 'agent', profile: PROFILE }),
    coder: await agent('coding-agent'),
    support: await agent('support-agent'),
    analyst: await agent('data-agent'),
  };
}
