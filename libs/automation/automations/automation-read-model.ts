import { Injectable } from '@nestjs/common';
import { DEFAULT_TIMING, type Automation } from '#libs/shared/contracts';
import { Blobs, Catalog, CatalogCache, type Head, type Snapshot } from '#libs/infra/event-store';
import { sha256 } from '#libs/shared/kernel';
import type { Caller } from '#libs/tenancy/orgs';
import { tagOf } from '#libs/infra/platform';
import { automationAggregate } from './aggregates.js';
import { noSuchAutomation, sessionKeyOf, type AutomationState } from './domain/automation.js';
import type { Text } from './domain/text.js';
import { zoneInEffect } from './domain/timezones.js';

const CACHE_BYTES = 64 << 20;

export type Defined = AutomationState & Text & { isTextLost?: boolean };

/** A view of a profile shows that profile's automations, and one of a project none. */
export const isInView = ({ view }: Pick<Caller, 'view'>, profile: string): boolean =>
  view.profile ? view.profile === profile : !view.project;

export function describeAutomation({
  id,
  name,
  prompt,
  definition,
  enabled,
  origin,
  createdAt,
}: Defined): Automation {
  const { profile, text: _digest, ...timing } = definition;
  return {
    id,
    name,
    kind: 'cron',
    profileId: profile,
    sessionKey: sessionKeyOf(profile),
    enabled,
    ...timing,
    timezone: zoneInEffect(timing.timezone),
    promptBytes: Buffer.byteLength(prompt),
    promptSha256: sha256(prompt),
    origin,
    createdAt,
  };
}

const WRITABLE = [
  'name',
  'profileId',
  'enabled',
  'promptSha256',
  'schedule',
  'evals',
  'skills',
  'held',
  ...Object.keys(DEFAULT_TIMING),
];

/** It changes with what a write can change, and not as executions come and go. */
export const tagOfAutomation = (automation: Automation): string =>
  tagOf(JSON.stringify(automation, WRITABLE));

/** An org's automations with their text, as of a head. */
@Injectable()
export class AutomationReadModel {
  private readonly cache = new CatalogCache(this.catalog, automationAggregate, {
    maxBytes: CACHE_BYTES,
    hydrate: (orgId, entries) => this.withText(orgId, entries),
  });

  constructor(
    private readonly catalog: Catalog,
    private readonly blobs: Blobs,
  ) {}

  at(head: Head): Promise<Snapshot<Defined>> {
    return this.cache.at(head);
  }

  async find(caller: Caller, id: string): Promise<Defined> {
    const automation = (await this.at(caller.head)).get(id);
    if (!automation || !isInView(caller, automation.definition.profile)) throw noSuchAutomation(id);
    return automation;
  }

  /** Text is missing if a later write has just replaced it, or the org was restored without private text. */
  async withText(orgId: string, states: AutomationState[]): Promise<Defined[]> {
    const texts = await this.blobs.readJson<Text>(
      orgId,
      states.map(({ definition }) => definition.text),
    );
    return states.map((state) => ({
      ...state,
      name: state.id,
      prompt: '',
      isTextLost: !texts.has(state.definition.text),
      ...texts.get(state.definition.text),
    }));
  }
}
