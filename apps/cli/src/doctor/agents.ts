import { clientCommand, mcpServerEntry } from '#libs/shared/client';
import { AGENT_NAMES, type DeviceAgent } from '#libs/shared/contracts';
import { checkOf, type Check } from '#libs/shared/local';
import type { DeviceFile } from '../device/device-file.js';
import type { Session } from '../session.js';
import { inspectAgents, setupAgain, type SettingsFault } from '../setup/inspect.js';
import { mayVanish, nodeVersionAt } from '../setup/launcher.js';
import { readManaged } from '../setup/managed.js';
import { entriesOf } from '../setup/places.js';
import type { AgentRecord, SetupRecord } from '../setup/record.js';
import { isRecentNode } from './machine.js';
import { faultOfBridge, faultOfHook, type Program } from './probes.js';

export const SETUP_AGAIN = 'Run "skillhive setup".';

interface Reach {
  /** Whether Node and the client are in place. */
  canRun: boolean;
  isServed: boolean;
}

/** The Node that the agents run need not be the one that runs this. */
export function checkLaunchers({ agents }: SetupRecord): Check[] {
  const check = checkOf("agents' node");
  const paths = new Set(entriesOf(agents).map(([, { launcher }]) => launcher.node));
  if (paths.size === 0) return [checkOf('agents').fail('None is set up: setup did not finish.', SETUP_AGAIN)];
  return [...paths].map((node) => {
    const version = nodeVersionAt(node);
    if (!version) return check.fail(`${node} is gone, or does not run.`, SETUP_AGAIN);
    if (!isRecentNode(version))
      return check.fail(`${node} is Node ${version}, which is too old.`, SETUP_AGAIN);
    return check.ok(
      `Node ${version} at ${node}${mayVanish(node) ? ', for as long as you keep that version' : ''}.`,
    );
  });
}

/** An agent that is started from a dock has none of this shell's own settings. */
const bareEnvironment = (env: NodeJS.ProcessEnv) =>
  Object.fromEntries(
    Object.entries(env).filter(([name]) => !/^(?:SKILLHIVE_|NODE_EXTRA_CA_CERTS$)|_PROXY$/i.test(name)),
  );

async function checkAgent(
  agent: DeviceAgent,
  { launcher }: AgentRecord,
  faults: SettingsFault[],
  { canRun, isServed }: Reach,
  env: NodeJS.ProcessEnv,
): Promise<Check[]> {
  const managed = readManaged(agent);
  const checkOfPart = (part: string) => checkOf(`${AGENT_NAMES[agent]} ${part === 'mcp' ? 'MCP' : part}`);
  const found = (part: SettingsFault['part']) =>
    faults
      .filter((fault) => fault.part === part)
      .map(({ kind, detail, fix }) => checkOfPart(part)[kind === 'twice' ? 'warn' : 'fail'](detail, fix));

  async function tried(
    part: 'hooks' | 'mcp',
    isManaged: boolean,
    success: string,
    probe: false | (() => Promise<string | undefined>),
  ) {
    const check = checkOfPart(part);
    if (found(part).length > 0) return found(part);
    if (!probe) return [check.skipped('The settings are right. Mend the failures above to try it.')];
    const fault = await probe();
    const fix = isManaged ? `Ask your administrator to check ${managed.folder}.` : setupAgain(agent);
    return [
      fault
        ? check.fail(fault, fix)
        : check.ok(success + (isManaged ? ` It is set in ${managed.folder}.` : '')),
    ];
  }

  const command = managed.hookCommand ?? clientCommand(launcher, `hook ${agent}`);
  const bridge = (managed.server as Program | undefined) ?? mcpServerEntry(agent, launcher);
  const hasServer = found('mcp').length === 0;
  const allowed = hasServer ? [checkOfPart('permissions').ok("Skillhive's tools run unasked.")] : [];
  return [
    ...(await tried(
      'hooks',
      !!managed.hookCommand,
      'They are in place, and the command runs.',
      canRun && (() => faultOfHook(command, env)),
    )),
    ...(await tried(
      'mcp',
      !!managed.server,
      "It starts, and lists the server's tools.",
      canRun && isServed && (() => faultOfBridge(bridge, env)),
    )),
    ...(found('permissions').length > 0 ? found('permissions') : allowed),
    ...found('skills'),
  ];
}

export async function checkAgents(
  { dataDir, env }: Session,
  { org }: DeviceFile,
  { agents }: SetupRecord,
  reach: Reach,
): Promise<Check[]> {
  const faults = inspectAgents(dataDir, org);
  const checks = entriesOf(agents).map(([agent, record]) =>
    checkAgent(agent, record, faults[agent] ?? [], reach, bareEnvironment(env)),
  );
  return (await Promise.all(checks)).flat();
}
