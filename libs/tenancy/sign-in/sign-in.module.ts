import { Feature } from '#libs/infra/platform';
import { Cookies } from './cookies.js';
import { DeviceLogins } from './devices/device-logins.js';
import { DeviceLoginsController } from './http/device-logins.controller.js';
import { MembersController } from './http/members.controller.js';
import { McpConsentsController } from './http/mcp-consents.controller.js';
import { OAuthController } from './http/oauth.controller.js';
import { SessionListController } from './http/session-list.controller.js';
import { SessionController } from './http/session.controller.js';
import { SsoController } from './http/sso.controller.js';
import { SessionExpiry } from './jobs/session-expiry.js';
import { ConfirmationStore } from './members/confirmation-store.js';
import { MemberCommands } from './members/member-commands.js';
import { MemberConfirmations } from './members/member-confirmations.js';
import { MemberIds } from './members/member-ids.js';
import { Authorizations } from './oauth/authorizations.js';
import { ClientDocuments } from './oauth/client-documents.js';
import { OAuthIssuer } from './oauth/issuer.js';
import { McpScheme } from './oauth/mcp-scheme.js';
import { TokenEndpoint } from './oauth/token-endpoint.js';
import { TokenStore } from './oauth/token-store.js';
import { BrowserSignIn } from './sessions/browser-sign-in.js';
import { TeamInvitations } from './members/team-invitations.js';
import { SessionAuthenticator } from './sessions/session-authenticator.js';
import { SessionStore } from './sessions/session-store.js';
import { SignInLinks } from './sessions/sign-in-links.js';
import { Issuers } from './sso/issuers.js';
import { ProviderSettings } from './sso/provider-settings.js';
import { SsoFlow } from './sso/sso-flow.js';

@Feature({
  controllers: [
    SessionController,
    SessionListController,
    DeviceLoginsController,
    SsoController,
    MembersController,
    McpConsentsController,
    OAuthController,
  ],
  providers: [
    Authorizations,
    BrowserSignIn,
    ClientDocuments,
    ConfirmationStore,
    Cookies,
    DeviceLogins,
    Issuers,
    McpScheme,
    MemberCommands,
    MemberConfirmations,
    MemberIds,
    OAuthIssuer,
    ProviderSettings,
    SessionAuthenticator,
    TeamInvitations,
    SessionExpiry,
    SessionStore,
    SignInLinks,
    SsoFlow,
    TokenEndpoint,
    TokenStore,
  ],
})
export class SignInModule {}
