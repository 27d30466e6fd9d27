import { Body, Controller, Get, Patch } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import {
  FLAG_STATES,
  type FlagState,
  type Policy,
  type Settings,
  type SettingsPatch,
  type SettingsReceipt,
} from '#libs/contracts';
import { Endpoint, Flag, Nested, OneOf } from '#libs/platform';
import type { Caller } from '../caller.js';
import { OrgSettings } from '../settings.js';
import { Acting } from './acting.js';

type FlagWord = FlagState | 'on';
const Staged = (whenOff: string) =>
  OneOf(`When off, ${whenOff}.`, [...FLAG_STATES, 'on'], { optional: true });

class FlagsBody implements NonNullable<SettingsPatch['flags']> {
  @Staged("manifests' v2 fields are ignored")
  skill_manifest_v2?: FlagWord;

  @Staged('the listing holds bodies')
  progressive_skill_loading_v2?: FlagWord;

  @Staged('remote sources are refused')
  skills_hub_v2?: FlagWord;

  @Staged('runs leave no memory')
  session_search?: FlagWord;

  @Staged('runs do not inform routing')
  routing_feedback?: FlagWord;

  @Staged('no drafts are made from runs')
  skill_synthesis_drafts?: FlagWord;

  @Flag('When false, the listing is empty and the skill tools are refused.', { optional: true })
  ENABLE_SKILLS?: boolean;
}

class PolicyBody implements Partial<Policy> {
  @Flag('Hold versions that pass the audit, too.', { optional: true })
  requireApproval?: boolean;

  @Flag('Refuse an approval by the key that submitted the version.', { optional: true })
  fourEyes?: boolean;
}

class SettingsBody implements SettingsPatch {
  @Nested('The feature flags to change.', FlagsBody, { optional: true })
  flags?: FlagsBody;

  @Nested('The parts of the audit policy to change.', PolicyBody, { optional: true })
  policy?: PolicyBody;
}

@ApiTags('Settings')
@Controller('v1/orgs/:org/settings')
export class SettingsController {
  constructor(private readonly settings: OrgSettings) {}

  @Get()
  @Endpoint({ summary: "Read the org's settings", needs: 'org.admin', answers: { 200: 'Settings' } })
  get(@Acting() { head }: Caller): Promise<Settings> {
    return this.settings.read(head);
  }

  @Patch()
  @Endpoint({
    summary: 'Change some settings, and leave the rest',
    needs: 'org.admin',
    answers: { 200: 'SettingsReceipt' },
  })
  change(@Acting() caller: Caller, @Body() patch: SettingsBody): Promise<SettingsReceipt> {
    return this.settings.change(caller, patch);
  }
}
