import { setTimeout as sleep } from 'node:timers/promises';
import { allPages, etagOf } from '#libs/shared/client';
import {
  DEFAULT_PAGE_SIZE,
  EVALS_TIMEOUT_MS,
  timingOf,
  type Automation,
  type AutomationEvals,
  type AutomationReplacement,
  type AutomationRun,
} from '#libs/shared/contracts';
import { withoutUndefined } from '#libs/shared/kernel';
import { decodeText } from '#libs/formats/skill-format';
import type { Action, InputOf } from '../commands/action.js';
import { ignoring, UsageError } from '../failure.js';
import { readInputFile } from '../input-file.js';
import type { Session } from '../session.js';
import {
  AUTOMATION_COLUMNS,
  automationDetail,
  EXECUTION_COLUMNS,
  executionDetail,
} from '../views/automations.js';

const POLL_MS = 500;

type SetInput = InputOf<'automation set'>;

async function promptOf(session: Session, { prompt, promptFile }: SetInput): Promise<string | undefined> {
  if (promptFile === undefined) return prompt;
  if (promptFile === '-') return session.terminal.pipedInput();
  return decodeText({ path: promptFile, bytes: await readInputFile(promptFile, '--prompt-file') }).trim();
}

/** Nothing unless the options speak of evals, so that what is stored stays. */
function evalsOf({ evals, skills, held }: SetInput, stored?: Automation): AutomationEvals | undefined {
  if (!evals && !skills && !held && !(stored?.evals && held === false)) return undefined;
  const keys = skills ?? stored?.evals?.skills;
  return { skills: keys?.length ? keys : undefined, held: held ?? stored?.evals?.held };
}

export const automationList: Action<'automation list'> = async (session) => {
  const { automations } = await session.org();
  const ifEmpty = 'There are no automations. Make one with "skillhive automation set".';
  session.terminal.table(await allPages((page) => automations.list(page)), ifEmpty, AUTOMATION_COLUMNS);
};

export const automationShow: Action<'automation show'> = async (session, { id }) => {
  const { automations } = await session.org();
  session.terminal.result(await automations.get(id), automationDetail);
};

export const automationSet: Action<'automation set'> = async (session, input) => {
  const { id, quietFirstRun } = input;
  const prompt = await promptOf(session, input);
  const { automations } = await session.org();
  const stored = await automations.get(id).catch(ignoring('not_found'));
  const profileId = session.scope.profile ?? stored?.profileId;
  if (!profileId) throw new UsageError('Say whose agent is to run it, with --profile.');
  const schedule = input.schedule ?? stored?.schedule;
  if (!schedule) throw new UsageError('Say when it is to run, with --schedule.');
  const evals = evalsOf(input, stored);
  if (prompt === undefined && !evals && !stored)
    throw new UsageError('Give the prompt with --prompt or --prompt-file, or evaluate skills with --evals.');
  const timeout = evals && !stored?.evals && { timeoutMs: EVALS_TIMEOUT_MS };

  const named = { ...input, monitorNotifyFirstRun: quietFirstRun === undefined ? undefined : !quietFirstRun };
  const request: AutomationReplacement = {
    ...timingOf({ ...stored, ...timeout, ...withoutUndefined(named), schedule }),
    profileId,
    name: input.name ?? stored?.name,
    prompt,
    evals,
    enabled: input.disabled ? false : undefined,
  };
  session.terminal.json(await automations.save(id, request, { ifMatch: stored && etagOf(stored) }));
  if (!session.terminal.isJson) await automationShow(session, input);
};

export const automationRemove: Action<'automation remove'> = async (session, { id, yes }) => {
  const { automations } = await session.org();
  await session.terminal.confirm(`Remove the automation ${id} and its history?`, yes);
  session.terminal.result(await automations.remove(id), () => [
    'The automation and its history are removed.',
  ]);
};

export const automationEnable: Action<'automation enable'> = async (session, { id }) => {
  const { automations } = await session.org();
  session.terminal.json(await automations.enable(id));
  if (!session.terminal.isJson) await automationShow(session, { id });
};

export const automationDisable: Action<'automation disable'> = async (session, { id }) => {
  const { automations } = await session.org();
  session.terminal.result(await automations.disable(id), (automation, style) => [
    `${style.bold(automation.id)} is disabled. The slots that pass meanwhile are not made up.`,
  ]);
};

export const automationRun: Action<'automation run'> = async (session, { id, wait }) => {
  const { automations } = await session.org();
  let latest: AutomationRun = await automations.runNow(id);
  if (wait && latest.completedAtMs === null) {
    await session.terminal.progress(`Waiting for the run ${latest.id}`, null, async () => {
      while (latest.completedAtMs === null) {
        await sleep(POLL_MS);
        latest = await automations.run(latest.id);
      }
    });
  }
  session.terminal.result(latest, executionDetail);
  if (latest.completedAtMs !== null && latest.status !== 'completed') session.exitCode = 1;
};

export const automationRuns: Action<'automation runs'> = async (
  session,
  { id, status, limit = DEFAULT_PAGE_SIZE },
) => {
  const { automations } = await session.org();
  const executions = await allPages((page) => automations.runs(id, { ...page, status }), limit);
  session.terminal.table(executions, 'There are no such runs.', EXECUTION_COLUMNS);
};

export const automationAbort: Action<'automation abort'> = async (session, { runId }) => {
  const { automations } = await session.org();
  session.terminal.result(await automations.abort(runId), executionDetail);
};
