import type { Lease } from '#libs/shared/contracts';
import { variable } from '../host.js';

/** Of Skillhive's own variables, those that hold no secret and that an agent has a use for. */
const PASSED_ON = ['SKILLHIVE_URL', 'SKILLHIVE_ORG'];

export const inheritedFrom = (own: NodeJS.ProcessEnv): NodeJS.ProcessEnv =>
  Object.fromEntries(
    Object.entries(own).filter(([name]) => !name.startsWith('SKILLHIVE_') || PASSED_ON.includes(name)),
  );

/** The runner's key stays behind: with it, an agent could take and finish other executions. */
export function environmentOf(own: NodeJS.ProcessEnv, lease: Lease, reportFile: string): NodeJS.ProcessEnv {
  return {
    ...inheritedFrom(own),
    SKILLHIVE_TOKEN: variable(own, 'SKILLHIVE_AGENT_TOKEN'),
    SKILLHIVE_PROFILE: lease.profileId,
    SKILLHIVE_AGENT_ID: lease.agentId,
    SKILLHIVE_RUN_ID: lease.runId,
    SKILLHIVE_RUN_MODEL: lease.model ?? undefined,
    SKILLHIVE_RUN_TOOLS: lease.tools?.join(','),
    SKILLHIVE_RUN_REPORT: reportFile,
  };
}
