import { ArrayMaxSize } from 'class-validator';
import {
  MAX_KEPT_OUTPUT_BYTES,
  MAX_LEASE_WAIT_SECONDS,
  MAX_USAGE_NAMES,
  USAGE_NAME,
} from '#libs/shared/contracts';
import { UUID } from '#libs/tenancy/orgs';
import { Content, Flag, Integer, Name, Names, Nested, OneOf, optional } from '#libs/infra/platform';

const COUNT = { min: 0, max: 2 ** 31 - 1, ...optional };
const NAME = { pattern: USAGE_NAME, expects: 'a name of 1 to 200 characters' };

export const ID = { pattern: UUID, expects: 'a UUID, as the lease gives it' };

export class LeaseRequest {
  @Integer('How long to wait if no run does. Default: 0.', { ...COUNT, max: MAX_LEASE_WAIT_SECONDS })
  waitSeconds?: number;

  @Flag("The runner also takes runs that evaluate skills, and so run their suites' commands.", optional)
  evals?: boolean;
}

export class RunUsageSkill {
  @Name("The skill's key.", NAME)
  key!: string;

  @Integer('Default: the version that is served now.', { ...COUNT, min: 1 })
  version?: number;
}

/** What a runner says that an execution used. */
export class RunUsage {
  @Name("The model's provider.", NAME, optional)
  provider?: string;

  @Name('The model that did the work.', NAME, optional)
  model?: string;

  @Names('The tools that it called.', NAME, optional)
  tools?: string[];

  @Nested('The skills that it loaded.', RunUsageSkill, { ...optional, list: true })
  @ArrayMaxSize(MAX_USAGE_NAMES, { message: `must be a list of at most ${MAX_USAGE_NAMES} skills` })
  skills?: RunUsageSkill[];

  @Integer('How often it asked the model.', COUNT)
  steps?: number;

  @Integer('Input and output together.', COUNT)
  tokens?: number;

  @Flag(
    'It failed through the provider, the machine or a denied tool, and so rates no skill and no model.',
    optional,
  )
  unrated?: boolean;
}

export class LeaseToken {
  @Name("The lease's token.", ID)
  token!: string;
}

export class LeaseRenewal extends LeaseToken {
  @Nested('So far. A run that times out or is aborted keeps the last that was sent.', RunUsage, optional)
  usage?: RunUsage;
}

export class LeaseResult extends LeaseRenewal {
  @OneOf('How the run ended.', ['completed', 'failed'])
  status!: 'completed' | 'failed';

  @Content(`It is redacted, and the first ${MAX_KEPT_OUTPUT_BYTES} bytes are kept.`, optional)
  output?: string;

  @Content('Why it failed. Kept as the output is.', optional)
  error?: string;
}
