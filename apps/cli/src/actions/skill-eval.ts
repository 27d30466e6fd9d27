import { readSuite, toJunit, toMarkdown } from '#libs/formats/evals';
import { Refusal } from '#libs/shared/kernel';
import type { Action, InputOf } from '../commands/action.js';
import { withHarness, type Harness } from '../eval/agent/index.js';
import type { HarnessOptions } from '../eval/agent/types.js';
import { companionsAmong } from '../eval/companions.js';
import { brokenOutcome, evaluate, type EvalOutcome } from '../eval/evaluate.js';
import { hasServer, Library } from '../eval/library.js';
import { localTargets, namesAPath, storedTarget, type Target } from '../eval/targets.js';
import { outcomeView, totalView } from '../eval/view.js';
import { assertWritable, writeReport, writeWorkspace } from '../eval/workspace.js';
import { concernsOneRequest, hasCode, UsageError } from '../failure.js';
import type { Session } from '../session.js';

type Input = InputOf<'skill eval'>;

/** For `catch`: the fault of one skill, which must not hide the others. Any other is thrown on. */
function faultOfOne(error: unknown): { code: string; message: string } {
  const isOwn =
    error instanceof Refusal ||
    concernsOneRequest(error) ||
    hasCode(error, 'unapproved_version') ||
    hasCode(error, 'invalid_evals');
  if (!isOwn) throw error;
  return { code: error.code, message: error.message };
}

async function findTargets(session: Session, input: Input, open: () => Promise<Library>): Promise<Target[]> {
  const { targets, version, changedSince } = input;
  if (targets.length === 0) throw new UsageError('Name a folder or a key before "--".');
  // Only a stored skill has versions, so --version means the key even beside a folder of that name.
  const isFolder = (target: string) => (version ? /^\.|[\\/]/.test(target) : namesAPath(target));
  if (version && (targets.length > 1 || targets.some(isFolder)))
    throw new UsageError('--version goes with one key, and not with a folder.');
  const found: Target[] = [];
  for (const target of new Set(targets)) {
    // With --changed-since a key makes no sense, so a missing folder is named as that.
    if (changedSince || isFolder(target))
      found.push(...(await localTargets(target, session.env, changedSince)));
    else found.push(await storedTarget(await open(), target, version));
  }
  return found;
}

async function listSuites(session: Session, targets: Target[]): Promise<void> {
  const { terminal } = session;
  const items: { key: string; cases: number; queries: number; error?: { code: string; message: string } }[] =
    [];
  for (const target of targets) {
    const { key } = target;
    try {
      const { cases, queries, warnings } = readSuite(await target.load());
      for (const warning of warnings) terminal.warn(`${key}: ${warning}`);
      items.push({ key, cases: cases.length, queries: queries.length });
    } catch (cause) {
      const error = faultOfOne(cause);
      terminal.error(`${target.path ?? key}: ${error.message}`);
      items.push({ key, cases: 0, queries: 0, error });
      session.exitCode = 1;
    }
  }
  terminal.table({ items }, 'No skill has changed.', [
    { title: 'Skill', cell: ({ key }) => key },
    { title: 'Cases', cell: ({ cases }) => cases, align: 'right' },
    { title: 'Queries', cell: ({ queries }) => queries, align: 'right' },
    { title: 'Error', cell: ({ error }) => error?.code },
  ]);
}

function harnessOptions({ terminal }: Session, input: Input): HarnessOptions {
  const { command, agent: preset, model, repeats, concurrency, fresh } = input;
  const given = {
    trialSeconds: input.timeout,
    totalSeconds: input.maxTime,
    tokens: input.maxTokens,
    costUsd: input.maxCost,
  };
  const limits = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  return {
    ...{ command, preset, model, repeats, concurrency, fresh, limits },
    // A line for each trial, since they take minutes and a CI log cannot redraw.
    onProgress: ({ key, done, total, message }) => terminal.note(`[${done}/${total}] ${key}: ${message}`),
  };
}

async function evaluateAll(
  session: Session,
  targets: Target[],
  input: Input,
  library?: Library,
  harness?: Harness,
) {
  const { terminal } = session;
  const { against, unapproved, record } = input;
  const items: (EvalOutcome & { workspace?: string })[] = [];
  const companions = await companionsAmong(targets, library);
  for (const [index, target] of targets.entries()) {
    terminal.note(
      `Evaluating ${target.key}${targets.length > 1 ? ` (${index + 1} of ${targets.length})` : ''}`,
    );
    const { report, runs } = await evaluate(session, target, {
      library,
      harness,
      companions,
      against,
      unapproved,
      record,
    }).catch((error: unknown) => ({ report: brokenOutcome(target, faultOfOne(error)), runs: [] }));
    const workspace =
      input.output && runs.length > 0 ? await writeWorkspace(input.output, report, runs) : undefined;
    const item = { ...report, workspace };
    items.push(item);
    terminal.show(item, outcomeView);
    if (item.recordError) terminal.error(`${item.key}: ${item.recordError}`);
  }
  const isExcused = ({ status, hasSuite }: EvalOutcome) =>
    !!input.allowNoSuite && !hasSuite && status === 'ungraded';
  if (items.some((item) => item.recordError ?? (item.status !== 'passed' && !isExcused(item))))
    session.exitCode = 1;
  if (input.junit) await writeReport(input.junit, toJunit(items.filter((item) => !isExcused(item))));
  if (input.markdown) await writeReport(input.markdown, toMarkdown(items));
  terminal.json({ items });
  terminal.show(
    items.map(({ status }) => status),
    totalView,
  );
}

export const skillEval: Action<'skill eval'> = async (session, input) => {
  // The judge may think for minutes.
  session.isPatient = true;
  let opened: Library | undefined;
  const open = async () => (opened ??= new Library(await session.org()));
  const targets = await session.terminal.progress('Looking for skills', null, () =>
    findTargets(session, input, open),
  );
  if (input.dryRun) return listSuites(session, targets);

  await assertWritable(input);
  const hasAgent = input.command.length > 0 || !!input.agent;
  // With no agent only a server can check anything, so the local one is started if need be.
  const needsServer = !hasAgent || input.against === 'served' || !!opened || (await hasServer(session));
  const library = targets.length > 0 && needsServer ? await open() : undefined;
  if (!hasAgent || targets.length === 0) return evaluateAll(session, targets, input, library);
  await withHarness(session, harnessOptions(session, input), (harness) =>
    evaluateAll(session, targets, input, library, harness),
  );
};
