import { toLibraryKey } from '#libs/formats/skill-format';
import type { SkillAddress } from '#libs/shared/contracts';
import { getOrInsert } from '#libs/shared/kernel';
import type { Ownership, Revision, SkillEvent } from './events.js';
import type { RecallEvent } from './recall.js';

export const KNOWN_DOMAIN_EVENTS = [
  'SkillInstalled',
  'SkillRescanned',
  'SkillRejected',
  'SkillPurged',
  'SkillOwnerChanged',
  'DigestRecalled',
];

/** Files that were approved, and where. */
export interface Approved {
  key: string;
  revision: Revision;
  /** By skill and version. `commit` is set if it was fetched, and went ahead by itself. */
  places: Map<string, SkillAddress & { commit: string | undefined }>;
}

/** The version that asks whether a domain is known. */
export interface Asker extends SkillAddress {
  commit: string | null | undefined;
  /** In a rename, where its files are now. They cannot vouch for themselves. */
  from?: SkillAddress | undefined;
}

const idOf = ({ scope, key }: SkillAddress) => `${scope}/${toLibraryKey(key)}`;

/** The domains of all that an org has approved. It follows the log, and is told each version's domains. */
export class KnownDomains {
  /** The approved files whose domains it has not been told yet. */
  readonly unread = new Set<Approved>();
  private readonly byDigest = new Map<string, Approved>();
  private readonly byDomain = new Map<string, Set<Approved>>();
  private readonly owners = new Map<string, Ownership>();

  /** `scopes` tells the scope that all others shadow, and those that belong to one agent. */
  constructor(private readonly scopes: { global: string; isProfile: (scope: string) => boolean }) {}

  get size(): number {
    return this.byDigest.size + this.byDomain.size;
  }

  apply(event: SkillEvent | RecallEvent): void {
    if (event.type === 'DigestRecalled') this.forget(event.digest);
    else if (event.type === 'SkillOwnerChanged') {
      if (event.owner) this.owners.set(idOf(event), event.owner);
      else this.owners.delete(idOf(event));
    } else if (event.type === 'SkillInstalled') this.approve(event);
    else if (
      event.type === 'SkillRescanned' ||
      event.type === 'SkillRejected' ||
      event.type === 'SkillPurged'
    ) {
      const files = this.byDigest.get(event.digest);
      if (!files?.places.has(`${idOf(event)}@${event.version}`)) return;
      // By their digest, so that a copy under a former key does not go on vouching for them.
      if (event.type !== 'SkillRescanned' || event.verdict === 'block') this.forget(event.digest);
      else this.unread.add(Object.assign(files, { key: event.key, revision: event }));
    }
  }

  learn(files: Approved, domains: readonly string[]): void {
    this.unread.delete(files);
    for (const domain of domains) getOrInsert(this.byDomain, domain, () => new Set()).add(files);
  }

  has(domain: string, asker: Asker): boolean {
    for (const { places } of this.byDomain.get(domain) ?? [])
      for (const place of places.values()) if (this.vouches(place, asker)) return true;
    return false;
  }

  private approve(event: Extract<SkillEvent, { type: 'SkillInstalled' }>): void {
    const { scope, key, digest, version, hold, fetched } = event;
    const files = getOrInsert(this.byDigest, digest, () => {
      const added: Approved = { key, revision: event, places: new Map() };
      this.unread.add(added);
      return added;
    });
    const commit = hold ? undefined : (fetched?.commit ?? undefined);
    files.places.set(`${idOf(event)}@${version}`, { scope, key, commit });
  }

  private forget(digest: string): void {
    const files = this.byDigest.get(digest);
    if (!files) return;
    files.places.clear();
    this.unread.delete(files);
    this.byDigest.delete(digest);
  }

  private vouches(place: SkillAddress & { commit: string | undefined }, asker: Asker): boolean {
    if (idOf(place) === idOf(asker)) return true;
    if (asker.from && idOf(place) === idOf(asker.from)) return false;
    // Or one push could add a skill that names a domain, and so clear it for the updates beside it.
    if (place.commit !== undefined && place.commit === asker.commit) return false;
    // An agent writes to its own profile unreviewed.
    if (this.scopes.isProfile(place.scope) && place.scope !== asker.scope) return false;
    // That an update passes would tell outsiders what a restricted skill names.
    const team = this.restrictionOf(place);
    return team === undefined || team === this.restrictionOf(asker);
  }

  private restrictionOf(address: SkillAddress): string | undefined {
    const owner =
      this.owners.get(idOf(address)) ?? this.owners.get(idOf({ ...address, scope: this.scopes.global }));
    return owner?.restricted ? owner.team : undefined;
  }
}
