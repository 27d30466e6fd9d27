/** What the console calls the settings. Their forms take their labels from here. */
const SETTINGS = new Map(
  Object.entries({
    'synthesis.enabled': 'Make drafts on a schedule',
    'synthesis.agentId': 'Agents',
    'synthesis.intervalHours': 'Pause between passes',
    'synthesis.maxDocs': 'Size of a batch',
    'synthesis.rewriteModel': 'Rewriting model',
    'demand.minPeople': 'People who must agree',
    'judge.model': 'Judging model',
    'judge.ratesRuns': 'Rate shared runs',
    'judge.maxGradingsPerDay': 'Most gradings in a day',
    'judge.maxPerDay': 'Most calls in a day',
    'judge.delayMinutes': 'Wait for other evidence',
    'curator.enabled': 'Curate in the background',
    'curator.staleAfterDays': 'Stale when idle for',
    'curator.archiveAfterDays': 'Archived when idle for',
    'curator.intervalHours': 'Pause between passes',
    'curator.minIdleHours': 'Quiet time',
    'curator.agentId': 'Reviewing profile',
    'routing.minSampleSize': 'Smallest sample',
    'routing.defaultModel': 'Default model',
    'memory.retentionDays': "Keep a run's text for",
    'memory.maxPerSession': 'Most kept for one session',
    'automations.maxConcurrentRuns': 'Most runs at once',
    'automations.maxSteps': 'Most model calls in a run',
    'automations.maxTokens': 'Most tokens in a run',
    'auditLlm.enabled': 'Have a model review each version',
    'auditLlm.model': 'Model',
    'auditLlm.maxBundleBytes': 'Most of a skill in one request',
    'auditLlm.maxOutputTokens': 'Most of one answer, with its thinking',
    'embeddings.model': 'Model',
    'sources.githubUrl': 'github:',
    'sources.gitlabUrl': 'gitlab:',
    'sources.registryUrl': 'registry:',
    'policy.requireApproval': 'Approve every version',
    'policy.requireEvals': 'Demand passing evals',
    'policy.fourEyes': 'Four eyes',
    'policy.allowedSources': 'Allowed sources',
    'policy.gateUpdates': 'Hold updates that reach further',
    'policy.gateInstalls': 'Hold first installs too',
    'policy.trustedDomains': 'Trusted domains',
    'policy.trustedInstallers': 'Trusted installers',
    'policy.blockRules': 'Warnings that block',
    'policy.rolloutMinUsers': 'Roll out in steps from',
    'policy.rolloutSteps': 'Steps, in percent',
    'policy.rolloutMinHours': 'Least time in a step',
    'policy.agentWrites': 'Review what agents write',
  }),
);

/** The other fields that spelling out does not name well. */
const FIELDS = new Map(
  Object.entries({
    baseUrl: 'Base URL',
    apiKey: 'API key',
    url: 'URL',
    clientId: 'Client ID',
    expiresAt: 'Expires',
    profileId: 'Profile',
    timezone: 'Time zone',
    timeoutMs: 'Timeout',
    maxRetries: 'Retries',
    retryBackoffMs: 'Retry after',
    jitterSec: 'Jitter',
    maxDocs: 'Runs to read',
    intervalSeconds: 'Poll',
    groupRoles: 'Roles by group',
    defaultRole: 'Everyone else',
    username: 'User name',
    userCode: 'Code',
    to: 'Who gets it',
    providers: 'The provider',
    credentials: 'The credential',
  }),
);

/** What the console calls a field of the API. One that is not listed is spelled out: `groupsClaim` is “Groups claim”. */
export function labelOf(path: string): string {
  const names = path.replace(/\[\d+\]/g, '').split('.');
  const last = names.at(-1) ?? '';
  // A flag's name is also what callers write, so the console shows it as it is.
  if (names[0] === 'flags') return last;
  const known = SETTINGS.get(names.join('.')) ?? FIELDS.get(last);
  const words = last.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase();
  return known ?? words.charAt(0).toUpperCase() + words.slice(1);
}
