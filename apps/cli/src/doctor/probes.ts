// Starts the hook and the MCP server as an agent would. Each gives what went wrong, or else undefined.
import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { createInterface } from 'node:readline';
import { oneLine, parseJson, truncate } from '#libs/shared/kernel';
import { listAt, valueAt } from '../setup/format.js';

const TIMEOUT_MS = 20_000;

export interface Program {
  command: string;
  args: string[];
}

/** Resolves when the child has ended, with why if it did not end well. */
function endOf(child: ChildProcessWithoutNullStreams): Promise<string | undefined> {
  let errors = '';
  child.stderr.on('data', (chunk: Buffer) => (errors = truncate(errors + chunk.toString(), 300)));
  child.stdin.on('error', () => undefined);
  return new Promise((resolve) => {
    child.on('error', ({ message }) => resolve(`does not start: ${message}`));
    child.on('close', (code) => {
      if (code === null) resolve(`did not finish in ${TIMEOUT_MS / 1000} s.`);
      else resolve(code === 0 ? undefined : `exits with ${code}: ${oneLine(errors)}`);
    });
  });
}

/** No agent has an event of this name, so the hook records nothing. */
export async function faultOfHook(command: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const child = spawn(command, { shell: true, env, timeout: TIMEOUT_MS });
  const end = endOf(child);
  child.stdout.resume();
  child.stdin.end(JSON.stringify({ hook_event_name: 'Doctor' }));
  const fault = await end;
  return fault && `The hook's command, ${command}, ${fault}`;
}

export async function faultOfBridge(
  { command, args }: Program,
  env: NodeJS.ProcessEnv,
): Promise<string | undefined> {
  const child = spawn(command, args, { env, timeout: TIMEOUT_MS });
  const end = endOf(child);
  const send = (message: object) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const clientInfo = { name: 'skillhive-doctor', version: '1' };
  send({
    id: 1,
    method: 'initialize',
    params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo },
  });
  try {
    for await (const line of createInterface({ input: child.stdout })) {
      const reply = parseJson(line);
      const error = valueAt(reply, ['error', 'message']);
      if (typeof error === 'string') return `The MCP server answers with an error: ${error}`;
      if (valueAt(reply, ['id']) === 2)
        return listAt(reply, ['result', 'tools']).length > 0 ? undefined : 'The MCP server lists no tools.';
      if (valueAt(reply, ['id']) !== 1) continue;
      send({ method: 'notifications/initialized' });
      send({ id: 2, method: 'tools/list' });
    }
    return `The MCP server ${(await end) ?? 'ends without an answer.'}`;
  } finally {
    child.kill();
  }
}
