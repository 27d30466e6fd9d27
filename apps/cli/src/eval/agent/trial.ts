import { randomUUID } from 'node:crypto';
import { stripVTControlCharacters } from 'node:util';
import type { BundleFile } from '#libs/formats/skill-format';
import type { EvalTrial } from '#libs/shared/contracts';
import { oneLine, truncate } from '#libs/shared/kernel';
import { AgentOutput } from '../../runner/agent-output.js';
import { runChild, type Fault } from '../../runner/child.js';
import { deniedMessage } from '../../runner/fault.js';
import { readReport } from '../../runner/usage.js';
import { timerMs, TrialFault, type Budget } from './budget.js';
import type { Harness } from './harness.js';
import { TrialFolder } from './trial-folder.js';
import type { TrialSkill } from './types.js';

const MAX_ANSWER_CHARACTERS = 1 << 20;
const MAX_ERROR_CHARACTERS = 4 << 20;
/** Events hold whole files and images. */
const MAX_STREAM_CHARACTERS = 64 << 20;
const QUOTED_CHARACTERS = 400;

export interface TrialPlan {
  /** The skill under test, whose budget pays, and of which no other copy may be loaded. */
  subject: TrialSkill;
  skills: TrialSkill[];
  inputs: readonly BundleFile[];
  prompt: string;
  /** Given if only loads matter. The agent is stopped once it is true. */
  isDecided?: (output: AgentOutput) => boolean;
}

export interface Attempt {
  error?: EvalTrial['error'];
  answer: string;
  /** Undefined if the command does not show them. */
  loads?: string[];
  model?: string;
  tokens?: number;
  durationMs: number;
}

const DECIDED = Symbol('decided');

const flood = (what: string) =>
  new TrialFault('output_flood', `The agent printed more than a trial allows, on standard ${what}.`);

/** One start of the agent. */
class AgentRun {
  private readonly output: AgentOutput;
  private readonly budget: Budget;
  private readonly over = new AbortController();
  private readonly printed = { output: 0, error: 0 };
  private errors = '';
  private paidTokens = 0;

  constructor(
    private readonly harness: Harness,
    private readonly plan: TrialPlan,
    private readonly folder: TrialFolder,
  ) {
    this.output = new AgentOutput(folder.dir, MAX_ANSWER_CHARACTERS);
    this.budget = harness.budgetOf(plan.subject);
  }

  async attempt(): Promise<Attempt> {
    const { output, budget } = this;
    const started = performance.now();
    const ending = await this.run();
    const durationMs = Math.round(performance.now() - started);
    output.endLine();
    const report = await readReport(this.folder.reportFile);
    const tokens = report?.tokens ?? output.tokens;
    budget.spend((tokens ?? 0) - this.paidTokens, report?.costUsd ?? output.costUsd);
    const fault = this.faultOf(ending, !!report);
    const showsLoads = output.showsLoads || report?.skills;
    return {
      error: fault && { code: fault.code, message: fault.message },
      answer: output.text,
      loads: showsLoads ? [...output.skills, ...(report?.skills ?? [])] : undefined,
      model: report?.model ?? output.model ?? this.harness.agent.model,
      tokens,
      durationMs,
    };
  }

  private async run(): Promise<Fault | TrialFault | typeof DECIDED | undefined> {
    const { harness, folder, over } = this;
    const { program, args, env, model } = harness.agent;
    const { trialSeconds } = harness.limits;
    const late = `The agent did not finish in ${trialSeconds} seconds. Raise --timeout if it needs longer.`;
    const timer = setTimeout(() => over.abort(new TrialFault('timeout', late)), timerMs(trialSeconds));
    const own = {
      PWD: folder.dir,
      SKILLHIVE_RUN_ID: randomUUID(),
      SKILLHIVE_RUN_MODEL: model,
      SKILLHIVE_RUN_REPORT: folder.reportFile,
    };
    try {
      return await runChild(
        {
          program,
          args,
          cwd: folder.dir,
          env: { ...env, ...own },
          input: this.plan.prompt,
          onOutput: (text) => this.readOutput(text),
          onError: (text) => this.readError(text),
        },
        AbortSignal.any([harness.signal, this.budget.signal, over.signal]),
      );
    } catch (reason) {
      harness.signal.throwIfAborted();
      if (reason === DECIDED || reason instanceof TrialFault) return reason;
      throw reason;
    } finally {
      clearTimeout(timer);
    }
  }

  private readOutput(text: string): void {
    const { output, over } = this;
    if (over.signal.aborted) return;
    output.write(text);
    this.printed.output += text.length;
    if (this.printed.output > MAX_STREAM_CHARACTERS || output.plainCharacters > MAX_ANSWER_CHARACTERS)
      over.abort(flood('output'));
    // Once it has answered, it is left to end by itself.
    if (output.hasResult) return;
    if (this.plan.isDecided?.(output)) over.abort(DECIDED);
    this.budget.spend((output.tokens ?? 0) - this.paidTokens);
    this.paidTokens = output.tokens ?? 0;
  }

  private readError(text: string): void {
    this.errors = (this.errors + text).slice(-QUOTED_CHARACTERS);
    this.printed.error += text.length;
    if (this.printed.error > MAX_ERROR_CHARACTERS) this.over.abort(flood('error'));
  }

  private faultOf(ending: Awaited<ReturnType<AgentRun['run']>>, hasReadableReport: boolean) {
    const { output, plan } = this;
    const { program, preset } = this.harness.agent;
    if (ending instanceof TrialFault) return ending;
    // The last of a flood can arrive after the command has ended.
    if (this.over.signal.reason instanceof TrialFault) return this.over.signal.reason;
    if (
      output.hasResult
        ? output.text.length >= MAX_ANSWER_CHARACTERS
        : ending !== DECIDED && !output.showsLoads && this.printed.output > MAX_ANSWER_CHARACTERS
    )
      return flood('output');

    const denied = [...new Set([...output.denied, ...output.switchedOff])].filter(
      // A query is not there to be carried out.
      (tool) => !plan.isDecided || tool === 'Skill',
    );
    if (denied.length > 0) return new TrialFault('tools_denied', deniedMessage(program, denied));
    const copy = [...output.foreignSkills].find((name) => name.split(':').at(-1) === plan.subject.key);
    if (copy) {
      const message = `The agent loaded ${copy} from outside the trial's folder, so the trial shows nothing of this version. Evaluate on a machine without that copy.`;
      return new TrialFault('agent_error', message);
    }
    if (ending === DECIDED) return undefined;
    if (output.isError) return this.quoting('agent_error', 'The agent reported an error.', output.text);
    if (ending) return this.quoting('crashed', ending.message, this.errors);
    if (!output.hasResult && (preset || (output.showsLoads && !plan.isDecided)))
      return this.quoting('crashed', 'The agent ended without a result.', this.errors);
    if (hasReadableReport) return undefined;
    return new TrialFault('agent_error', 'SKILLHIVE_RUN_REPORT takes JSON such as {"skills": ["deploy"]}.');
  }

  private quoting(code: TrialFault['code'], message: string, said: string): TrialFault {
    const quoted = truncate(oneLine(stripVTControlCharacters(said)), QUOTED_CHARACTERS);
    return new TrialFault(code, `${message} ${quoted}`.trim());
  }
}

/** Runs the agent once in a clean folder, which lasts until `inspect` has ended. */
export async function runTrial<Result>(
  harness: Harness,
  plan: TrialPlan,
  inspect: (attempt: Attempt, folder: TrialFolder) => Result | Promise<Result>,
): Promise<Result> {
  harness.signal.throwIfAborted();
  const budget = harness.budgetOf(plan.subject);
  const folder = new TrialFolder();
  try {
    if (!budget.signal.aborted) await folder.fill(plan.skills, plan.inputs);
    const attempt = await new AgentRun(harness, plan, folder).attempt();
    if (attempt.error?.code === 'budget_exhausted') budget.hasCutShort = true;
    return await inspect(attempt, folder);
  } finally {
    await folder.close();
  }
}
