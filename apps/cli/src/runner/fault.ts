import type { AgentOutput } from './agent-output.js';
import type { Fault } from './child.js';
import { knownAgentOf } from './known-agents.js';

export function deniedMessage(program: string, tools: Iterable<string>): string {
  const option = knownAgentOf(program) === 'codex' ? '--sandbox' : '--allowedTools';
  return `The agent was denied these tools: ${[...tools].join(', ')}. Allow those that it needs with ${option} in the agent's command.`;
}

/** Why an execution failed, from how its command exited and what it printed. Undefined if it completed. */
export function faultOf(program: string, exit: Fault | undefined, output: AgentOutput): Fault | undefined {
  const { denied, isError, isBreakdown, hasResult } = output;
  if (denied.size > 0) return { message: deniedMessage(program, denied), unrated: true };
  if (isError && isBreakdown)
    return {
      message: "The model's provider, or the agent's own program, failed. The output says how.",
      unrated: true,
    };
  const fault = exit ?? (isError ? { message: 'The agent reported an error.', unrated: false } : undefined);
  // A known agent ends without a result only if it could not start, or crashed.
  const hasCrashed = !!knownAgentOf(program) && !hasResult;
  return fault && { ...fault, unrated: fault.unrated || hasCrashed };
}
