// Names an event by what the response to its write tells of it, so that the two can be compared.

const ofVersion = ({ key, version, digest }) => `${key} v${version} ${digest}`;
const ofStep = ({ id, percent }) => `${id} at ${percent}%`;

const each = (types, name) => Object.fromEntries(types.map((type) => [type, name]));

/** Every event of these types must be one that a client was told of. */
const NAMES = {
  ...each(['SkillInstalled', 'SkillHeld', 'SkillApproved', 'SkillRecalled'], ofVersion),
  ...each(['KeyIssued', 'KeyRevoked'], ({ keyId }) => keyId),
  ...each(['DeviceEnrolled', 'DeviceRevoked'], ({ deviceId }) => deviceId),
  ...each(['TeamCreated', 'TeamRemoved'], ({ team }) => team),
  ...each(['SkillRolloutAdvanced', 'SkillRolloutCompleted'], ofStep),
  ...each(['SkillRolloutStarted', 'SkillRolloutRolledBack', 'SkillRolloutStopped'], ({ id }) => id),
  SkillOwnerChanged: ({ key, owner }) => `${key} ${owner?.team}`,
  SkillEvalRecorded: ({ key, id, digest }) => `${key} #${id} ${digest}`,
  SettingsChanged: ({ policy }) => `trusting ${policy.trustedDomains}`,
};

export const factOf = (type, subject) => `${type} ${NAMES[type](subject)}`;

/** An approval or a recall also installs a version, which its own event already stands for. */
export function factsOf(events) {
  const reviewed = new Set(events.filter(({ type }) => type === 'SkillApproved').map(({ data }) => data.key));
  return events
    .filter(({ type, data }) => type in NAMES && !(type === 'SkillInstalled' && reviewed.has(data.key)))
    .map(({ type, data }) => factOf(type, data));
}
