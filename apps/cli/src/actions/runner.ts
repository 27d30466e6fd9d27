import { MAX_LEASE_WAIT_SECONDS } from '#libs/shared/contracts';
import type { Action } from '../commands/action.js';
import { UsageError } from '../failure.js';
import { findProgram } from '../runner/child.js';
import { withEventStream } from '../runner/known-agents.js';
import { LeasedExecution } from '../runner/leased-execution.js';
import { throughOutages } from '../runner/outages.js';
import { assertMayEvaluate } from '../runner/rerun.js';
import { WorkFolder } from '../runner/work-folder.js';
import { endedExecutionView } from '../views/runner.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const POLL = { timeoutMs: 2000 * MAX_LEASE_WAIT_SECONDS };

export const runner: Action<'runner'> = async (
  session,
  { command, workDir, once, evals, unapproved = false },
) => {
  const { terminal, env } = session;
  const { profile } = session.scope;
  const [name, ...given] = command;
  if (!profile) throw new UsageError('Name the profile with --profile <id>.');
  if (!name)
    throw new UsageError(
      `Give the agent's command after "--": skillhive runner --profile ${profile} -- claude -p --allowedTools Skill,Read,Edit,Write,Bash`,
    );
  const program = findProgram(name, env);
  const args = withEventStream(program, given);
  const evaluator = evals || unapproved ? { command, unapproved } : undefined;
  // A judge may take long over one answer.
  if (evaluator) session.isPatient = true;
  const folder = await WorkFolder.open(session, workDir);

  const stopping = new AbortController();
  const { signal } = stopping;
  const stop = () => stopping.abort();
  const patiently = <Result>(call: () => Promise<Result>) =>
    once ? call() : throughOutages(call, signal, terminal);
  for (const one of SIGNALS) process.on(one, stop);
  try {
    const { runners } = await patiently(() => session.org());
    if (evaluator) await patiently(() => assertMayEvaluate(session, profile, evaluator));
    for (let isFirst = true; !signal.aborted; isFirst = false) {
      const waitSeconds = isFirst ? 0 : MAX_LEASE_WAIT_SECONDS;
      const { lease } = await patiently(() =>
        runners.lease({ waitSeconds, evals: evaluator && true }, { ...POLL, signal }),
      );
      if (isFirst && !once) terminal.note(`Taking the runs of ${profile}, in ${folder.dir}. Ctrl-C ends it.`);
      const execution =
        lease &&
        (await new LeasedExecution({ session, runners, folder, program, args, evaluator }, lease).execute(
          signal,
        ));
      if (execution) terminal.result(execution, endedExecutionView);
      if (!once) continue;
      if (!lease) terminal.result({ lease }, () => [`No run of ${profile} is waiting.`]);
      else if (execution?.status !== 'completed') session.exitCode = 1;
      return;
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    await folder.close();
    for (const one of SIGNALS) process.off(one, stop);
  }
};
