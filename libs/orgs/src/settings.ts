import { Injectable } from '@nestjs/common';
import {
  STAGED_FLAGS,
  type FlagName,
  type Flags,
  type Policy,
  type Settings,
  type SettingsPatch,
  type SettingsReceipt,
} from '#libs/contracts';
import { Catalog, CatalogCache, EventStore, type Changes, type Head } from '#libs/event-store';
import { Refusal } from '#libs/kernel';
import { checkPreconditions, Config, tagOfAnswer } from '#libs/platform';
import { ORG_STREAM_ID, orgAggregate } from './aggregates.js';
import type { Caller } from './caller.js';
import { DEFAULT_FLAGS, DEFAULT_POLICY, isFlagOn, type Choices } from './domain/org.js';

const CACHE_BYTES = 16 << 20;

/** The feature flags as they hold for one call. */
export class Features {
  constructor(
    private readonly flags: Flags,
    private readonly asked: readonly string[],
  ) {}

  isOn(name: FlagName): boolean {
    return isFlagOn(this.flags, name, this.asked);
  }

  demand(name: FlagName): void {
    if (this.isOn(name)) return;
    const mend =
      this.flags[name] === 'opt-in'
        ? `Ask for it with the header X-Skillhive-Features: ${name}.`
        : "An owner can turn it on in the org's settings, unless the server's environment fixes it.";
    throw new Refusal('feature_disabled', `The feature ${name} is off. ${mend}`, { flag: name });
  }
}

function withoutAliases(flags: SettingsPatch['flags'] = {}): Partial<Flags> {
  const staged = STAGED_FLAGS.map(
    (name) => [name, flags[name] === 'on' ? 'default-on' : flags[name]] as const,
  );
  return { ...Object.fromEntries(staged), ENABLE_SKILLS: flags.ENABLE_SKILLS };
}

@Injectable()
export class OrgSettings {
  private readonly cache: CatalogCache<Choices, Choices>;

  constructor(
    private readonly store: EventStore,
    private readonly config: Config,
    catalog: Catalog,
  ) {
    const hydrate = (_orgId: string, rows: { entry: Choices }[]) => rows.map(({ entry }) => entry);
    this.cache = new CatalogCache(catalog, orgAggregate, { maxBytes: CACHE_BYTES, hydrate });
  }

  async read(head: Head): Promise<Settings> {
    return this.describe((await this.cache.at(head)).get(ORG_STREAM_ID) ?? orgAggregate.initial);
  }

  async features({ head, features }: Caller): Promise<Features> {
    const { flags, flagOverrides } = await this.read(head);
    return new Features({ ...flags, ...flagOverrides }, features);
  }

  /** The policy as part of a command, which runs again if the policy changes before it commits. */
  async policyIn(changes: Changes): Promise<Policy> {
    return this.describe(await changes.read(orgAggregate, ORG_STREAM_ID)).policy;
  }

  change(caller: Caller, patch: SettingsPatch): Promise<SettingsReceipt> {
    const command = {
      type: 'configure',
      flags: withoutAliases(patch.flags),
      policy: patch.policy ?? {},
    } as const;
    return this.store.execute(caller, ORG_STREAM_ID, async (changes) => {
      const { before, after } = await changes.decide(orgAggregate, ORG_STREAM_ID, command);
      checkPreconditions(caller, tagOfAnswer(this.describe(before)));
      return this.describe(after);
    });
  }

  private describe({ flags, policy }: Choices): Settings {
    return {
      flags: { ...DEFAULT_FLAGS, ...flags },
      flagOverrides: this.config.flagOverrides,
      policy: { ...DEFAULT_POLICY, ...policy },
    };
  }
}
