import type { Capabilities } from '#libs/contracts';

export function CapabilityList({ capabilities }: { capabilities: Capabilities }) {
  return capabilities.hosts.join(', ');
}
