import { OmitType } from '@nestjs/swagger';
import {
  EVALS_TIMEOUT_MS,
  MAX_AUTOMATION_NAME_BYTES,
  MAX_PROMPT_BYTES,
  RUN_STATUSES,
  type RunStatus,
} from '#libs/shared/contracts';
import { SCOPE_NAME } from '#libs/tenancy/orgs';
import {
  Content,
  Flag,
  Integer,
  Name,
  Names,
  Nested,
  OneOf,
  optional,
  PageQuery,
} from '#libs/infra/platform';
import { AUTOMATION_ID } from '../domain/automation.js';

const PROMPT = `What the agent is asked, in at most ${MAX_PROMPT_BYTES} bytes. It must hold no secret.`;
const SKILL_KEY = { pattern: /^(?=.{1,64}$)[a-z0-9]+(-[a-z0-9]+)*$/, expects: "a skill's key" };

// A field here is stored with the definition, shown in responses and accepted in blueprints. Declare a new one
// `optional`: a default makes it part of every definition, so that the stored ones need an upcaster.
export class TimingRequest {
  @Content('Five cron fields. A request may give a shorthand such as `every 15m` or `weekdays at 9am`.')
  schedule!: string;

  @Content('An IANA time zone, and no abbreviation.', { default: 'UTC' })
  timezone?: string;

  @Integer('Each run starts up to this long after its slot.', { min: 0, max: 86_400, default: 0 })
  jitterSec?: number;

  @Integer('How long a run may take, from its dispatch.', { min: 1000, max: 3_600_000, default: 300_000 })
  timeoutMs?: number;

  @Integer('How often a failed or timed-out run is tried again.', { min: 0, max: 10, default: 0 })
  maxRetries?: number;

  @Integer('The pause before a retry.', { min: 1000, max: 86_400_000, default: 30_000 })
  retryBackoffMs?: number;

  @Flag('Announce an output only if it differs from the last.', { default: false })
  monitor?: boolean;

  @Flag('Whether a monitor announces its first output.', { default: true })
  monitorNotifyFirstRun?: boolean;
}

/** What an automation evaluates in place of sending a prompt. */
export class AutomationEvals {
  @Names("Default: every skill in the profile's view that has a suite.", SKILL_KEY, optional)
  skills?: string[];

  @Flag('Their held versions too, which a runner takes only with `--unapproved`.', optional)
  held?: boolean;
}

export class AutomationRequest extends TimingRequest {
  @Name('The profile whose runner gets the prompt.', SCOPE_NAME)
  profileId!: string;

  @Content(`${PROMPT} Give this or \`evals\`.`, optional)
  prompt?: string;

  @Nested(
    `Evaluate skills, and send no prompt. \`timeoutMs\` then defaults to ${EVALS_TIMEOUT_MS}.`,
    AutomationEvals,
    optional,
  )
  evals?: AutomationEvals;

  @Content(`One line of at most ${MAX_AUTOMATION_NAME_BYTES} bytes. Default: the id.`, optional)
  name?: string;

  @Flag('Default: true for a new one, else as it is.', optional)
  enabled?: boolean;
}

export class NewAutomationRequest extends AutomationRequest {
  @Name('Default: a random one.', AUTOMATION_ID, optional)
  id?: string;
}

export class AutomationReplacement extends OmitType(AutomationRequest, ['prompt']) {
  @Content(`${PROMPT} With neither this nor \`evals\`, the stored one of the two stays.`, optional)
  prompt?: string;
}

export class AutomationRunQuery extends PageQuery {
  @OneOf('Only runs with this status.', RUN_STATUSES, optional)
  status?: RunStatus;

  @Integer('Only runs scheduled for this time or later, in milliseconds since 1970.', { min: 0, ...optional })
  sinceMs?: number;
}
