import { DEVICE_AGENTS, type DeviceAgent } from '#libs/shared/contracts';
import type { AgentFolders, DeviceFile } from './device-file.js';

export interface AgentPlace extends AgentFolders {
  agent: DeviceAgent;
}

export const placesOf = (
  { agents }: DeviceFile,
  only: readonly DeviceAgent[] = DEVICE_AGENTS,
): AgentPlace[] => only.flatMap((agent) => (agents[agent] ? [{ agent, ...agents[agent] }] : []));
