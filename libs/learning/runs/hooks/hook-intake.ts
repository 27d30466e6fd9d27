import { Injectable } from '@nestjs/common';
import { STAGED_FLAGS, type ExactVersion, type Visibility } from '#libs/shared/contracts';
import { skillKeyOf, type SkillUse } from '#libs/shared/kernel';
import { Quotas } from '#libs/tenancy/limits';
import { OrgSettings, subjectOf, type Caller } from '#libs/tenancy/orgs';
import { Clock, Redactor } from '#libs/infra/platform';
import { UsedVersions } from '../intake/used-versions.js';
import { RecallAlerts, ServedSkills } from '#libs/library/skills';
import { UsageRecorder } from '#libs/library/usage';
import { isComplete } from '../domain/turn.js';
import { readHookEvent, type HookEvent } from './hook-event.js';
import { label, textsOf } from './texts.js';
import { TurnRecorder } from './turn-recorder.js';
import { TurnStore } from './turn-store.js';

/** What the hook's settings say, since an event cannot. */
export interface HookOptions {
  visibility?: Visibility;
  person?: string;
}

@Injectable()
export class HookIntake {
  constructor(
    private readonly turns: TurnStore,
    private readonly recorder: TurnRecorder,
    private readonly served: ServedSkills,
    private readonly versions: UsedVersions,
    private readonly usage: UsageRecorder,
    private readonly settings: OrgSettings,
    private readonly quotas: Quotas,
    private readonly redactor: Redactor,
    private readonly alerts: RecallAlerts,
    private readonly clock: Clock,
  ) {}

  async receive(caller: Caller, body: unknown, options: HookOptions): Promise<void> {
    const event = readHookEvent(body);
    if (!event) return;
    if (!event.endsSession)
      return this.quotas.spend(caller.head, 'runsPerDay', 1, () => this.addToTurn(caller, event, options));
    await this.recorder.record(caller.head, await this.turns.endSession(caller, event.sessionId));
  }

  private async addToTurn(
    caller: Caller,
    event: HookEvent,
    { visibility, person }: HookOptions,
  ): Promise<void> {
    const { use, said } = event;
    const keepsText = (await this.settings.features(caller)).isOn('session_search');
    const texts = said && (await textsOf(this.redactor, caller.orgId, said, keepsText));
    const skill = use && (await this.versionOf(caller, use));
    const used = skill && {
      skills: [{ key: skill.key, version: skill.version }],
      loads: use.overMcp ? [] : [use.id],
    };
    const features = STAGED_FLAGS.filter((flag) => caller.features.includes(flag));
    const subject = subjectOf(caller, { person: label(person) });
    const update = { ...event.update, ...texts, ...used, visibility, features, subject };
    const { before, row } = await this.turns.add(caller, { ...event, update }, person);

    const isNewLoad = (row.state.loads?.length ?? 0) > (before?.loads?.length ?? 0);
    if (skill && isNewLoad) await this.recordLoad(caller, skill);
    if (!isComplete(row.state)) return;
    await this.recorder.record(caller.head, [row]);
    if (row.state.skills?.length) await this.turns.noteReport(caller);
  }

  private async recordLoad(caller: Caller, version: ExactVersion): Promise<void> {
    await this.usage.record(caller, 'load', 'hook', [version]);
    const judge = await this.alerts.judgeFor(caller);
    const late = judge({ digest: version.digest, at: this.clock.now().getTime(), version });
    if (late) await this.alerts.raise(caller, [late]);
  }

  /** Over MCP the agent has just been given it by this server. Any other use is of a copy on its machine. */
  private async versionOf(caller: Caller, { name, overMcp }: SkillUse): Promise<ExactVersion | undefined> {
    // Only a name with a plugin's prefix needs the caller's whole view, which is costly to make.
    const inPlugins = name.includes(':') ? await this.served.keysInPlugins(caller) : undefined;
    const key = skillKeyOf(name, caller.head.slug, inPlugins);
    if (!key) return undefined;
    return overMcp
      ? this.versions.ofRead(caller, key, this.clock.now().getTime())
      : this.versions.ofCopy(caller, key);
  }
}
