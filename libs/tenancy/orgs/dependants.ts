import { Injectable } from '@nestjs/common';
import { Catalog, Heads, type CatalogKind, type Changes, type Head } from '#libs/infra/event-store';
import { ExtensionPoint } from '#libs/infra/platform';
import { Refusal } from '#libs/shared/kernel';

export interface Dependant {
  noun: string;
  kind: CatalogKind<unknown>;
  /** How many of them one entry of that kind holds. */
  countIn: (entry: unknown, id: string) => number;
}

/** What keeps something from being removed. */
@Injectable()
abstract class Dependants extends ExtensionPoint<Dependant> {
  constructor(
    private readonly catalog: Catalog,
    private readonly heads: Heads,
  ) {
    super();
  }

  /** Refuses the command with `explain("2 keys, 1 link")`, and makes it decide again if one is added meanwhile. */
  async assertNone(
    changes: Changes,
    head: Head,
    id: string,
    explain: (left: string) => string,
  ): Promise<void> {
    const { position } = await this.heads.latest(head);
    const left: string[] = [];
    for (const { noun, kind, countIn } of this.all) {
      changes.restOnNone(kind, position, (entry) => countIn(entry, id) > 0);
      const rows = await this.catalog.changedSince(head.orgId, kind, 0);
      const count = rows.reduce((sum, { entry }) => sum + (entry === null ? 0 : countIn(entry, id)), 0);
      if (count > 0) left.push(`${count} ${noun}${count > 1 ? 's' : ''}`);
    }
    if (left.length > 0) throw new Refusal('conflict', explain(left.join(', ')));
  }
}

@Injectable()
export class ProfileDependants extends Dependants {}

@Injectable()
export class TeamDependants extends Dependants {}

/** `belongs` tells whether an entry of the catalog is one, or how many it holds. `noun` takes an "s". */
export function dependant<Entry>(
  noun: string,
  kind: CatalogKind<Entry>,
  belongs: (entry: Entry, id: string) => boolean | number,
): Dependant {
  return { noun, kind, countIn: (entry, id) => Number(belongs(entry as Entry, id)) };
}
