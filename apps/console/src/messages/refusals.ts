import type { FieldFault } from '#libs/shared/contracts';
import { formatBytes } from '../ui/format.js';

/** The members of a problem that the console builds its sentences from. */
export interface Details {
  code: string;
  detail: string;
  status?: number;
  cause?: string;
  reason?: string;
  faults?: FieldFault[];
  field?: string;
  limit?: number;
  quota?: string;
  flag?: string;
  local?: boolean;
  model?: string;
  profile?: string;
  provider?: string;
  providers?: string[];
}

const MODEL_USERS: Partial<Record<string, string>> = {
  'auditLlm.model': 'The LLM reviewer',
  'embeddings.model': 'Search by meaning (Embeddings)',
  'judge.model': 'The judge of runs (Learning)',
  'synthesis.rewriteModel': 'The rewriting of drafts (Learning)',
  'routing.defaultModel': "Routing's default model (Learning)",
};

const userOf = ({ field = '', profile }: Details) =>
  profile ? `The profile ${profile}` : MODEL_USERS[field];

const TICK = 'To replace it, tick the box that offers this, and try again.';
const CREDENTIALS = 'Settings, Sources, Credentials';

/**
 * By a problem's `reason`, or else its `code`. A text follows the problem's `cause`, if it has one. A function
 * gives the whole message, or undefined where the server's will do.
 */
export const REFUSALS: Partial<Record<string, string | ((problem: Details) => string | undefined)>> = {
  unreachable: 'The server does not answer. Check your connection, then try again.',
  unexpected_answer: ({ status }) =>
    `Something between you and the server answered in its place (HTTP ${status}). Try again, or tell whoever runs it.`,
  session_ended: 'Sign in again.',
  csrf: 'You have signed in anew since this page was loaded. Try again.',
  precondition_failed: 'Someone changed this meanwhile, so nothing was done. Look at it again first.',
  exists: 'This exists already, so nothing was saved. Edit it, or choose another name.',
  idempotency_mismatch: 'This request was mistaken for an earlier one, so nothing was done. Try again.',
  body_too_large: ({ limit }) =>
    `This is too much to send at once${limit ? `: the limit is ${formatBytes(limit)}` : ''}. Leave something out.`,
  limit_reached: ({ quota, limit }) =>
    quota === 'storedBytes' && limit !== undefined
      ? `This would take the org past its ${formatBytes(limit)} of storage. Purge old versions, or ask the operator for more.`
      : undefined,
  feature_disabled: ({ flag }) =>
    flag &&
    `The feature ${flag} is off. An owner can turn it on under Settings, Flags, unless the server fixes it.`,
  no_profile: 'An owner can make it under Settings, Profiles.',

  key_taken: TICK,
  other_source: 'To replace it, tick “Take over keys” and install again.',
  drift: `${TICK} The edit stays in the history.`,
  held_by_another: `Have it approved or rejected first. ${TICK}`,
  tag_moved: 'If you expected that, tick the box and update again.',
  rejected_before: 'To submit them again, update the skill from its own page.',
  source_not_allowed: 'An owner can add it to Allowed sources under Settings, Policy.',
  url_credentials_forbidden: () =>
    `The URL holds a password or a token. Take it out. An owner can store a repository's token under ${CREDENTIALS}.`,
  source_unauthorized: `An owner can store a valid token for that host under ${CREDENTIALS}.`,
  maybe_private: `Check the name. A private one needs a token under ${CREDENTIALS}.`,
  no_registry: 'An owner can name one under Settings, Sources, Hosts.',
  bad_registry: 'An owner should check its address under Settings, Sources, Hosts.',
  not_fetched: 'To install a folder from your disk, choose Files.',
  not_git: 'Install this source in the Library, and update it from there.',
  unsupported_source: ({ local }) =>
    local
      ? 'This skill came from a disk that the server does not read. Install its folder again.'
      : undefined,

  draft_incomplete: "This draft's text was cut off. Complete it, or tick the box to publish it as it is.",
  scope_needed: 'Choose who gets it.',
  invalid_agent: "The agent's name must be 1 to 64 of a-z, 0-9, _ and -, starting with a letter or a digit.",
  invalid_references:
    'A source has a name or a URL that is too long, or there are too many. Give fewer, or shorter ones.',

  unknown_provider: (problem) => {
    const { model, providers = [] } = problem;
    const fix =
      providers.length > 0
        ? `Write it as provider:model. You have: ${providers.join(', ')}.`
        : 'Add a provider first, under Settings, Providers.';
    return `${userOf(problem)} cannot use “${model}”, which names none of your providers. ${fix}`;
  },
  provider_in_use: (problem) =>
    `${userOf(problem)} uses ${problem.provider}, so it cannot be removed. Choose another model there first, or none.`,
  provider_ambiguous: (problem) =>
    `${userOf(problem)} names its model without a provider, which works only while you have one. Change it to “${problem.model}” first.`,
  embeddings_protocol:
    'Search by meaning (Embeddings) needs a model of an OpenAI-compatible provider, OpenAI, Azure or Bedrock.',
  access_key_needs_bedrock:
    'An access key needs a base URL with its region, such as https://bedrock-runtime.eu-west-1.amazonaws.com.',
  reviewer_needs_model: 'The LLM reviewer needs a model. Write it as provider:model.',
  base_url_missing: 'This provider needs a base URL: the address of its API.',
  api_key_needed_again: 'The stored key is not sent to a new base URL. Enter the key again, or erase it.',
  archived_before_stale: '“Archived when idle for” must not be shorter than “Stale when idle for”.',
  client_secret_needed_again:
    'The stored client secret is not sent to a new issuer. Enter it again, or erase it.',
  domains_needed:
    'A role for everyone else needs allowed domains. Name some, or give it to any account at the provider.',
};
