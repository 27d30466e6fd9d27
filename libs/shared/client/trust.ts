import type { Policy } from '#libs/shared/contracts';
import type { OrgClient } from './org-client.js';
import { etagOf } from './transport.js';

export type Trusted = Pick<Policy, 'trustedDomains' | 'trustedInstallers'>;

/** Edits what the org trusts. It fails with `precondition_failed` rather than undo someone else's change. */
export async function changeTrust(
  org: OrgClient,
  change: (now: Trusted) => Partial<Trusted>,
): Promise<Trusted> {
  const settings = await org.getSettings();
  const { trustedDomains, trustedInstallers } = { ...settings.policy, ...change(settings.policy) };
  const policy = {
    trustedDomains: [...new Set(trustedDomains)],
    trustedInstallers: [...new Set(trustedInstallers)],
  };
  return (await org.updateSettings({ policy }, { ifMatch: etagOf(settings) })).policy;
}
