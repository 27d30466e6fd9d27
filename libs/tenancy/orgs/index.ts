export * from './authenticator.js';
export * from './caller.js';
export {
  asTeam,
  boundScopeOf,
  GLOBAL_SCOPE,
  inScopesOf,
  isBound,
  projectOf,
  resolveView,
  UNBOUND,
  viewOf,
  type View,
} from './domain/view.js';
export { subjectOf } from './domain/subject.js';
export { Acting } from './http/acting.js';
export { Forcible } from './http/requests.js';
export * from './http/auth-guard.js';
export { isSamePerson, peopleBehind } from './issuers.js';
export { noSuchKey } from './domain/key.js';
export { Keys } from './keys.js';
export * from './orgs.js';
export * from './orgs.module.js';
export * from './profiles.js';
export * from './settings.js';
export * from './names.js';
export { resolveModel, type ChosenModel, type Connections, type Provider } from './domain/connections.js';
export { bedrockRegionOf, vendorAt } from './domain/provider-address.js';
export { PolicyPatch } from './http/settings.requests.js';
export {
  deviceAggregate,
  keyAggregate,
  memberAggregate,
  SSO_STREAM_ID,
  ssoAggregate,
  teamAggregate,
} from './aggregates.js';
export { admissionOf, noSuchMember, type Person } from './domain/member.js';
export type { IdentityProvider } from './domain/sso.js';
export { asKey, Members, type MemberDirectory, type SealedProvider } from './members.js';
export * from './session-source.js';
export * from './http/auth-extensions.js';
export { DeviceCommands } from './device-commands.js';
export { accessEnded, Devices, type KnownDevice } from './devices.js';
export { asAgent, noSuchDevice, type RevocationCause } from './domain/device.js';
export { KeyCommands } from './key-commands.js';
export { LocalOrg } from './local-org.js';
export { PastAccess, type Standing } from './past-access.js';
export { Owners } from './owners.js';
export * from './dependants.js';
export * from './subject-names.js';
export { noSuchTeam, type RosterEntry, type TeamState } from './domain/team.js';
export type { KnownTeam, TeamDirectory, TeamLabel } from './domain/team-directory.js';
export { Teams } from './teams.js';
export { ROLLOUT_STEPS } from './http/rollout-steps.js';
