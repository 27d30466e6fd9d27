import type { DeviceAgent } from '#libs/shared/contracts';
import { deviceDir, readDevice, type DeviceFile } from '../device/device-file.js';
import { readStatus } from '../device/status.js';
import { readPayload } from './input.js';
import { eventOf, isMeantFor, kindOf, type Payload } from './payload.js';
import { answerToRating } from './rate-command.js';
import { claimAt, needsSender, readState, takeClaim } from './schedule.js';
import { ownerOf, spoolEvent } from './spool.js';

function startSender(dataDir: string, { network }: DeviceFile): void {
  // Most hooks start none, and need not load this.
  const { spawn } = process.getBuiltinModule('node:child_process');
  const args = [...process.argv.slice(1, 2), 'hook', 'flush', '--background'];
  // Node reads NODE_EXTRA_CA_CERTS only as it starts.
  const env = { ...process.env, ...network, SKILLHIVE_DATA_DIR: dataDir };
  // With a pipe of the hook's, the agent would wait for the sender.
  spawn(process.execPath, args, {
    cwd: deviceDir(dataDir),
    env,
    detached: true,
    stdio: 'ignore',
    windowsHide: true,
  })
    .on('error', () => undefined)
    .unref();
}

/** Gives what to tell the person, if the event is a prompt that the model must not get. */
function record(agent: DeviceAgent, payload: Payload, dataDir: string): string | undefined {
  const device = readDevice(dataDir);
  // The person has agreed to reports only from the agents that were set up.
  const folders = device?.agents[agent];
  if (!folders) return undefined;
  const now = Date.now();
  const status = readStatus(dataDir);
  const told = status.ended && kindOf(payload) !== 'open' ? undefined : eventOf(agent, payload, folders, now);
  const isTyped = kindOf(payload) === 'prompt' && !payload.agent_id && typeof payload.prompt === 'string';
  const answer = isTyped ? answerToRating(agent, folders.home, String(payload.prompt)) : undefined;
  const event = answer && told?.kind !== 'rate' ? undefined : told;
  let spooled = 0;
  try {
    if (event)
      spooled = spoolEvent(dataDir, { ...event, owner: ownerOf(device), visibility: device.visibility });
  } finally {
    // On a full disk too: delivering frees space, and a recall must still arrive.
    const wasKilled = claimAt(dataDir, now) === 'expired';
    const occasion = { event, spooled, state: readState(dataDir), status, wasKilled, now };
    if (needsSender(occasion) && takeClaim(dataDir)) startSender(dataDir, device);
  }
  return answer && status.ended ? 'Skillhive: nothing was rated, as your access has ended.' : answer;
}

function blockWith(agent: DeviceAgent, answer: string): string {
  const reply =
    agent === 'cursor' ? { continue: false, user_message: answer } : { decision: 'block', reason: answer };
  return `${JSON.stringify(reply)}\n`;
}

/** Plain text would go to the model. These fields are for the person. */
function replyTo(agent: DeviceAgent, payload: Payload, notice: string | undefined): string {
  if (agent !== 'cursor') return notice ? `${JSON.stringify({ systemMessage: notice })}\n` : '';
  const reply = kindOf(payload) === 'prompt' ? { continue: true } : { user_message: notice };
  return `${JSON.stringify(reply)}\n`;
}

/** Spools the event on `stdin`, and gives what to print. It never throws, as the agent would stop or complain. */
export async function handleEvent(
  agent: DeviceAgent,
  stdin: NodeJS.ReadableStream,
  dataDir: string,
): Promise<string> {
  const payload = (await readPayload(stdin)) ?? {};
  if (!isMeantFor(agent, payload)) return '';
  const opens = kindOf(payload) === 'open';
  let notice = opens ? readStatus(dataDir).notice : undefined;
  try {
    const answer = kindOf(payload) && record(agent, payload, dataDir);
    if (answer) return blockWith(agent, answer);
  } catch (error) {
    if (opens) notice = `Skillhive cannot report runs or keep skills current: ${(error as Error).message}`;
  }
  return replyTo(agent, payload, notice);
}
