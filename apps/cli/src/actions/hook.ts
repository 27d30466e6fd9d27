import { mkdirSync } from 'node:fs';
import type { DeviceAgent } from '#libs/shared/contracts';
import type { Action } from '../commands/action.js';
import { requireDevice } from '../device/device-file.js';
import { sendInBackground } from '../hook/background.js';
import { handleEvent } from '../hook/handle.js';
import { Sender } from '../hook/sender.js';
import { spoolDir } from '../hook/spool.js';
import type { Session } from '../session.js';
import { flushView } from '../views/hook.js';

/** With no option, `runHook` has taken the command line before this is loaded. */
const hookOf =
  (agent: DeviceAgent) =>
  async ({ host, dataDir }: Session): Promise<void> => {
    host.stdout.write(await handleEvent(agent, host.stdin, dataDir));
  };

export const hookClaudeCode: Action<'hook claude-code'> = hookOf('claude-code');
export const hookCodex: Action<'hook codex'> = hookOf('codex');
export const hookCursor: Action<'hook cursor'> = hookOf('cursor');

export const hookFlush: Action<'hook flush'> = async (session, { background }) => {
  const { dataDir, terminal } = session;
  requireDevice(dataDir);
  mkdirSync(spoolDir(dataDir), { recursive: true, mode: 0o700 });
  if (background) return sendInBackground(session);

  const flush = await new Sender(session, true).run();
  terminal.result(flush, flushView);
  const { problem, fault, upkeep } = flush;
  const problems = [problem, upkeep?.problem, ...(upkeep?.folders.map((folder) => folder.problem) ?? [])];
  const causes = [fault, ...problems.map((each) => each?.detail), ...(upkeep?.faults ?? [])];
  for (const detail of new Set(causes.filter((cause) => cause !== undefined))) {
    terminal.error(detail);
    session.exitCode = 1;
  }
};
