import { allPages, type OrgClient } from '#libs/shared/client';
import type { DeviceAgent, ReportedCopy } from '#libs/shared/contracts';
import { mapConcurrently } from '../pool.js';
import { REFUND } from './skills.js';
import type { Stage } from './stage.js';

const AT_ONCE = 4;
const OLD_CLIENT = '0.0.9';

interface Laptop {
  person: string;
  name: string;
  platform: string;
  agents: DeviceAgent[];
  /** `offline` and `revoked` miss the recall, and `late` uses the recalled version before it syncs. */
  story?: 'offline' | 'revoked' | 'late' | 'old client';
}

export interface DemoDevice extends Laptop {
  id: string;
  /** As the device itself reaches it. */
  org: OrgClient;
}

// prettier-ignore
const LAPTOPS: Laptop[] = [
  { person: 'developer-1@example.com', name: 'laptop-1', platform: 'darwin', agents: ['claude-code', 'codex'] },
  { person: 'developer-2@example.com', name: 'laptop-2', platform: 'linux', agents: ['claude-code'], story: 'offline' },
  { person: 'developer-3@example.com', name: 'laptop-3', platform: 'darwin', agents: ['claude-code', 'cursor'], story: 'late' },
  { person: 'developer-4@example.com', name: 'laptop-4', platform: 'win32', agents: ['cursor'], story: 'old client' },
  { person: 'developer-5@example.com', name: 'laptop-5', platform: 'linux', agents: ['codex'], story: 'revoked' },
  { person: 'developer-6@example.com', name: 'laptop-6', platform: 'darwin', agents: ['claude-code', 'codex', 'cursor'] },
];

/** Reports a copy of everything that the device is served now. */
async function sync(
  { clientVersion }: Stage,
  { id, org, agents, platform, story }: DemoDevice,
): Promise<void> {
  const { items } = await allPages((page) => org.skills.list(page));
  const copies = items.flatMap(({ digest }) =>
    agents.map((agent): ReportedCopy => ({ agent, place: 'skills', digest })),
  );
  const client = { version: story === 'old client' ? OLD_CLIENT : clientVersion };
  await org.devices.report(id, { agents, platform, client, copies, spool: { waiting: 0, dropped: 0 } });
}

export async function setUpDevices(stage: Stage): Promise<void> {
  for (const laptop of LAPTOPS) {
    const person = await stage.issue({ name: laptop.person, role: 'member' });
    const { id, token } = await person.devices.enrol({ name: laptop.name });
    stage.devices.push({ ...laptop, id, org: stage.as(token) });
  }
  await mapConcurrently(stage.devices, AT_ONCE, (device) => sync(stage, device));
}

/** The recall reaches some devices, and not yet the others. */
export async function syncDevices(stage: Stage): Promise<void> {
  const { items: versions } = await stage.owner.skills.listVersions(REFUND.key);
  const digest = versions.find(({ barred }) => barred)?.digest;
  await mapConcurrently(stage.devices, AT_ONCE, async (device) => {
    if (device.story === 'offline') return;
    if (device.story === 'revoked') {
      await stage.owner.devices.revoke(device.id);
      return;
    }
    if (device.story === 'late') {
      const skills = [{ key: REFUND.key, digest, loadedAt: new Date().toISOString() }];
      const tokens = { input: 5200, output: 640 };
      await device.org.runs.report([{ prompt: 'Refund order 4471', workspace: 'helpdesk', skills, tokens }]);
    }
    await sync(stage, device);
  });
}
