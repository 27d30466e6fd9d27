import { isSameAddress, type Receipt, type SsoRequest, type SsoSettings } from '#libs/shared/contracts';
import { EventStore, jsonBlob, SealedStores, type Changes, type SealedBlob } from '#libs/infra/event-store';
import { foldCase, Refusal } from '#libs/shared/kernel';
import {
  assertMayGive,
  Members,
  Owners,
  PastAccess,
  SSO_STREAM_ID,
  ssoAggregate,
  type Caller,
  type IdentityProvider,
  type SealedProvider,
} from '#libs/tenancy/orgs';
import { GuardedHttp, parseOutboundUrl } from '#libs/infra/outbound';
import { checkPreconditions, Config, Extends, Secrets, tagOfJson } from '#libs/infra/platform';
import { MemberCommands } from '../members/member-commands.js';
import { MemberIds } from '../members/member-ids.js';

const LOOKUP_MS = 5000;

const holderOf = (seal: string) => `sso/${seal}`;
const invalid = (message: string, reason?: string) => new Refusal('invalid_request', message, { reason });

export function describeSso(stored: SealedProvider | undefined, redirectUri: string): SsoSettings {
  if (!stored) return { provider: null, redirectUri };
  const { clientSecret, seal, ...shown } = stored;
  return { provider: { ...shown, hasClientSecret: clientSecret !== null }, redirectUri };
}

function secretFor(
  { issuer, clientSecret }: SsoRequest,
  stored: IdentityProvider | undefined,
): string | null {
  if (clientSecret !== undefined) return clientSecret;
  // Otherwise a secret that nobody may read could be sent to any address.
  if (stored?.clientSecret && stored.issuer !== issuer)
    throw invalid(
      'The stored client secret is not sent to a new issuer. Give clientSecret again, or null.',
      'client_secret_needed_again',
    );
  return stored?.clientSecret ?? null;
}

function audienceOf({ defaultRole, allowedDomains = [], anyAccount = false }: SsoRequest) {
  if (anyAccount && allowedDomains.length > 0)
    throw invalid('Give allowedDomains or anyAccount, and not both.');
  if (defaultRole && !anyAccount && allowedDomains.length === 0) {
    throw invalid(
      'defaultRole needs allowedDomains, such as ["example.com"]. If every account at the provider is to have it, which at Google is anyone, set anyAccount.',
      'domains_needed',
    );
  }
  return { allowedDomains: [...new Set(allowedDomains.map(foldCase))], anyAccount };
}

/** Changes to an org's identity provider. */
@Extends(SealedStores)
export class ProviderSettings {
  constructor(
    private readonly store: EventStore,
    private readonly members: Members,
    private readonly memberIds: MemberIds,
    private readonly memberCommands: MemberCommands,
    private readonly owners: Owners,
    private readonly pastAccess: PastAccess,
    private readonly http: GuardedHttp,
    private readonly secrets: Secrets,
    private readonly config: Config,
  ) {}

  async save(caller: Caller, request: SsoRequest, redirectUri: string, force = false): Promise<Receipt> {
    const {
      clientId,
      scopes = ['profile', 'email'],
      groupsClaim = 'groups',
      groupRoles,
      defaultRole = null,
    } = request;
    // Whoever chooses the issuer can sign in with any role that is mapped.
    for (const role of [...groupRoles.map(({ role }) => role), ...(defaultRole ? [defaultRole] : [])])
      assertMayGive(caller, role);
    const audience = audienceOf(request);
    const typed = await this.checkedIssuer(request.issuer);
    return this.store.execute(caller, SSO_STREAM_ID, async (changes) => {
      const { state, stored } = await this.storedIn(changes, caller, redirectUri);
      // Members' ids follow from the stored spelling.
      const issuer = stored && isSameAddress(stored.issuer, typed) ? stored.issuer : typed;
      const clientSecret = secretFor({ ...request, issuer }, stored);
      const provider: IdentityProvider = {
        issuer,
        clientId,
        clientSecret,
        scopes,
        groupsClaim,
        groupRoles,
        defaultRole,
        ...audience,
      };
      if (JSON.stringify({ ...provider, seal: stored?.seal }) === JSON.stringify(stored)) return;
      if (!force)
        await this.owners.assertOneRemains(changes, caller, (_, directory) => ({
          members: directory.under(provider),
        }));
      const sealed = jsonBlob(this.secrets.seal(caller.orgId, JSON.stringify(provider)));
      changes.hold(holderOf(sealed.digest), [sealed]);
      await this.memberIds.prepare(changes);
      if (state) changes.release(holderOf(state.seal));
      this.retire(changes, stored);
      if (state && stored?.issuer !== issuer) await this.signMembersOut(changes, caller);
      await changes.decide(ssoAggregate, SSO_STREAM_ID, { seal: sealed.digest });
    });
  }

  remove(caller: Caller, redirectUri: string, force = false): Promise<Receipt> {
    return this.store.execute(caller, SSO_STREAM_ID, async (changes) => {
      const { state, stored } = await this.storedIn(changes, caller, redirectUri);
      if (!state) return;
      if (!force) await this.owners.assertOneRemains(changes, caller, () => ({ members: [] }));
      changes.release(holderOf(state.seal));
      this.retire(changes, stored);
      await this.signMembersOut(changes, caller);
      await changes.decide(ssoAggregate, SSO_STREAM_ID, null);
    });
  }

  async sealedIn(changes: Changes): Promise<SealedBlob[]> {
    const state = await changes.read(ssoAggregate, SSO_STREAM_ID);
    if (!state) return [];
    const record = async (seal: string) => {
      this.retire(changes, await this.members.openProvider(changes.orgId, state));
      await changes.decide(ssoAggregate, SSO_STREAM_ID, { seal, isResealed: true });
    };
    const discard = () => changes.decide(ssoAggregate, SSO_STREAM_ID, null);
    return [
      { what: 'single sign-on', digest: state.seal, context: changes.orgId, holderOf, record, discard },
    ];
  }

  private retire(changes: Changes, stored: SealedProvider | undefined): void {
    if (stored) this.pastAccess.keepMapping(changes, stored.seal, stored);
  }

  private async storedIn(changes: Changes, caller: Caller, redirectUri: string) {
    const state = await changes.read(ssoAggregate, SSO_STREAM_ID);
    const stored = state ? await this.members.openProvider(caller.orgId, state) : undefined;
    checkPreconditions(caller, tagOfJson(describeSso(stored, redirectUri)));
    return { state, stored };
  }

  private async signMembersOut(changes: Changes, { head }: Caller): Promise<void> {
    await this.memberCommands.signOut(
      changes,
      (await this.members.at(head)).all().map(({ id }) => id),
    );
  }

  /** In its normal form, as members' ids follow from it. */
  private async checkedIssuer(issuer: string): Promise<string> {
    const { protocol, hostname, port, pathname, search, hash } = parseOutboundUrl(issuer);
    // Given the document's own address, the library would not check whose document it is.
    if (search || hash || pathname.includes('/.well-known/'))
      throw invalid(
        "The issuer must be the provider's own URL, without /.well-known/…, a query or a fragment.",
      );
    if (protocol === 'http:' && !this.config.fetchAllow.has(`${hostname}:${port || 80}`))
      throw invalid(
        'The issuer must start with https://, unless the operator lists its host:port in SKILLHIVE_FETCH_ALLOW.',
      );
    return this.http.check(issuer, LOOKUP_MS);
  }
}
