import {
  MAX_RUN_DURATION_MS,
  OUTCOMES,
  RUNS_KEPT_FOR_DAYS,
  VISIBILITIES,
  type Outcome,
  type ToolResult,
  type UsedSkill,
  type Visibility,
} from '#libs/shared/contracts';
import { sha256, skillKeyOf } from '#libs/shared/kernel';
import { OrgSettings, type Caller } from '#libs/tenancy/orgs';
import { ServedSkills } from '#libs/library/skills';
import {
  Content,
  Decimal,
  either,
  Extends,
  Field,
  Integer,
  listOf,
  objectOf,
  OneOf,
  optional,
  Redactor,
  stringOf,
} from '#libs/infra/platform';
import { RunIntake } from '../intake/run-intake.js';
import { ToolRegistry, type Tool } from '#libs/library/tools';
import { ReportedSkills } from './reported-skills.js';
import { digestOfCall, label, labels, textsOf } from './texts.js';
import { turnIdOf, TurnStore } from './turn-store.js';
import type { TurnRow } from '../tables.js';

const DESCRIPTION =
  'Say how a task went, once, when the work is over and before your last message. Be honest: failures are ' +
  'how a bad skill gets noticed. Skip it for small talk, and never include a secret.';

const NAME = { min: 1, max: 200 };

export class FollowedSkill {
  @Content("The skill's key.", NAME)
  key!: string;

  @Integer('The version that you read.', { min: 1, max: 2 ** 31 - 1, ...optional })
  version?: number;
}

const SKILL = either(stringOf(NAME), objectOf(FollowedSkill, '{key, version}'));

export class ReportRunArguments {
  @OneOf(
    'success: all was done and checked. partial: some was. failure: it was not. aborted: you were stopped.',
    OUTCOMES,
  )
  outcome!: Outcome;

  @Content("The request, in the user's own words.", optional)
  prompt?: string;

  @Content('What you did, as steps that another agent could follow.', optional)
  answer?: string;

  @Field(
    'The skills that you followed. Default: those that you read since your last report.',
    listOf(SKILL, { max: 100 }),
    optional,
  )
  skills?: (string | FollowedSkill)[];

  @Field('The tools that you called.', listOf(stringOf(NAME), { max: 100 }), optional)
  tools?: string[];

  @Content("Your model's id.", { ...NAME, ...optional })
  model?: string;

  @Content("Your model's provider.", { ...NAME, ...optional })
  provider?: string;

  @Content('The folder that you worked in.', { max: 4096, ...optional })
  workspace?: string;

  @Decimal('How long the task took.', { min: 0, max: MAX_RUN_DURATION_MS, ...optional })
  duration_ms?: number;

  @OneOf(
    'private (default). shared, only if the user wishes it: other agents may read the text.',
    VISIBILITIES,
    optional,
  )
  visibility?: Visibility;

  @Content("The run's id, if you were given one. An id counts once.", { ...NAME, ...optional })
  id?: string;

  @Content("The session's id, if you were given one.", { ...NAME, ...optional })
  session_id?: string;
}

const REPLIES = {
  recorded: 'The run is recorded.',
  merged: 'The verdict is noted. It is recorded with this turn when that ends.',
  revised: 'A run with this id was recorded before without an outcome, and now has this one.',
  duplicate: 'A run with this id was recorded before, and stays as it was.',
  expired: `The run ended over ${RUNS_KEPT_FOR_DAYS} days ago, and is not recorded.`,
};

function skillsIn(
  { skills }: ReportRunArguments,
  orgSlug: string,
  inPlugins: ReadonlyMap<string, string>,
): UsedSkill[] | undefined {
  return skills?.flatMap((skill) => {
    const { key: named, version } = typeof skill === 'string' ? { key: skill, version: undefined } : skill;
    const key = label(skillKeyOf(named, orgSlug, inPlugins));
    return key ? { key, version: version ?? undefined } : [];
  });
}

/** Hooks carry no verdict, so the agent gives it here. Without hooks, the call is the whole run. */
@Extends(ToolRegistry)
export class ReportRunTool implements Tool<ReportRunArguments> {
  readonly name = 'report_run';
  readonly description = DESCRIPTION;
  readonly needs = 'run.report';
  readonly input = ReportRunArguments;

  constructor(
    private readonly turns: TurnStore,
    private readonly intake: RunIntake,
    private readonly skills: ReportedSkills,
    private readonly served: ServedSkills,
    private readonly settings: OrgSettings,
    private readonly redactor: Redactor,
  ) {}

  async run(caller: Caller, report: ReportRunArguments): Promise<ToolResult> {
    const named = skillsIn(report, caller.head.slug, await this.served.keysInPlugins(caller));
    // A turn knows what was read over MCP in it, and that version wins over an unknown one.
    const turn = await this.addToTurn(caller, report, await this.skills.ofCopies(caller, named ?? []));
    if (turn) {
      await this.turns.noteReport(caller);
      return { id: turn.id, status: 'merged', text: REPLIES.merged };
    }

    const { duration_ms: durationMs, session_id: sessionKey, ...run } = report;
    const skills = await this.skills.ofRun(caller, named, durationMs);
    const { items } = await this.intake.accept(caller, [
      { ...run, basis: 'agent', skills, durationMs, sessionKey },
    ]);
    const { id, status = 'recorded', text } = items[0] ?? {};
    if (status === 'recorded') await this.turns.noteReport(caller);
    const note =
      status === 'recorded' && text === 'withheld' ? ' Its text held a secret, and was not kept.' : '';
    return { id, status, text: REPLIES[status] + note };
  }

  private async addToTurn(
    caller: Caller,
    report: ReportRunArguments,
    skills: UsedSkill[],
  ): Promise<TurnRow | undefined> {
    const features = await this.settings.features(caller);
    const { heldSecret, prompt, answer } = await textsOf(
      this.redactor,
      caller.orgId,
      report,
      features.isOn('session_search'),
    );
    const hints = {
      id: report.id && turnIdOf(report.id),
      session: report.session_id && sha256(report.session_id),
      call: digestOfCall(report),
      prompt: prompt?.digest,
      workspace: label(report.workspace, 'workspace'),
      isOwnKey: !!caller.key?.agentId,
    };
    return this.turns.judge(caller, hints, {
      heldSecret,
      skills,
      tools: labels(report.tools ?? []),
      model: label(report.model, 'model'),
      provider: label(report.provider, 'provider'),
      visibility: report.visibility,
      verdict: { outcome: report.outcome, prompt, answer },
    });
  }
}
