import { Aggregates } from '#libs/infra/event-store';
import { extend, Feature } from '#libs/infra/platform';
import {
  deviceAggregate,
  keyAggregate,
  memberAggregate,
  orgAggregate,
  profileAggregate,
  ssoAggregate,
  teamAggregate,
} from './aggregates.js';
import { Authenticator } from './authenticator.js';
import { DeviceCommands } from './device-commands.js';
import { Devices } from './devices.js';
import { AuthSchemes, RequestLimiters } from './http/auth-extensions.js';
import { AuthGuard } from './http/auth-guard.js';
import { EnrolmentController } from './http/enrolment.controller.js';
import { KeysController } from './http/keys.controller.js';
import { OrgsController } from './http/orgs.controller.js';
import { ProfilesController } from './http/profiles.controller.js';
import { SettingsController } from './http/settings.controller.js';
import { KeyCommands } from './key-commands.js';
import { Keys } from './keys.js';
import { LocalOrg } from './local-org.js';
import { Members } from './members.js';
import { Orgs, OrgSeeders } from './orgs.js';
import { Owners } from './owners.js';
import { PastAccess } from './past-access.js';
import { dependant, ProfileDependants, TeamDependants } from './dependants.js';
import { Profiles } from './profiles.js';
import { MemberChecks, SessionSources } from './session-source.js';
import { OrgSettings } from './settings.js';
import { SubjectNames } from './subject-names.js';
import { Teams } from './teams.js';
import { membershipOf } from './domain/key.js';

@Feature({
  controllers: [OrgsController, KeysController, EnrolmentController, SettingsController, ProfilesController],
  providers: [
    Authenticator,
    AuthGuard,
    AuthSchemes,
    DeviceCommands,
    Devices,
    KeyCommands,
    Keys,
    LocalOrg,
    MemberChecks,
    Members,
    Orgs,
    OrgSeeders,
    OrgSettings,
    Owners,
    PastAccess,
    ProfileDependants,
    Profiles,
    RequestLimiters,
    SessionSources,
    SubjectNames,
    TeamDependants,
    Teams,
    extend(
      Aggregates,
      orgAggregate,
      keyAggregate,
      deviceAggregate,
      profileAggregate,
      memberAggregate,
      ssoAggregate,
      teamAggregate,
    ),
    extend(
      ProfileDependants,
      dependant('key', keyAggregate, ({ profile, revoked }, id) => profile === id && !revoked),
    ),
    extend(
      TeamDependants,
      dependant(
        'key',
        keyAggregate,
        ({ grant, revoked }, id) => membershipOf(grant)?.team === id && !revoked,
      ),
    ),
  ],
})
export class OrgsModule {}
