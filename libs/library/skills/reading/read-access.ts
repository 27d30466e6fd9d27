import { Injectable } from '@nestjs/common';
import type { SkillAddress } from '#libs/shared/contracts';
import { can, GLOBAL_SCOPE, isVisibleTo, type Caller } from '#libs/tenancy/orgs';
import { toLibraryKey } from '#libs/formats/skill-format';
import { ownerOf } from '../domain/entry.js';
import type { Ownership } from '../domain/events.js';
import { mayRead, maySee, readClosed, type ReadPermission } from './read-rules.js';
import { SkillReadModel } from './skill-read-model.js';
import type { DescribedEntry, SkillSnapshot } from './skill-snapshot.js';

/** What one caller may read of each skill, under today's owners. For lists and reports. */
export class ReadAccess {
  constructor(
    private readonly caller: Caller,
    readonly snapshot: SkillSnapshot,
  ) {}

  ownerOf({ scope, key }: SkillAddress): Ownership | undefined {
    const { scopes } = this.caller.view;
    const at = scopes.indexOf(scope);
    return ownerOf(this.snapshot.entriesOf(key, at < 0 ? [scope, GLOBAL_SCOPE] : scopes.slice(at)));
  }

  /** False for a skill that is restricted to others. A key that holds no skill hides nothing. */
  readonly sees = (address: SkillAddress): boolean =>
    this.isOpen(address) || maySee(this.caller, this.ownerOf(address));

  may(permission: ReadPermission, address: SkillAddress): boolean {
    if (can(this.caller, permission) && this.isOpen(address)) return true;
    return mayRead(this.caller, permission, this.ownerOf(address));
  }

  assertMay(permission: ReadPermission, address: SkillAddress): void {
    if (!this.may(permission, address)) throw readClosed(address.key, permission, this.ownerOf(address));
  }

  /** Whether the review of one skill may tell what happened to `other`. */
  tellsOf(other: SkillAddress, reviewed: SkillAddress): boolean {
    if (other.scope === reviewed.scope && other.key === reviewed.key) return true;
    return isVisibleTo(this.caller, other.scope) && this.may('history.read', other);
  }

  /** In every scope, with the removed skills that still have an owner. */
  allWith(permission: ReadPermission): SkillAddress[] {
    return this.snapshot.withPluginsIn(this.snapshot.scopes()).filter((entry) => this.may(permission, entry));
  }

  /** What is restricted to others, in every scope. */
  hidden(): DescribedEntry[] {
    return this.snapshot.underRestrictedKeys().filter((entry) => !this.sees(entry));
  }

  /** Lists ask about every skill, and for most no owner has to be looked up. */
  private isOpen(address: SkillAddress): boolean {
    return !this.snapshot.mayBeRestricted(toLibraryKey(address.key));
  }
}

@Injectable()
export class ReadRights {
  constructor(private readonly library: SkillReadModel) {}

  async of(caller: Caller): Promise<ReadAccess> {
    return new ReadAccess(caller, await this.library.snapshot(caller.head));
  }
}
