import { RULES } from '#libs/formats/audit';
import {
  AGENT_WRITES,
  DEFAULT_ROLLOUT_HOURS,
  DEFAULT_ROLLOUT_STEPS,
  FLAG_STATES,
  MAX_ROLLOUT_HOURS,
  PROVIDER_TYPES,
  type FlagState,
  type ProviderType,
} from '#libs/shared/contracts';
import {
  clearable,
  Decimal,
  Field,
  Flag,
  Integer,
  Keyed,
  Name,
  Names,
  Nested,
  OneOf,
  optional,
  SomeOf,
} from '#libs/infra/platform';
import { MODEL } from '../names.js';
import { ROLLOUT_STEPS } from './rollout-steps.js';
import { TuningPatch, UNSET } from './tuning.requests.js';

const BASE_URL = {
  pattern: /^https?:\/\/[\w.:[\]-]{1,255}(\/[\w.~%/:+-]{0,500})?$/,
  expects: 'an http or https URL without a user, password or query',
};
const SECRET = { pattern: /^[!-~]{1,4096}$/, expects: '1 to 4096 ASCII characters without spaces' };
const ACCESS_KEY_ID = { pattern: /^\w{16,128}$/, expects: '16 to 128 letters and digits' };
const USERNAME = {
  pattern: /^[!-9;-~]{1,200}$/,
  expects: '1 to 200 ASCII characters without spaces or colons',
};
const PROVIDER_NAME = {
  pattern: /^[a-z0-9][a-z0-9_-]{0,63}$/,
  expects: 'a name of a-z, 0-9, underscores and hyphens',
};
const HOST = {
  pattern: /^[a-z0-9][a-z0-9.-]{0,252}(:\d{1,5})?$/,
  expects: 'a host in lower case, with its port unless that is the default',
};
const RAISABLE_RULES = [...RULES.map(({ id }) => id), 'llm_security_review'];
const HOST_OR_OWNER = {
  pattern: /^[A-Za-z0-9][A-Za-z0-9.-]{0,252}(:\d{1,5})?(\/[\w.-]{1,100}){0,8}$/,
  expects: 'a host, or a host and an owner such as github.com/acme',
};

const DOMAIN = {
  pattern: /^(?=.*[.:])[\w[*][!-~]{2,299}$/,
  expects: 'a domain such as example.com, or an account such as github.com/acme, with an IDN in punycode',
};
const INSTALLER = {
  pattern: /^https:\/\/[\w.-]{1,253}(:\d{1,5})?(\/[\w./~+@-]{0,300})?$/,
  expects: 'the https address of a script, without a user or a query',
};

const Staged = (whenOff: string) => OneOf(`When off, ${whenOff}.`, [...FLAG_STATES, 'on'], optional);

export class FlagsPatch {
  @Staged("manifests' v2 fields are ignored")
  skill_manifest_v2?: FlagState | 'on';

  @Staged('the listing holds bodies')
  progressive_skill_loading_v2?: FlagState | 'on';

  @Staged('remote sources are refused')
  skills_hub_v2?: FlagState | 'on';

  @Staged('runs leave no memory')
  session_search?: FlagState | 'on';

  @Staged('runs do not inform routing')
  routing_feedback?: FlagState | 'on';

  @Staged('no drafts are made from runs')
  skill_synthesis_drafts?: FlagState | 'on';

  @Flag('When false, the listing is empty and the skill tools are refused.', optional)
  ENABLE_SKILLS?: boolean;
}

export class PolicyPatch {
  @Flag('Hold versions that pass the audit, too. Built-in skills are exempt.', { default: false })
  requireApproval?: boolean;

  @Flag('Hold a version until its evals pass and it displaces no skill. Built-in skills are exempt.', {
    default: false,
  })
  requireEvals?: boolean;

  @Flag('Refuse an approval by whoever submitted the version. A key counts as the member who issued it.', {
    default: false,
  })
  fourEyes?: boolean;

  @OneOf(
    "`review`: an agent's write reaches others once a person approves it. `serve`: at once.",
    AGENT_WRITES,
    { default: 'review' },
  )
  agentWrites?: (typeof AGENT_WRITES)[number];

  @Flag('Hold an update that names a new domain, adds a hook or widens `allowed-tools`.', { default: true })
  gateUpdates?: boolean;

  @Flag("Hold a skill's first version for the same, so that only a person makes a domain known.", {
    default: false,
  })
  gateInstalls?: boolean;

  @Names('Domains, and accounts such as github.com/acme, that any skill may name.', DOMAIN, { default: [] })
  trustedDomains?: string[];

  @Names('Addresses of install scripts that any skill may download and run.', INSTALLER, { default: [] })
  trustedInstallers?: string[];

  @SomeOf('Rules whose warnings block.', RAISABLE_RULES, { default: [] })
  blockRules?: string[];

  @Names('The only remote hosts and owners to install from. Empty allows all.', HOST_OR_OWNER, {
    default: [],
  })
  allowedSources?: string[];

  @Integer(
    'Roll new versions out in steps if this many used the skill in the last 30 days. Null: only on request.',
    {
      min: 0,
      max: 1_000_000,
      ...UNSET,
    },
  )
  rolloutMinUsers?: number | null;

  @Field('The steps of those rollouts, in percent.', ROLLOUT_STEPS, { default: DEFAULT_ROLLOUT_STEPS })
  rolloutSteps?: number[];

  @Decimal('How long each of their steps lasts at least.', {
    min: 0,
    max: MAX_ROLLOUT_HOURS,
    default: DEFAULT_ROLLOUT_HOURS,
  })
  rolloutMinHours?: number;
}

export class ProviderPatch {
  @OneOf(
    "Default: `anthropic` for a provider of that name, the vendor's at a vendor's address, else `openai-compatible`.",
    PROVIDER_TYPES,
    optional,
  )
  type?: ProviderType;

  @Name('The address of its API. The names `openai` and `anthropic` have a default.', BASE_URL, optional)
  baseUrl?: string;

  @Name('Write-only.', SECRET, clearable)
  apiKey?: string | null;

  @Name('For Bedrock with an IAM access key, whose secret is then `apiKey`.', ACCESS_KEY_ID, clearable)
  accessKeyId?: string | null;
}

export class AuditLlmSettingsPatch {
  @Flag('Whether a model reviews each version too.', { default: false })
  enabled?: boolean;

  @Name('`provider:model`, or a bare id where there is one provider.', MODEL, UNSET)
  model?: string | null;

  @Integer('The most bytes of a skill in one request.', { min: 1024, max: 1 << 20, default: 32_768 })
  maxBundleBytes?: number;

  @Integer('The most tokens of one answer, with what the model thinks first.', {
    min: 256,
    max: 128_000,
    default: 25_000,
  })
  maxOutputTokens?: number;
}

export class EmbeddingsSettingsPatch {
  @Name("`provider:model`. Null leaves search to the server's own model.", MODEL, UNSET)
  model?: string | null;
}

export class CredentialPatch {
  @Name('Default: git.', USERNAME, optional)
  username?: string;

  @Name('Write-only.', SECRET, optional)
  token?: string;
}

export class SourcesPatch {
  @Name('What `github:` stands for.', BASE_URL, optional)
  githubUrl?: string;

  @Name('What `gitlab:` stands for.', BASE_URL, optional)
  gitlabUrl?: string;

  @Name('What `registry:` stands for.', BASE_URL, clearable)
  registryUrl?: string | null;

  @Keyed('Credentials for private sources, by host. Null removes one.', HOST, CredentialPatch)
  credentials?: Record<string, CredentialPatch | null>;
}

export class SettingsPatch extends TuningPatch {
  @Nested('The feature flags to change.', FlagsPatch, optional)
  flags?: FlagsPatch;

  @Nested('The parts of the audit policy to change.', PolicyPatch, optional)
  policy?: PolicyPatch;

  @Keyed('Model providers, by name. Null removes one.', PROVIDER_NAME, ProviderPatch)
  providers?: Record<string, ProviderPatch | null>;

  @Nested('The LLM reviewer.', AuditLlmSettingsPatch, optional)
  auditLlm?: AuditLlmSettingsPatch;

  @Nested('Embeddings for search.', EmbeddingsSettingsPatch, optional)
  embeddings?: EmbeddingsSettingsPatch;

  @Nested('Where remote skills come from.', SourcesPatch, optional)
  sources?: SourcesPatch;
}
