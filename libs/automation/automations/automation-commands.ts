import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  EVALS_TIMEOUT_MS,
  MAX_AUTOMATIONS,
  timingOf,
  type Automation,
  type AutomationReceipt,
  type AutomationReplacement,
  type AutomationRequest,
  type NewAutomationRequest,
  type Origin,
  type Receipt,
} from '#libs/shared/contracts';
import {
  EventStore,
  jsonBlob,
  saltedBlob,
  type Blob,
  type Changes,
  type CommandResult,
} from '#libs/infra/event-store';
import { Refusal } from '#libs/shared/kernel';
import { checkName, Profiles, type Caller } from '#libs/tenancy/orgs';
import { checkPreconditions } from '#libs/infra/platform';
import { automationAggregate } from './aggregates.js';
import {
  AutomationReadModel,
  describeAutomation,
  isInView,
  tagOfAutomation,
  type Defined,
} from './automation-read-model.js';
import {
  AUTOMATION_ID,
  isSameDefinition,
  normaliseEvals,
  noSuchAutomation,
  type AutomationState,
  type Definition,
} from './domain/automation.js';
import { normaliseSchedule } from './domain/cron.js';
import { checkText, type Text } from './domain/text.js';
import { normaliseTimezone } from './domain/timezones.js';

const holderOf = (id: string, { text }: Definition) => `automation/${id}/${text}`;

function define(id: string, request: AutomationRequest, toBlob: (text: Text) => Blob = jsonBlob) {
  const text: Text = { name: request.name ?? id, prompt: request.prompt ?? '' };
  const blob = toBlob(text);
  const timing = timingOf(request);
  const definition: Definition = {
    ...timing,
    schedule: normaliseSchedule(timing.schedule),
    timezone: normaliseTimezone(timing.timezone),
    profile: request.profileId,
    text: blob.digest,
    ...(request.evals && {
      evals: normaliseEvals(request.evals),
      timeoutMs: request.timeoutMs ?? EVALS_TIMEOUT_MS,
    }),
  };
  return { text, blob, definition };
}

/** Whether it is defined as the request says. Pausing or resuming it is no edit. */
export const isAsRequested = (automation: AutomationState, request: AutomationRequest): boolean =>
  isSameDefinition(automation.definition, define(automation.id, request).definition);

const idTaken = (id: string) =>
  new Refusal('conflict', `The org has an automation ${id} already. Choose another id, or remove that one.`);

function checkRequest(caller: Caller, id: string, request: AutomationRequest): void {
  checkName("The automation's id", id, AUTOMATION_ID);
  if ((request.prompt === undefined) === !request.evals)
    throw new Refusal('invalid_request', 'Give either a prompt or evals: an automation does one of the two.');
  checkText(request);
  if (!isInView(caller, request.profileId))
    throw new Refusal(
      'forbidden',
      'The automation would lie outside the scope of this call. Give its profile, or no scope.',
    );
}

/** The commands that define automations. Those that end in `In` are part of another command. */
@Injectable()
export class AutomationCommands {
  constructor(
    private readonly store: EventStore,
    private readonly definitions: AutomationReadModel,
    private readonly profiles: Profiles,
  ) {}

  create(caller: Caller, request: NewAutomationRequest): Promise<AutomationReceipt> {
    const id = request.id ?? `cron_${randomBytes(8).toString('hex')}`;
    return this.store.execute(caller, `automation/${id}`, async (changes) => {
      checkRequest(caller, id, request);
      if (await this.readIn(changes, id)) throw idTaken(id);
      return this.saveIn(changes, caller, id, request, null);
    });
  }

  save(
    caller: Caller,
    id: string,
    replacement: AutomationReplacement,
  ): Promise<AutomationReceipt & { created: boolean }> {
    const work = async (changes: Changes, before: Automation | undefined) => {
      const saysWhat = replacement.prompt !== undefined || replacement.evals;
      const request = { ...replacement, ...(!saysWhat && (await this.workToKeep(changes, id))) };
      checkRequest(caller, id, request);
      return { ...(await this.saveIn(changes, caller, id, request, null)), created: !before };
    };
    return this.command(caller, id, work, idTaken);
  }

  setEnabled(caller: Caller, id: string, enabled: boolean): Promise<AutomationReceipt> {
    return this.command(caller, id, async (changes, before) => {
      if (!before) throw noSuchAutomation(id);
      await this.switchIn(changes, id, enabled);
      return { ...before, enabled };
    });
  }

  remove(caller: Caller, id: string): Promise<Receipt> {
    return this.command(caller, id, async (changes, before) => {
      if (!before) throw noSuchAutomation(id);
      await this.removeIn(changes, id);
    });
  }

  readIn(changes: Changes, id: string): Promise<AutomationState | null> {
    return AUTOMATION_ID.pattern.test(id) ? changes.read(automationAggregate, id) : Promise.resolve(null);
  }

  async saveIn(
    changes: Changes,
    caller: Caller,
    id: string,
    request: AutomationRequest,
    origin: Origin | null,
  ): Promise<Automation> {
    const [stored] = await this.storedIn(changes, id);
    // After a restore without private text, the same prompt must count as a change, or it would not be stored.
    const { text, blob, definition } = define(id, request, stored?.isTextLost ? saltedBlob : jsonBlob);
    await this.profiles.assertIn(changes, definition.profile);
    const command = { type: 'save', automationId: id, definition, enabled: request.enabled, origin } as const;
    const { before, after } = await changes.decide(automationAggregate, id, command);
    if (!after) throw noSuchAutomation(id);
    if (!before && (await this.definitions.at(caller.head)).size >= MAX_AUTOMATIONS)
      throw new Refusal(
        'limit_reached',
        `An org has at most ${MAX_AUTOMATIONS} automations. Remove one first.`,
      );
    if (before?.definition.text !== definition.text) {
      changes.hold(holderOf(id, definition), [blob]);
      if (before) changes.release(holderOf(id, before.definition));
    }
    return describeAutomation({ ...after, ...text });
  }

  async switchIn(changes: Changes, id: string, enabled: boolean): Promise<void> {
    await changes.decide(automationAggregate, id, { type: 'switch', automationId: id, enabled });
  }

  async removeIn(changes: Changes, id: string): Promise<void> {
    const { before } = await changes.decide(automationAggregate, id, { type: 'remove', automationId: id });
    if (before) changes.release(holderOf(id, before.definition));
  }

  private async workToKeep(
    changes: Changes,
    id: string,
  ): Promise<Pick<AutomationRequest, 'prompt' | 'evals'>> {
    const [stored] = await this.storedIn(changes, id);
    if (stored?.definition.evals) return { evals: stored.definition.evals };
    if (stored?.prompt) return { prompt: stored.prompt };
    throw new Refusal(
      'invalid_request',
      'The prompt is missing, and there is no stored one to keep. Give one.',
    );
  }

  private async storedIn(changes: Changes, id: string): Promise<Defined[]> {
    const state = await this.readIn(changes, id);
    return this.definitions.withText(changes.orgId, state ? [state] : []);
  }

  private command<Result extends CommandResult>(
    caller: Caller,
    id: string,
    work: (changes: Changes, before: Automation | undefined) => Promise<Result>,
    outOfView = noSuchAutomation,
  ): Promise<Result & Receipt> {
    return this.store.execute(caller, `automation/${id}`, async (changes) => {
      const [before] = (await this.storedIn(changes, id)).map(describeAutomation);
      if (before && !isInView(caller, before.profileId)) throw outOfView(id);
      checkPreconditions(caller, before && tagOfAutomation(before));
      return work(changes, before);
    });
  }
}
